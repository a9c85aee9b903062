// The pane's ledger: when turns begin and end, how they end, and how far the store has got with them.

import type { TurnFailure, TurnOutcome } from '../../../../shared/protocol/pane'
import type { AgentEvent, AgentStatus } from '../../../agents/descriptor'
import type { Mark } from '../../../agents/keeping-contract'
import { maskSecretsIn } from '../../../base/secrets'
import {
  holdsLaterAnswer,
  isTakenBack,
  shownTurns,
  turnsOfSession,
  unmarkedTurns,
} from '../../plan/owed-turns'
import { hadEnded } from '../../plan/turn-facts'
import type { StoredTurn } from '../../store/turns'
import { setAttention } from './attention'
import type { KeepEffect } from './effects'
import type { TurnsKept } from './events'
import { LIVE, type PaneState, type Work } from './state'
import type { Transition } from './transition'

/** A longer prompt is stored cut. */
const PROMPT_LENGTH = 100_000
/** Hooks that are not waited for can arrive out of order, by up to this long. */
const LATE_HOOK_MS = 5000
/** An agent can be seen to be idle this long after it has begun to take keys again. */
const LATE_IDLE_MS = 1000
/** Allows for rounding, where a time of the steady clock is compared with a date. */
const CLOCKS_DIFFER_MS = 5
/** Enough for every sender that waits on one pane to fetch its answer. */
const ANSWERS_KEPT = 5
/** A running agent has written all of a turn this long after its end. */
export const WRITTEN_WITHIN_MS = 3000

export function nextNumber({ turns }: PaneState): number {
  return (turns.at(-1)?.number ?? 0) + 1
}

function openTurn({ turns }: PaneState): StoredTurn | null {
  const last = turns.at(-1)
  return last?.endedAt === null ? last : null
}

export function lastEndedTurn({ turns }: PaneState): StoredTurn | undefined {
  return turns.findLast(({ endedAt }) => endedAt !== null)
}

/** The missing turns that belong in the pane's present conversation. */
export function missingOf({ turns, record }: PaneState): StoredTurn[] {
  return turns.filter(
    ({ debt, sessionId, isOrphan }) =>
      debt === 'missing' && (isOrphan || sessionId === record.session?.id),
  )
}

/** Has the session on screen synced and copied. */
export function keepOnScreen(pane: Transition, after: KeepEffect['after']): void {
  const { run } = pane.state.record
  if (!run?.session?.hadTurn) return
  const { id, store } = run.session
  pane.emit({ kind: 'keep', agent: run.launch.agent, session: { id, store }, after })
}

function asStored(typed: string | undefined): string | null {
  return typed ? maskSecretsIn(typed.slice(0, PROMPT_LENGTH)) : null
}

export function beginTurn(
  pane: Transition,
  sessionId: string,
  typed: string | undefined,
  startedAt = pane.now.date,
): void {
  const { agent } = pane.state
  const prompt = asStored(typed)
  pane.saveTurn({
    number: nextNumber(pane.state),
    sessionId,
    prompt,
    isPromptWhole: prompt === typed,
    startedAt,
    endedAt: null,
    outcome: null,
    wasCutOff: false,
    mark: null,
    // With no agent, the hook comes from the spool.
    debt: agent && !agent.descriptor.keeping ? 'waived' : 'owed',
  })
}

/** Call while the turn's session is still the one on screen. */
function endTurn(pane: Transition): void {
  const turn = openTurn(pane.state)
  if (!turn) return
  // Where no store can say more, an agent that calls itself idle is believed.
  const outcome = turn.outcome ?? (turn.debt === 'waived' ? 'finished' : null)
  pane.saveTurn({ ...turn, endedAt: pane.now.date, outcome, mark: null })
  keepOnScreen(pane, 'turn')
}

/** The agent has been lost, or is being stopped. */
export function cutOffTurn(pane: Transition): void {
  const turn = openTurn(pane.state)
  if (turn?.outcome) endTurn(pane)
  else if (turn)
    pane.saveTurn({ ...turn, endedAt: pane.now.date, outcome: 'interrupted', wasCutOff: true })
}

/** What a turn's end asks of the user. Whoever interrupted a turn knows that already. */
export function attentionAfter(turn: StoredTurn | undefined): 'finished' | 'failed' | null {
  return turn?.outcome === 'interrupted' ? null : (turn?.outcome ?? 'finished')
}

