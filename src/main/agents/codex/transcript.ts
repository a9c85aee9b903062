// What the lines of a Codex transcript say.

import type { Entry, Reading } from '../history-contract'
import { type Fields, fieldsOf, jsonText, stringOf, textOf } from '../kit/loose-json'
import { interpretEarlyLine } from './early-format'

/** The thread that started a subagent or side chat. Undefined for a conversation of its own. */
export function parentOf(header: Fields): string | undefined {
  const spawn = fieldsOf(fieldsOf(fieldsOf(header.source).subagent).thread_spawn)
  const parent = stringOf(header.parent_thread_id) ?? stringOf(spawn.parent_thread_id)
  const isAside = (header.thread_source ?? 'user') !== 'user' || fieldsOf(header.source).subagent
  return isAside ? (parent ?? stringOf(header.forked_from_id) ?? 'unknown') : undefined
}

/** Older versions wrote `user_message` and `agent_message` in place of items. */
function messageIn(event: Fields): Entry | null {
  const item = event.type === 'item_completed' ? fieldsOf(event.item) : event
  const text = textOf(item.content ?? item.message)
  if (item.type === 'UserMessage' || item.type === 'user_message') return { role: 'user', text }
  const isAnswer = item.type === 'AgentMessage' || item.type === 'agent_message'
  return isAnswer ? { role: 'assistant', text } : null
}

/** Messages among response items repeat the events, among injected context, so only tool calls are taken. */
function toolUseIn(item: Fields): Entry | null {
  const type = stringOf(item.type) ?? ''
  if (type.endsWith('_call_output')) return { role: 'tool', text: textOf(item.output) }
  if (!type.endsWith('_call')) return null
  const text = jsonText(item.arguments ?? item.input ?? item.action)
  return { role: 'tool', tool: stringOf(item.name) ?? type, text }
}

export function interpret(line: Fields): Reading | null {
  const { type, payload, timestamp: time } = line
  if (payload === undefined) {
    const toolUse = toolUseIn(line)
    return toolUse ? { entries: [toolUse] } : interpretEarlyLine(line)
  }
  if (type === 'session_meta') {
    const header = fieldsOf(payload)
    return { facts: { cwd: stringOf(header.cwd), parentId: parentOf(header) }, time }
  }
  if (type === 'compacted')
    return { entries: [{ role: 'note', text: 'The conversation was compacted here.' }] }
  const read = type === 'event_msg' ? messageIn : type === 'response_item' ? toolUseIn : null
  const entry = read?.(fieldsOf(payload))
  return entry ? { entries: [entry], time } : null
}

/** A resume gives the model the response items. The events that repeat them count too, for History. */
export function isContext(line: Fields): boolean {
  return line.type === 'response_item' || Boolean(interpret(line)?.entries?.length)
}
