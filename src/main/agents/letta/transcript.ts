import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'

/** Text that Letta puts beside a prompt, or sends in place of one. */
const ADDED_TEXT = /^\s*<(system-reminder|system-alert|task-notification)>.*<\/\1>\s*$/s

function entriesOf({ role, content }: Fields): Entry[] {
  if (role === 'toolResult') return [{ role: 'tool', text: textOf(content) }]
  if (role === 'user') {
    const typed = listOf(content).filter(({ text }) => !ADDED_TEXT.test(stringOf(text) ?? ''))
    return [{ role, text: textOf(typed) }]
  }
  if (role !== 'assistant') return []
  const calls = listOf(content)
    .filter(({ type }) => type === 'toolCall')
    .map((call): Entry => {
      return { role: 'tool', tool: stringOf(call.name) ?? 'tool', text: jsonText(call.arguments) }
    })
  return [{ role, text: textOf(content) }, ...calls]
}

export function interpret(line: Fields): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'session') return { time, facts: { cwd: stringOf(line.cwd) } }
  if (type === 'compaction')
    return { time, entries: [{ role: 'note', text: textOf(line.summary) }] }
  return type === 'message' ? { time, entries: entriesOf(fieldsOf(line.message)) } : null
}
