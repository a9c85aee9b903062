// Finds a prompt, and the answer to it, near the end of an agent's store. Runs in a helper process.
import type { AgentDescriptor } from '../../agents/descriptor'
import type { Entry, LocatedSession } from '../../agents/history-contract'
import { ROUNDING_MS, timeOf } from '../../agents/kit/times'
import { isSameText } from '../../base/same-text'

export interface PromptQuery {
  session: LocatedSession
  text: string
  /** The agent cannot have had the prompt before this, in epoch milliseconds. */
  since: number
}

export interface PromptInStore {
  /** Null when the store cannot tell. */
  isHeld: boolean | null
  /** The last message of the prompt's turn. */
  answer: string | null
}

type TimedEntry = Entry & { at: number | null }

const isPrompt = ({ role, isAside }: Entry): boolean => role === 'user' && !isAside

function answerAfter(entries: TimedEntry[], promptAt: number): string | null {
  // A file that the prompt names can be a further part of the same message.
  const { at = null } = entries[promptAt] ?? {}
  const isSameMessage = (entry: TimedEntry): boolean =>
    isPrompt(entry) && at !== null && entry.at === at
  const start = entries.findIndex((entry, index) => index > promptAt && !isSameMessage(entry))
  const later = start < 0 ? [] : entries.slice(start)
  const end = later.findIndex(isPrompt)
  const turn = end < 0 ? later : later.slice(0, end)
  return turn.findLast(({ role }) => role === 'assistant')?.text ?? null
}

export function lookUpPrompt(agent: AgentDescriptor, query: PromptQuery): PromptInStore {
  const { session, text, since } = query
  if (!agent.keeping) return { isHeld: null, answer: null }
  const entries = agent.keeping
    .readAfter(session, null)
    .flatMap(({ entries = [], time }) => entries.map((entry) => ({ ...entry, at: timeOf(time) })))
  const isRecent = ({ at }: TimedEntry): boolean => at === null || at > since - ROUNDING_MS
  const isSurelyLater = ({ at }: TimedEntry): boolean => at !== null && at >= since
  const isMatch = (entry: TimedEntry): boolean => isPrompt(entry) && isSameText(entry.text, text)

  const sure = entries.findIndex((entry) => isSurelyLater(entry) && isMatch(entry))
  if (sure >= 0) return { isHeld: true, answer: answerAfter(entries, sure) }
  // An earlier prompt can have the same words.
  const likely = entries.findLastIndex((entry) => isRecent(entry) && isMatch(entry))
  if (likely >= 0) return { isHeld: null, answer: answerAfter(entries, likely) }
  // The agent may have reworded the prompt, or a long turn may have pushed it out of reach.
  const later = entries.findIndex(isSurelyLater)
  if (later < 0) return { isHeld: false, answer: null }
  return { isHeld: null, answer: answerAfter(entries, later) }
}
