// Which of a ledger's turns a store holds. Pure: keeping a turn and planning a resume both ask here.

import { isSameText } from '../../base/same-text'
import { maskSecretsIn } from '../../base/secrets'
import { HOOK_DELAY_MS } from '../agent-stores/hook-delay'
import type { Review, Stretch, TurnCount } from '../agent-stores/kept-copy'
import type { PaneRecord } from '../store/records'
import type { Ledger, StoredTurn } from '../store/turns'

/** The turns of a session that a resume is, or was, expected to bring back. */
export function turnsOfSession(ledger: Ledger, sessionId: string): StoredTurn[] {
  return ledger.filter((turn) => turn.sessionId === sessionId && turn.debt !== 'waived')
}

/** The owed turns after the last one that has a mark. Only the transcript's text can show these. */
export function unmarkedTurns(ledger: Ledger, sessionId: string): StoredTurn[] {
  const owed = turnsOfSession(ledger, sessionId).filter(({ debt }) => debt === 'owed')
  return owed.slice(owed.findLastIndex(({ mark }) => mark !== null) + 1)
}

/** Null when every turn has its mark. */
export function unmarkedStretch(ledger: Ledger, sessionId: string): Stretch | null {
  const [first] = unmarkedTurns(ledger, sessionId)
  const before = turnsOfSession(ledger, sessionId).findLast(
    ({ mark, debt }) => mark !== null && debt === 'owed',
  )
  return first ? { after: before?.mark ?? null, since: first.startedAt } : null
}

/** Adds the answers that no prompt follows, since the agent began the next turn by itself. */
function withAllAnswers(ledger: Ledger, count: TurnCount): Required<Omit<TurnCount, 'pauses'>> {
  const { begun, answered, answeredAt = [], pauses = [] } = count
  const ends = ledger.flatMap(({ endedAt }, at) =>
    ledger[at + 1]?.prompt === null ? (endedAt ?? []) : [],
  )
  const more = pauses
    .filter(({ from, until }) => ends.some((end) => from <= end && end < until))
    .map(({ from }) => from)
  const all = more.length > 0 ? [...answeredAt, ...more].sort(byTime) : answeredAt
  return { begun, answered: answered + more.length, answeredAt: all }
}

function byTime(one: number | null, other: number | null): number {
  return (one ?? 0) - (other ?? 0)
}

/**
 * Of consecutive turns, those that a stretch of transcript shows: a finished turn by its answer, and
 * a turn with no answer by its prompt. A turn that failed or that the user interrupted may leave
 * no trace, so it is taken as shown.
 */
export function shownTurns(ledger: Ledger, turns: StoredTurn[], count: TurnCount): StoredTurn[] {
  const { begun, answered, answeredAt } = withAllAnswers(ledger, count)
  let [promptsOwed, answersOwed] = [0, 0]
  return turns.filter(({ number, endedAt, outcome, wasCutOff, isAnswerless, prompt }) => {
    const hasEnded = endedAt !== null && !wasCutOff
    if (hasEnded && (outcome === 'failed' || outcome === 'interrupted')) return true
    const hasPrompt = prompt === null || begun > promptsOwed++
    if (!hasEnded || isAnswerless) return hasPrompt
    // A turn whose end nothing has explained may have no answer, and must not take the next one's.
    const next = outcome ? undefined : ledger.find((turn) => turn.number > number)
    if (next && (answeredAt[answersOwed] ?? 0) > next.startedAt) return false
    return answered > answersOwed++
  })
}

/**
 * Whether a stretch of transcript goes on past the last of these turns that has ended, into the
 * answer of a later turn of the ledger. A quick agent gets that far while its store is being read.
 */
