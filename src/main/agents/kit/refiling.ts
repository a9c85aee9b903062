// Changes the files of a session that has arrived from another machine, while it is in a scratch store.
import { appendFileSync, existsSync, renameSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { makePrivateFolder, replaceFile } from '../../base/files'
import { filesUnder } from './copy-files'
import { fieldsIn, type Log, withLog } from './keeping/log-bytes'
import type { Fields } from './loose-json'

/** Moves a file, or the files of a folder, even into a folder that exists. A missing path is skipped. */
export function moveFiles(from: string, to: string): void {
  for (const file of filesUnder([from])) {
    const target = join(to, relative(from, file))
    makePrivateFolder(dirname(target))
    renameSync(file, target)
  }
}

function copyWithFolder(log: Log, draft: string, cwd: string): void {
  const write = (bytes: string | Buffer): void => appendFileSync(draft, bytes, { mode: 0o600 })
  const copy = (from: number, until: number): void => {
    for (const [, bytes] of log.blocks(from, until)) write(bytes)
  }
  for (const line of log.lines(0)) {
    const fields: Fields | null = fieldsIn(line)
    if (typeof fields?.cwd !== 'string') continue
    copy(0, line.start)
    write(`${JSON.stringify({ ...fields, cwd })}\n`)
    copy(line.end, log.size)
    return
  }
  throw new Error(`${log.file} does not name its folder.`)
}

/** Sets `cwd` in the first line that has one. Every other line keeps its bytes. */
export function setFirstFolder(transcript: string, cwd: string): void {
  replaceFile(transcript, (draft) => withLog(transcript, (log) => copyWithFolder(log, draft, cwd)))
}

/** The top of the Git checkout that holds this folder. */
export function checkoutAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : checkoutAround(dirname(folder))
}

/** The form in which agents give the model words that the user did not type. */
export function asReminder(note: string): string {
  return `<system-reminder>\n${note}\n</system-reminder>`
}
