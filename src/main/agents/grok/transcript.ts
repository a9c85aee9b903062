// The lines of a session's two logs. History reads the updates, which have times and every turn.
import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import { shellEscape } from '../kit/typed-text'

const CHAT_TYPES: unknown[] = ['user', 'assistant', 'reasoning', 'tool_result']
const REWRITES: unknown[] = ['rewind_marker', 'compaction_checkpoint']

export function updateIn(line: Fields | null): Fields {
  return fieldsOf(fieldsOf(line?.params).update)
}

/** A finished task or a timer wakes Grok with a prompt that the user did not type. */
export function isWakeUp(prompt: string): boolean {
  return prompt.startsWith('<system-reminder>')
}

function entryOf({ sessionUpdate, content, title, rawInput, status }: Fields): Entry | null {
  switch (sessionUpdate) {
    case 'user_message_chunk': {
      const [command] = shellEscape(fieldsOf(fieldsOf(content)._meta).bash_command)
      if (command) return command
      const text = textOf([content])
      return isWakeUp(text) ? null : { role: 'user', text }
    }
    case 'agent_message_chunk':
      return { role: 'assistant', text: textOf([content]) }
    case 'tool_call':
      return { role: 'tool', tool: stringOf(title) ?? 'tool', text: jsonText(rawInput) }
    case 'tool_call_update':
      return status === 'completed' || status === 'failed'
        ? { role: 'tool', text: textOf(listOf(content).map((part) => part.content)) }
        : null
    default:
      return null
  }
}

export function interpret(line: Fields): Reading | null {
  const update = updateIn(line)
  if (!update.sessionUpdate) return null
  const entry = entryOf(update)
  const time = fieldsOf(fieldsOf(line.params)._meta).agentTimestampMs ?? line.timestamp
  return entry ? { time, entries: [entry] } : {}
}

export function isMessage(line: Fields): boolean {
  return entryOf(updateIn(line)) !== null
}

/** Whether an update records that Grok wrote the chat anew. */
export function isRewrite(line: Fields | null): boolean {
  return REWRITES.includes(updateIn(line).sessionUpdate)
}

/** For a line of either log. */
export function isContext(line: Fields): boolean {
  return CHAT_TYPES.includes(line.type) || isRewrite(line) || isMessage(line)
}
