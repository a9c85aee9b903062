// What the lines of a Codex transcript say.

import * as z from 'zod'
import type { Entry, Reading } from '../history-contract'
import { parseJson } from '../kit/files'
import { type Fields, fieldsOf, jsonText, stringOf, textOf } from '../kit/loose-json'
import { aside, inTag, replyIn, shellEscape } from '../kit/typed-text'
import { interpretEarlyLine } from './early-format'

/** Codex's editor extension and app put open files and attachments before the prompt. */
const WITH_CONTEXT = /^(\s*# .*?)\n## My request(?: for Codex)?:\s(.*)/s
/** How Codex tells the model of a `/goal`. The objective is a JSON string. */
const GOAL = /^<codex_internal_context source="user_goal">\nUser set the goal: (".*")\n/

/** The thread that started a subagent or side chat. Undefined for a conversation of its own. */
export function parentOf(header: Fields): string | undefined {
  const spawn = fieldsOf(fieldsOf(fieldsOf(header.source).subagent).thread_spawn)
  const parent = stringOf(header.parent_thread_id) ?? stringOf(spawn.parent_thread_id)
  const isAside = (header.thread_source ?? 'user') !== 'user' || fieldsOf(header.source).subagent
  return isAside ? (parent ?? stringOf(header.forked_from_id) ?? 'unknown') : undefined
}

/** The context can hold the user's own comments, so it is kept as an aside. */
function promptEntries(text: string): Entry[] {
  const [, context, request = text] = WITH_CONTEXT.exec(text) ?? []
  return [...aside(context), { role: 'user', text: request }]
}

/** Older versions wrote `user_message` and `agent_message` in place of items. */
function messageIn(event: Fields): Entry[] {
  const item = event.type === 'item_completed' ? fieldsOf(event.item) : event
  const text = textOf(item.content ?? item.message)
  if (item.type === 'UserMessage' || item.type === 'user_message') return promptEntries(text)
  const isAnswer = item.type === 'AgentMessage' || item.type === 'agent_message'
  return isAnswer ? [{ role: 'assistant', text }] : []
}

/** Messages among response items repeat the events, among injected context, so only commands are taken. */
function toolUseIn(item: Fields): Entry[] {
  const type = stringOf(item.type) ?? ''
  const said = item.role === 'user' ? textOf(item.content) : ''
  if (said.startsWith('<user_shell_command>')) return shellEscape(inTag(said, 'command'))
  const goal = GOAL.exec(said)?.[1]
  if (goal) return aside(`/goal ${parseJson(goal, z.string()) ?? goal}`)
  if (type.endsWith('_call_output')) {
    const text = textOf(item.output)
    return [{ role: 'tool', text }, ...replyIn(text)]
  }
  if (!type.endsWith('_call')) return []
  const text = jsonText(item.arguments ?? item.input ?? item.action)
  return [{ role: 'tool', tool: stringOf(item.name) ?? type, text }]
}

export function interpret(line: Fields): Reading | null {
  const { type, payload, timestamp: time } = line
  if (payload === undefined) {
    const entries = toolUseIn(line)
    return entries.length > 0 ? { entries } : interpretEarlyLine(line)
  }
  if (type === 'session_meta') {
    const header = fieldsOf(payload)
    return { facts: { cwd: stringOf(header.cwd), parentId: parentOf(header) }, time }
  }
  if (type === 'compacted')
    return { entries: [{ role: 'note', text: 'The conversation was compacted here.' }] }
  const read = type === 'event_msg' ? messageIn : type === 'response_item' ? toolUseIn : null
  const entries = read?.(fieldsOf(payload)) ?? []
  return entries.length > 0 ? { entries, time } : null
}

/** A resume gives the model the response items. The events that repeat them count too, for History. */
export function isContext(line: Fields): boolean {
  return line.type === 'response_item' || Boolean(interpret(line)?.entries?.length)
}
