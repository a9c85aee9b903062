import * as z from 'zod'
import type { Entry, Reading } from '../../history-contract'
import { withLog } from '../keeping/log-bytes'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../loose-json'
import { shellEscape } from '../typed-text'

export const Header = z.object({
  type: z.literal('session'),
  id: z.string(),
  cwd: z.string().catch(''),
})
export const Turn = z.object({ message: z.object({ role: z.enum(['user', 'assistant']) }) })

const TITLE_LINE = '{"type":"title"'

/** OMP keeps the title in a first line of its own. Pi opens no file that starts with one. */
export function hasTitleLine(file: string): boolean {
  return withLog(file, (log) => log.read(0, TITLE_LINE.length).toString() === TITLE_LINE)
}

function entriesOf({ role, content, command, output }: Fields): Entry[] {
  if (role === 'toolResult') return [{ role: 'tool', text: textOf(content) }]
  if (role === 'bashExecution')
    return [...shellEscape(command), { role: 'tool', text: textOf(output) }]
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
