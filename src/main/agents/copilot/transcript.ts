import type { Entry, Reading } from '../history-contract'
import { pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { type Fields, fieldsOf, jsonText, stringOf, textOf } from '../kit/loose-json'
import { replyIn, shellEscape } from '../kit/typed-text'

const REPLY =
  /^(?:User (?:responded|selected)|The user rejected this tool call\. User feedback):\s(.*)/s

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
  if (type === 'tool.user_requested')
    return { time, entries: shellEscape(fieldsOf(fieldsOf(data).arguments).command) }
  const entry = entryOf(type, fieldsOf(data))
  const replies = entry && type === 'tool.execution_complete' ? replyIn(entry.text, REPLY) : []
  return entry && { time, entries: [entry, ...replies] }
}

function rewindIn(line: Fields | null): unknown[] {
  const isRewind = line?.type === 'session.info' && fieldsOf(line.data).infoType === 'rewind'
  return isRewind ? [line.id] : []
}

/** `/rewind` writes the log anew without the later turns, and then appends a notice. */
export function wasRewound({ file, copy, from }: Shortfall): boolean {
  const known = pickFrom(copy, from, rewindIn)
  return pickFrom(file, from, rewindIn).some((id) => !known.includes(id))
}
