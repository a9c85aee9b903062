import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, stringOf, textOf } from '../kit/loose-json'

function entryOf(type: unknown, data: Fields): Entry | null {
  switch (type) {
    case 'user.message':
      // A message with a source came from a skill, another agent or Copilot itself.
      return (data.source ?? 'user') === 'user'
        ? { role: 'user', text: textOf(data.content) }
        : null
    case 'assistant.message':
      return { role: 'assistant', text: textOf(data.content) }
    case 'tool.execution_start':
      return {
        role: 'tool',
        tool: stringOf(data.toolName) ?? 'tool',
        text: jsonText(data.arguments),
      }
    case 'tool.execution_complete':
      return {
        role: 'tool',
        text: textOf(fieldsOf(data.result).content ?? fieldsOf(data.error).message),
      }
    case 'session.compaction_complete':
      return { role: 'note', text: textOf(data.summaryContent) }
    default:
      return null
  }
}

/** A subagent's lines are in its parent's log. Its task and its answer show there as a tool's. */
export function interpret({ type, data, timestamp: time, agentId }: Fields): Reading | null {
  if (agentId) return null
  if (type === 'session.start')
    return { time, facts: { cwd: stringOf(fieldsOf(fieldsOf(data).context).cwd) } }
  const entry = entryOf(type, fieldsOf(data))
  return entry && { time, entries: [entry] }
}
