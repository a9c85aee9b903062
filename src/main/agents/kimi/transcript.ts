import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'

function toolCall(name: unknown, input: unknown): Entry {
  return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
}

/** Whole messages are the user's, except in sessions that were migrated from kimi-cli. */
function fromMessage({ role, content, origin, toolCalls }: Fields): Entry[] {
  const text = textOf(content)
  if (role === 'tool') return [{ role, text }]
  if (role === 'assistant')
    return [{ role, text }, ...listOf(toolCalls).map((call) => toolCall(call.name, call.arguments))]
  // Reminders and notices are filed as the user's too.
  const { kind = 'user', name, trigger } = fieldsOf(origin)
  const isPrompt = kind === 'user' || trigger === 'user-slash' || name === 'subagent'
  return role === 'user' && isPrompt ? [{ role, text }] : []
}

function fromLoopEvent({ type, part, name, args, result }: Fields): Entry[] {
  if (type === 'content.part') return [{ role: 'assistant', text: textOf([part]) }]
  if (type === 'tool.call') return [toolCall(name, args)]
  return type === 'tool.result' ? [{ role: 'tool', text: textOf(fieldsOf(result).output) }] : []
}

export function interpret({ type, time, message, event, summary }: Fields): Reading | null {
  if (type === 'context.append_message') return { time, entries: fromMessage(fieldsOf(message)) }
  if (type === 'context.append_loop_event') return { time, entries: fromLoopEvent(fieldsOf(event)) }
  if (type !== 'context.apply_compaction') return null
  return { time, entries: [{ role: 'note', text: textOf(summary) }] }
}

const CONTEXT_TYPES =
  /^(context\.(append_message|append_loop_event|apply_compaction|undo|clear)|agent\.(message\.appended|switched))$/

/** Whether a resume acts on this line. A log has each message, and each `/undo`, in two forms. */
export function isContext({ type }: Fields): boolean {
  return CONTEXT_TYPES.test(stringOf(type) ?? '')
}