export function holdsLaterAnswer(ledger: Ledger, turns: StoredTurn[], count: TurnCount): boolean {
  const ended = turns.filter(({ endedAt }) => endedAt !== null)
  const last = ended.at(-1)
  const withAnswer = ended.filter(
    ({ outcome, isAnswerless }) => (outcome ?? 'finished') === 'finished' && !isAnswerless,
  )
  const hasLater = ledger.some(
    ({ number, sessionId }) => sessionId === last?.sessionId && number > last.number,
  )
  return hasLater && withAllAnswers(ledger, count).answered > withAnswer.length
}

/** A mark says nothing of a store that the agent has rewritten since. */
export function isTakenBack(
  { mark, markedAt = 0, debt }: StoredTurn,
  rewrittenAt: number | null,
): boolean {
  return debt === 'owed' && mark !== null && rewrittenAt !== null && markedAt < rewrittenAt
}

/**
 * Whether the store has the words of a turn that never ended. Counting can miss such a turn: a mark
 * may cover the next prompt, which an agent can write before its hook runs, and the count is then
 * one short.
 */
function hasWordsOf(turn: StoredTurn, ledger: Ledger, { prompts }: Review): boolean {
  const { number, prompt, startedAt, enteredAt = startedAt, endedAt, wasCutOff } = turn
  if (prompt === null || (endedAt !== null && !wasCutOff)) return false
  const twin = ledger.findLast((other) => other.number < number && other.prompt === prompt)
  const earliest = Math.max(Math.min(enteredAt, startedAt) - HOOK_DELAY_MS, twin?.endedAt ?? 0)
  return prompts.some(
    ({ text, at }) => at !== null && at >= earliest && isSameText(maskSecretsIn(text), prompt),
  )
}

/** @param review made for the marks of `turnsOfSession`, in their order */
export function missingTurns(ledger: Ledger, sessionId: string, review: Review): StoredTurn[] {
  const turns = turnsOfSession(ledger, sessionId)
  const marked = turns.filter(({ mark }) => mark !== null)
  const unmarked = unmarkedTurns(ledger, sessionId)
  const held = new Set(marked.filter((_, at) => review.reached[at]))
  // What was counted belongs to the unmarked turns only if the store has the turn before them.
  const before = marked.findLast(({ debt }) => debt === 'owed')
  if (!before || held.has(before)) {
    for (const turn of shownTurns(ledger, unmarked, review.count)) held.add(turn)
    for (const turn of unmarked) if (hasWordsOf(turn, ledger, review)) held.add(turn)
  }
  // Nothing had shown that such a turn finished, so it counts as interrupted, and may have left no trace.
  for (const turn of unmarked) if (turn.endedAt !== null && !turn.outcome) held.add(turn)
  // An owed turn with no mark of its own is covered by the mark of a later turn.
  const isCovered = (turn: StoredTurn): boolean =>
    turn.mark === null &&
    turn.debt === 'owed' &&
    marked.some((later) => later.number > turn.number && held.has(later))
  return turns.filter(
    (turn) => !held.has(turn) && !isTakenBack(turn, review.rewrittenAt) && !isCovered(turn),
  )
}

/** The record's session has had turns in this pane, and its store was never seen to hold one. */
export function isUnsaved({ session }: PaneRecord, ledger: Ledger): boolean {
  const turns = ledger.filter(({ sessionId }) => sessionId === session?.id)
  return turns.length > 0 && turns.every(({ mark, debt }) => mark === null && debt !== 'waived')
}

/**
 * The ledger against which a session is checked: the pane's own, or if that has no turn of the
 * session, as after a resume from History, the ledger of the pane that had its latest turn.
 */
export function ledgerFor({ session }: PaneRecord, own: Ledger, others: Iterable<Ledger>): Ledger {
  const latestAt = (ledger: Ledger): number =>
    ledger.findLast(({ sessionId }) => sessionId === session?.id)?.startedAt ?? -1
  if (!session || latestAt(own) >= 0) return own
  return [...others].reduce((best, other) => (latestAt(other) > latestAt(best) ? other : best), own)
}
