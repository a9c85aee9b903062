import { randomUUID } from 'node:crypto'
import type { Entry, Reading } from '../history-contract'
import { hasOtherVersion, pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { readJsonLines } from '../kit/line-reader'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import { appendLine } from '../kit/transcript-files'

function entriesOf({ role, content, command, output }: Fields): Entry[] {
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

export function interpret(line: Fields): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'session') return { time, facts: { cwd: stringOf(line.cwd) } }
  if (type === 'session_info') return { facts: { name: stringOf(line.name) } }
  if (type === 'compaction' || type === 'branch_summary')
    return { time, entries: [{ role: 'note', text: textOf(line.summary) }] }
  return type === 'message' ? { time, entries: entriesOf(fieldsOf(line.message)) } : null
}

export function isContext({ type }: Fields): boolean {
  return ['message', 'custom_message', 'compaction', 'branch_summary'].includes(
    stringOf(type) ?? '',
  )
}

/** Pi rewrites a transcript of an older format in place, line for line, so a crash can cut that short. */
export function wasMigrated(shortfall: Shortfall): boolean {
  const count = (file: string): number => pickFrom(file, 0, (line) => (line ? [1] : [])).length
  return hasOtherVersion(shortfall, 'version') && count(shortfall.file) >= count(shortfall.copy)
}

/** Writes the line that `/name` writes. Pi resumes from the last line, so its parent must be the tip. */
export async function appendName(file: string, title: string): Promise<void> {
  let parentId: string | undefined
  for (const { values } of readJsonLines(file, 0))
    parentId = stringOf(values.findLast(({ type }) => type !== 'session')?.id) ?? parentId
  if (!parentId) throw new Error(`${file} has no entry for a name to follow.`)
  await appendLine(file, {
    type: 'session_info',
    id: randomUUID().slice(0, 8),
    parentId,
    timestamp: new Date().toISOString(),
    name: title.replace(/[\r\n]+/g, ' '),
  })
}