export function setOutcome(
  pane: Transition,
  number: number,
  outcome: TurnOutcome,
  failure?: TurnFailure,
): void {
  const { turns, record } = pane.state
  const turn = turns.findLast((one) => one.number === number)
  if (!turn || turn.wasCutOff || (turn.outcome === outcome && !failure)) return
  const judged = { ...turn, outcome, ...(failure && { failure }) }
  pane.saveTurn(judged)
  if (turn !== turns.at(-1) || turn.endedAt === null || turn.outcome === outcome) return
  const [unread, kind] = [record.attention?.kind, attentionAfter(judged)]
  // A failure is news even to a user who has seen the turn end.
  const isCorrected = unread === 'finished' || unread === 'failed' || (!unread && kind === 'failed')
  if (isCorrected && kind !== unread) setAttention(pane, kind && { kind })
}

/** Call before the event's session is applied: a turn ends in the session that it ran in. */
export function sessionNamed(pane: Transition, { claim, session }: AgentEvent): void {
  const turn = openTurn(pane.state)
  if (!turn || !claim || turn.sessionId === session.id) return
  if (claim === 'compression') pane.saveTurn({ ...turn, sessionId: session.id, mark: null })
  else endTurn(pane)
}

/** A host that dies after storing a hook, and before answering it, finds it again in the spool. */
function isHeardAgain(state: PaneState, { session, prompt }: AgentEvent): boolean {
  const turn = openTurn(state)
  return !state.agent && turn?.sessionId === session.id && turn.prompt === asStored(prompt)
}

/** Call for a hook about the session on screen, before its status is applied. */
export function turnReported(pane: Transition, event: AgentEvent): void {
  if (event.startsTurn && !isHeardAgain(pane.state, event)) {
    const joined = openTurn(pane.state)
    if (joined && !joined.outcome) pane.saveTurn({ ...joined, isAnswerless: true })
    endTurn(pane)
    beginTurn(pane, event.session.id, event.prompt, event.promptedAt)
  }
  if (!event.outcome) return
  const { record, agent, turns } = pane.state
  const last = turns.at(-1)
  const isOpen = last?.endedAt === null
  // The agent has worked unprompted, as for a timer.
  if (!isOpen && record.midTurn && !record.cutOff) beginTurn(pane, event.session.id, undefined)
  else if (!last || last.sessionId !== event.session.id) return
  else if (!isOpen && !(agent && pane.now.date - (last.endedAt ?? 0) < LATE_HOOK_MS)) return
  const turn = pane.state.turns.at(-1)
  if (!turn) return
  if (event.isAnswerless) pane.saveTurn({ ...turn, isAnswerless: true })
  if (event.answer !== undefined) {
    const others = pane.state.answers.filter(({ number }) => number !== turn.number)
    const answers = [...others, { number: turn.number, text: event.answer }]
    pane.set({ answers: answers.slice(-ANSWERS_KEPT) })
  }
  setOutcome(pane, turn.number, event.outcome, event.failure)
}

/** An agent can show that it is working on a new prompt before its hook tells of that prompt. */
function isPromptedAnew({ state, now }: Transition, { startedAt, endedAt }: StoredTurn): boolean {
  if (!state.entered?.line) return false
  const enteredAt = now.date - (now.clock - state.entered.at)
  return enteredAt > Math.max(startedAt + CLOCKS_DIFFER_MS, (endedAt ?? 0) - LATE_IDLE_MS)
}

export function turnStatusSeen(pane: Transition, status: AgentStatus): void {
  const { turns, agent, record } = pane.state
  const last = turns.at(-1)
  if (status === 'idle') {
    if (openTurn(pane.state)) endTurn(pane)
    else if (record.midTurn) keepOnScreen(pane, 'turn')
  } else if (last?.endedAt && !last.outcome && last.number >= (agent?.firstTurn ?? Infinity)) {
    // Nothing had explained the turn's end, and now the agent goes on: it was only a pause.
    if (!isPromptedAnew(pane, last)) pane.saveTurn({ ...last, endedAt: null, mark: null })
  }
}

