// A transcript is a tree: each line names its parent. History shows every branch, as written.
import { randomUUID } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { Entry, LocatedSession, Reading, SessionHistory } from '../history-contract'
import { homeOf } from '../kit/environment'
import { readJsonLines } from '../kit/line-reader'
import { fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import {
  copyWithin,
  endsItsLine,
  FileScan,
  fileFingerprint,
  readLines,
} from '../kit/transcript-files'
import { agentFolder, defaultStore, filesOf, isStore, storeOf, transcriptsIn } from './store'

function entriesOf({ role, content, command, output }: Record<string, unknown>): Entry[] {
  if (role === 'toolResult') return [{ role: 'tool', text: textOf(content) }]
  if (role === 'bashExecution')
    return [
      { role: 'tool', tool: 'bash', text: textOf(command) },
      { role: 'tool', text: textOf(output) },
    ]
  if (role !== 'user' && role !== 'assistant') return []
  const calls = listOf(content)
    .filter(({ type }) => type === 'toolCall')
    .map(({ name, arguments: input }): Entry => {
      return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
    })
  return [{ role, text: textOf(content) }, ...calls]
}

function interpret(line: Record<string, unknown>): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'session') return { time, facts: { cwd: stringOf(line.cwd) } }
  if (type === 'session_info') return { facts: { name: stringOf(line.name) } }
  if (type === 'compaction' || type === 'branch_summary')
    return { time, entries: [{ role: 'note', text: textOf(line.summary) }] }
  return type === 'message' ? { time, entries: entriesOf(fieldsOf(line.message)) } : null
}

function scan(store: string): FileScan {
  const found = new FileScan()
  for (const [file, id] of transcriptsIn(store, found)) found.add(file, id)
  return found
}

function onlyFileOf({ store, id }: LocatedSession): string | undefined {
  const files = filesOf(store, id)
  if (files.length > 1) throw new Error(`several files have that id: ${files.join(', ')}.`)
  return files[0]
}

/** The line that its `/name` writes. Pi resumes from the last line, so it must hang from the tip. */
function appendName(file: string, title: string): void {
  let parentId: string | undefined
  for (const { values } of readJsonLines(file, 0))
    parentId = stringOf(values.findLast(({ type }) => type !== 'session')?.id) ?? parentId
  if (!parentId) throw new Error(`${file} has no entry for a name to follow.`)
  const line = JSON.stringify({
    type: 'session_info',
    id: randomUUID().slice(0, 8),
    parentId,
    timestamp: new Date().toISOString(),
    name: title.replace(/[\r\n]+/g, ' '),
  })
  appendFileSync(file, `${endsItsLine(file) ? '' : '\n'}${line}\n`)
}

export const history: SessionHistory = {
  stores(env) {
    const place = { cwd: homeOf(env), env }
    return [defaultStore(env), agentFolder(place), storeOf(place)]
  },
  isStore,
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  copy: ({ store, id }, toStore) => copyWithin(filesOf(store, id), store, toStore),
  async rename(session, title) {
    const file = onlyFileOf(session)
    if (file) appendName(file, title)
  },
  // Pi deletes sessions only from its picker.
  async remove(session) {
    const file = onlyFileOf(session)
    if (file) await rm(file)
  },
}
