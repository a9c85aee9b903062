// Tells a chat that Grok has written anew from a chat that has lost turns.
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { contextEnd, withLog } from '../kit/keeping/log-bytes'
import { type Fields, listOf } from '../kit/loose-json'
import { lastLines } from '../kit/turn-log'
import { CHAT, UPDATES } from './folders'
import { interpret, isRewrite, updateIn } from './transcript'

const DAMAGED = 'damaged'
const PROMPT = 'prompt'

const updatesBeside = (chat: string): string => join(dirname(chat), UPDATES)

/** What a line adds to the conversation. Reminders and a tool's output can change, and are left out. */
function stepIn(line: Fields | null): string[] {
  if (!line) return [DAMAGED]
  if (line.prompt_index !== undefined) return [`${PROMPT} ${line.prompt_index}`]
  if (line.synthetic_reason === 'compaction_meta') return ['summary']
  if (line.type === 'tool_result') return [`result ${line.tool_call_id}`]
  const calls = listOf(line.tool_calls).map(({ id }) => id)
  return line.type === 'assistant' ? [JSON.stringify([line.content, calls])] : []
}

/** Whether the store records a rewind or a compaction after the copy's last message. */
function recordsRewrite(updates: string, keptUpdates: string): boolean {
  const from = withLog(keptUpdates, (log) => contextEnd(log, (line) => interpret(line) !== null))
  return pickFrom(updates, from, (line) => [isRewrite(line)]).includes(true)
}

function endsInOpenTurn(updates: string): boolean {
  const kinds = lastLines(updates).map((line) => updateIn(line).sessionUpdate)
  return kinds.lastIndexOf('user_message_chunk') > kinds.lastIndexOf('turn_completed')
}

export function tookBack({ file, copy, from }: Shortfall): boolean {
  const [updates, keptUpdates] = [updatesBeside(file), updatesBeside(copy)]
  if (basename(file) !== CHAT || !existsSync(updates) || !existsSync(keptUpdates)) return false
  const stored = pickFrom(file, from, stepIn)
  if (stored.includes(DAMAGED) || withLog(file, (log) => log.size === 0)) return false
  if (recordsRewrite(updates, keptUpdates)) return true

  const kept = pickFrom(copy, from, stepIn)
  // Ctrl+C before any answer takes the prompt out of the chat, and the updates do not record that.
  if (kept.at(-1)?.startsWith(PROMPT) && endsInOpenTurn(keptUpdates)) kept.pop()
  return kept.every((step, at) => step === stored[at])
}