export function turnsKept(pane: Transition, { ledger, sessionId, asOf, kept }: TurnsKept): void {
  const { agent } = pane.state
  const isOfThisRun = ({ number }: StoredTurn): boolean => number >= (agent?.firstTurn ?? Infinity)
  const isWritten = (turn: StoredTurn): boolean =>
    isOfThisRun(turn) && asOf - (turn.endedAt ?? asOf) >= WRITTEN_WITHIN_MS
  const mark = (turn: StoredTurn, mark: Mark): void =>
    pane.saveTurn({ ...turn, mark, markedAt: pane.now.date })
  // A turn that has changed since the store was read waits for the next look.
  const unchanged = new Set(
    pane.state.turns.filter((turn, at) => turn === ledger[at] || ledger.includes(turn)),
  )
  const unmarked = unmarkedTurns(ledger, sessionId)
  const shown = kept?.mark ? shownTurns(pane.state.turns, unmarked, kept.count) : []
  const waiting = unmarked.filter((turn) => unchanged.has(turn))
  // The store has gone on to a later turn, so no answer to these is still to be written.
  const isPassedOver = (turn: StoredTurn): boolean =>
    !turn.outcome &&
    !shown.includes(turn) &&
    shown.some(({ number, prompt }) => number > turn.number && prompt !== null)
  const judged = waiting.map(
    (turn): StoredTurn => (isPassedOver(turn) ? { ...turn, outcome: 'interrupted' } : turn),
  )
  // The next turn is looked for after this mark, so the mark must not cover that turn's answer.
  const isAhead = kept !== null && holdsLaterAnswer(pane.state.turns, judged, kept.count)

  for (const turn of waiting) {
    const isShown = shown.includes(turn)
    if (!isShown && !isWritten(turn) && !isPassedOver(turn)) continue
    if (kept?.mark && !isAhead) mark(turn, kept.mark)
    if (turn.endedAt !== null && !turn.outcome)
      setOutcome(pane, turn.number, isShown ? 'finished' : 'interrupted')
  }
  if (!kept?.mark) return

  // An agent's last write can trail its last hook, so the latest turn's mark follows the store.
  // It stops short of the next turn, whose prompt can be written before its hook arrives.
  const last = pane.state.turns.at(-1)
  const follows = last && unchanged.has(last) && last.mark && last.mark === kept.earlierMark
  if (follows && isOfThisRun(last) && last.mark !== kept.mark && !kept.addsPrompt)
    mark(last, kept.mark)

  const marked = turnsOfSession(pane.state.turns, sessionId)
  waive(
    pane,
    marked.filter((turn) => isTakenBack(turn, kept.rewrittenAt)),
  )
}

/** The agent has started, so the turns that it lacks are now known to be missing. */
export function resumedWithout(
  pane: Transition,
  { sessionId, missing }: NonNullable<Work['owed']>,
): void {
  const own = pane.state.turns.filter((turn) => turn.sessionId === sessionId)
  for (const turn of own.filter(({ debt }) => debt !== 'waived')) {
    const lacked = missing.find(({ number }) => number === turn.number)
    const [debt, outcome] = [lacked ? 'missing' : 'owed', turn.outcome ?? 'interrupted'] as const
    if (debt !== turn.debt || outcome !== turn.outcome || lacked?.isOrphan)
      pane.saveTurn({ ...turn, debt, outcome, isOrphan: lacked?.isOrphan })
  }
  // These turns were taken in another pane, and join this pane's ledger.
  for (const turn of own.length === 0 ? missing : [])
    pane.saveTurn({
      ...turn,
      number: Math.max(turn.number, nextNumber(pane.state)),
      debt: 'missing',
    })
}

/** The user has sent these turns again, or can do without them. */
export function waive(pane: Transition, turns: StoredTurn[]): void {
  for (const turn of turns) {
    const lost = turn.debt === 'missing' && { wasLost: true }
    pane.saveTurn({ ...turn, ...lost, mark: null, debt: 'waived' })
  }
}

/** The conversation has not come back whole, so it is not called confirmed after this either. */
export function letGo(pane: Transition, turns: StoredTurn[]): void {
  waive(pane, turns)
  const isLast = turns.some(hadEnded) && !missingOf(pane.state).some(hadEnded)
  if (isLast && ['launched', 'confirmed'].includes(pane.state.outcome.state))
    pane.set({ outcome: LIVE })
}
