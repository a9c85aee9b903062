import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import { inTag, replyIn, shellEscape } from '../kit/typed-text'

const REPLY =
  /^(?:Tool "[^"]*" was not run because [^.]*\. Reason:|User rejected the plan\. Feedback:)\s(.*)/s
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' }

function toolCall(name: unknown, input: unknown): Entry {
  return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
}

function toolResult(text: string): Entry[] {
  return [{ role: 'tool', text }, ...replyIn(text, REPLY)]
}

/** The message holds a skill's or a plugin's own text. Its origin has what was typed. */
function slashCommand(origin: Fields): string {
  const { skillName, skillArgs, pluginId, commandName, commandArgs } = origin
  const name = skillName ? `/skill:${skillName}` : `/${pluginId}:${commandName}`
  return `${name} ${stringOf(skillArgs ?? commandArgs) ?? ''}`.trim()
}

function fromUser(content: unknown, origin: Fields): Entry[] {
  const { kind = 'user', name, trigger, phase, skillActivations } = origin
  if (trigger === 'user-slash') return [{ role: 'user', text: slashCommand(origin) }]
  if (kind === 'shell_command' && phase === 'input') {
    const command = inTag(textOf(content), 'bash-input')
    return shellEscape(command?.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity))
  }
  // Reminders and notices are filed as the user's too.
  if (kind !== 'user' && name !== 'subagent') return []
  // The text of each skill that the prompt names comes first.
  const typed = Array.isArray(content) ? content.slice(listOf(skillActivations).length) : content
  return [{ role: 'user', text: textOf(typed) }]
}

/** Whole messages are the user's, except in sessions that were migrated from kimi-cli. */
function fromMessage({ role, content, origin, toolCalls }: Fields): Entry[] {
  const text = textOf(content)
  if (role === 'tool') return toolResult(text)
  if (role === 'assistant')
    return [{ role, text }, ...listOf(toolCalls).map((call) => toolCall(call.name, call.arguments))]
  return role === 'user' ? fromUser(content, fieldsOf(origin)) : []
}

function fromLoopEvent({ type, part, name, args, result }: Fields): Entry[] {
  if (type === 'content.part') return [{ role: 'assistant', text: textOf([part]) }]
  if (type === 'tool.call') return [toolCall(name, args)]
  return type === 'tool.result' ? toolResult(textOf(fieldsOf(result).output)) : []
}

export function interpret({ type, time, message, event, summary }: Fields): Reading | null {
  if (type === 'context.append_message') return { time, entries: fromMessage(fieldsOf(message)) }
  if (type === 'context.append_loop_event') return { time, entries: fromLoopEvent(fieldsOf(event)) }
  if (type === 'metadata') return {}
  if (type !== 'context.apply_compaction') return null
  return { time, entries: [{ role: 'note', text: textOf(summary) }] }
}

const CONTEXT_TYPES =
  /^(context\.(append_message|append_loop_event|apply_compaction|undo|clear)|agent\.(message\.appended|switched))$/

/** Whether a resume acts on this line. A log has each message, and each `/undo`, in two forms. */
export function isContext({ type }: Fields): boolean {
  return CONTEXT_TYPES.test(stringOf(type) ?? '')
}
