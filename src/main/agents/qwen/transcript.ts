import type { Reading } from '../history-contract'
import { entryOfPart, partsOf } from '../kit/gemini-family'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'

/** Qwen Code adds these to the user's message. */
const NOT_TYPED = /^\s*<(system-reminder|task-notification|qwen:[\w-]+)>/

export function interpret(line: Fields): Reading | null {
  const { type } = line
  if (line.subtype === 'custom_title') {
    const { customTitle, titleSource } = fieldsOf(line.systemPayload)
    return { facts: { [titleSource === 'auto' ? 'title' : 'name']: stringOf(customTitle) } }
  }
  if (type !== 'user' && type !== 'assistant' && type !== 'tool_result') return null
  const role = type === 'tool_result' ? 'tool' : type
  const entries = partsOf(fieldsOf(line.message).parts)
    .flatMap((part) => entryOfPart(role, part) ?? [])
    .filter((entry) => entry.role !== 'user' || !NOT_TYPED.test(entry.text))
  return { entries, time: line.timestamp, facts: { cwd: stringOf(line.cwd) } }
}

/** Whether a resume acts on this line: a message, a rewind or a summary. */
export function isContext({ type, subtype }: Fields): boolean {
  if (type === 'system') return subtype === 'rewind' || subtype === 'chat_compression'
  return type === 'user' || type === 'assistant' || type === 'tool_result'
}
