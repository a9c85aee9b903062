// Tells a chat that Grok has written anew from a chat that has lost turns.
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { contextEnd, withLog } from '../kit/keeping/log-bytes'
import { type Fields, listOf } from '../kit/loose-json'
import { CHAT, UPDATES } from './folders'
import { isMessage, isRewrite, updateIn } from './transcript'

/** A prompt's index, or a text that identifies any other part of the conversation. */
type Step = number | string

const DAMAGED = 'damaged'

const updatesBeside = (chat: string): string => join(dirname(chat), UPDATES)

/** Reminders, and the text of prompts and of tools' output, are left out. */
function stepIn(line: Fields | null): Step[] {
  if (!line) return [DAMAGED]
  if (typeof line.prompt_index === 'number') return [line.prompt_index]
  if (line.synthetic_reason === 'compaction_meta') return ['summary']
  if (line.type === 'tool_result') return [`result ${line.tool_call_id}`]
  const calls = listOf(line.tool_calls).map(({ id }) => id)
  return line.type === 'assistant' ? [JSON.stringify([line.content, calls])] : []
}

/**
 * A prompt that Ctrl+C took back is followed by another with its index. The two count once, since
 * Grok drops the first whenever it writes the chat anew, as after an interrupted tool.
 */
function stepsFrom(chat: string, from: number): Step[] {
  return pickFrom(chat, from, stepIn).filter(
    (step, at, steps) => typeof step !== 'number' || step !== steps[at + 1],
  )
}

/** The rewinds and compactions that the store records after the copy's last message. */
function rewritesSince(keptUpdates: string, updates: string): Fields[] {
  const from = withLog(keptUpdates, (log) => contextEnd(log, isMessage))
  return pickFrom(updates, from, (line) => (isRewrite(line) ? [updateIn(line)] : []))
}

export function tookBack({ file, copy, from }: Shortfall): boolean {
  const [updates, keptUpdates] = [updatesBeside(file), updatesBeside(copy)]
  if (basename(file) !== CHAT || !existsSync(updates) || !existsSync(keptUpdates)) return false
  const [stored, kept] = [stepsFrom(file, from), stepsFrom(copy, from)]
  if (stored.includes(DAMAGED)) return false
  const rewrites = rewritesSince(keptUpdates, updates)
  if (statSync(file).size > from)
    return rewrites.length > 0 || kept.every((step, at) => step === stored[at])

  // The chat is only shorter. A rewind cuts it before a prompt, and never empties it.
  const [firstLost] = kept
  const explains = ({ target_prompt_index: target }: Fields): boolean =>
    typeof target === 'number' && typeof firstLost === 'number' && target <= firstLost
  return from > 0 && rewrites.some(explains)
}
