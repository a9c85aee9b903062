// For `--continue`, OMP notes each terminal's session in `terminal-sessions`: the folder, then the file.
import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { processTable } from '../../platform/processes'
import type { Inspection, OutsideProcess } from '../history-contract'
import { textOrEmpty, unlessMissing } from '../kit/files'
import { idInHeader, idInName, storeHolding } from '../kit/pi-family/filing'
import { agentFolder, filing } from './location'

const TERMINAL = /^\/dev\/(pts\/\d+|tty\w*\d)$/
/** After OMP's sign in the terminal's title, `>` means idle. A spinner or `!` means a turn. */
const STATE_IN_TITLE = /^π (\S)( |$)/

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const [own] = running.processes
  const openFiles = (own && (await processTable.openFiles(own.pid))) ?? []
  const terminal = openFiles.map((path) => TERMINAL.exec(path)?.[1]).find(Boolean)
  if (!own || !terminal) return { doubt: 'Its terminal is not known.' }

  const notes = join(agentFolder(running, 'XDG_STATE_HOME'), 'terminal-sessions')
  const note = join(notes, terminal.replace('/', '-'))
  const writtenAt = statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0
  const [cwd, path] = textOrEmpty(note).split('\n')
  // Terminals' names are reused, so an older note is another process's.
  if (!cwd || !path || writtenAt <= processTable.startDate(own))
    return { doubt: 'It has not said which session it has.' }

  const file = resolve(cwd, path)
  const id = idInName(file) ?? unlessMissing(() => idInHeader(file))
  // While this OMP was suspended, a second one in its terminal may have written the note.
  const held = openFiles.flatMap((open) => idInName(open) ?? [])
  if (!id || (held.length > 0 && !held.includes(id)))
    return { doubt: 'The note for its terminal does not name the session that it has open.' }
  const state = STATE_IN_TITLE.exec(running.terminal?.title ?? '')?.[1]
  return {
    session: { id, store: storeHolding(filing, file) },
    isIdle: state ? state === '>' : null,
  }
}
