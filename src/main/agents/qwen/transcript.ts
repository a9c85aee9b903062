import type { Entry, Reading } from '../history-contract'
import { entriesOfPart, partsOf } from '../kit/gemini-family'
import { type Fields, fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { aside, withoutContext } from '../kit/typed-text'

/** Qwen Code adds these to the user's message. */
const NOT_TYPED = /^\s*<(system-reminder|task-notification|qwen:[\w-]+)>/

/** Qwen Code files these kinds of record as the user's, though it wrote them. */
const FROM_QWEN = ['cron', 'notification', 'goal_runtime']

function slashCommand({ phase, rawCommand, sentToModel, hiddenInvocation }: Fields): Entry[] {
  const saysSomething = sentToModel || /\s/.test(stringOf(rawCommand) ?? '')
  return phase === 'invocation' && !hiddenInvocation && saysSomething ? aside(rawCommand) : []
}

function entriesOf(role: Entry['role'], { subtype, systemPayload, message }: Fields): Entry[] {
  const parts = partsOf(fieldsOf(message).parts)
  const shown = stringOf(fieldsOf(systemPayload).displayText)
  if (FROM_QWEN.includes(stringOf(subtype) ?? ''))
    return [{ role: 'note', text: shown ?? textOf(parts) }]
  // The message itself begins with words of Qwen Code's.
  if (subtype === 'mid_turn_user_message' && shown) return [{ role, text: shown }]
  return parts
    .flatMap((part) => entriesOfPart(role, part))
    .map((entry) =>
      entry.role === 'user' ? { ...entry, text: withoutContext(entry.text) } : entry,
    )
    .filter(({ role, text }) => role !== 'user' || (text !== '' && !NOT_TYPED.test(text)))
}

export function interpret(line: Fields): Reading | null {
  const { type, subtype, timestamp: time } = line
  const payload = fieldsOf(line.systemPayload)
  if (subtype === 'custom_title') {
    const kind = payload.titleSource === 'auto' ? 'title' : 'name'
    return { facts: { [kind]: stringOf(payload.customTitle) } }
  }
  if (subtype === 'slash_command') return { entries: slashCommand(payload), time }
  if (type === 'system') return {}
  if (type !== 'user' && type !== 'assistant' && type !== 'tool_result') return null
  const entries = entriesOf(type === 'tool_result' ? 'tool' : type, line)
  return { entries, time, facts: { cwd: stringOf(line.cwd) } }
}

/** Whether a resume acts on this line: a message, a rewind or a summary. */
export function isContext({ type, subtype }: Fields): boolean {
  if (type === 'system') return subtype === 'rewind' || subtype === 'chat_compression'
  return type === 'user' || type === 'assistant' || type === 'tool_result'
}
