// What a pane's agent is asking. Hooks tell what the questions are, and the screen tells which of
// them is on show, since an agent can have several open and none says when one is answered.
import type { Question } from '../../../../shared/protocol/pane'
import type { AgentDescriptor, AgentEvent, AgentStatus } from '../../../agents/descriptor'
import { ask } from '../../../agents/kit/questions'
import type { Asking } from '../../../agents/question-contract'
import { setAttention } from './attention'
import { NO_QUESTIONS, type OpenQuestion, type Questions } from './open-questions'
import { isInService, type PaneState } from './state'
import type { Transition } from './transition'

/** A dialog that has not been seen this long after its hook is hidden, or of a kind that is not known. */
export const DRAWN_WITHIN_MS = 5000
/** A subagent's dialog that is out of sight at an idle agent is looked for until it is this old. */
const HIDDEN_FOR_MS = 600_000
const MOST_OPEN = 50
/** Sequences for arrows, the mouse and the like, and the control keys that only change the view. */
const LOOKING_KEYS =
  /\x1b\[(?:[\d;]*[A-FH~]|<[\d;]+[Mm]|[IO]|(?:9|111;5)u)|\x1bO[A-FH]|[\t\x0c\x0f]/g

function change(pane: Transition, patch: Partial<Questions>): void {
  const { agent } = pane.state
  if (agent) pane.setAgent({ questions: { ...agent.questions, ...patch } })
}

function questionsOf({ agent }: PaneState): Questions {
  return agent?.questions ?? NO_QUESTIONS
}

function keepOnly(pane: Transition, isKept: (question: OpenQuestion) => boolean): void {
  const { open, shown } = questionsOf(pane.state)
  const left = open.filter(isKept)
  if (left.length === open.length) return
  change(pane, { open: left, shown: left.some(({ id }) => id === shown) ? shown : null })
}

function mark(pane: Transition, id: string, patch: Partial<OpenQuestion>): void {
  const { open } = questionsOf(pane.state)
  change(pane, { open: open.map((one) => (one.id === id ? { ...one, ...patch } : one)) })
}

/** The question on show, or else the latest. */
function currentOf({ agent }: PaneState): OpenQuestion | undefined {
  if (agent?.status !== 'waiting') return undefined
  const { open, shown } = agent.questions
  return open.find(({ id }) => id === shown) ?? open.findLast(({ isSetAside }) => !isSetAside)
}

function add(pane: Transition, asking: Asking, more: Partial<OpenQuestion>): void {
  const { open, count } = questionsOf(pane.state)
  // The run and the time keep an id from coming back after a restart.
  const run = pane.state.agent?.tokenHash.slice(0, 6)
  const id = `a_${run}${pane.now.date.toString(36)}${count}`
  const question = { id, asking, at: pane.now.clock, ...more }
  change(pane, { open: [...open, question].slice(-MOST_OPEN), count: count + 1 })
}

function withoutWords({ name }: AgentDescriptor): Asking {
  return ask({ summary: `${name} is asking a question` })
}

/** To name one of several questions would be to guess which of them is on show. */
function wordsFor({ agent }: PaneState, question: Asking): Asking {
  if (!agent?.descriptor.asksAllAtOnce) return question
  const hasOther = agent.questions.open.some(
    ({ isPlain, wasKeyed, asking }) => !isPlain && !wasKeyed && asking.key !== question.key,
  )
  return hasOther ? withoutWords(agent.descriptor) : question
}

/** Call before the event's status is applied. */
export function questionReported(
  pane: Transition,
  { question: reported, settles }: Pick<AgentEvent, 'question' | 'settles'>,
  isOfSubagent = false,
): void {
  const { open } = questionsOf(pane.state)
  const settled = open.find(({ asking }) => asking.key === settles)
  if (settled) keepOnly(pane, (one) => one !== settled)
  if (!reported) return
  const question = wordsFor(pane.state, reported)
  // Unless its dialogs can be read, an agent has one question, to which this hook may only put words.
  const isAlone = !pane.state.agent?.descriptor.readDialog
  const same = open.find(
    ({ isPlain, asking, wasKeyed }) => !wasKeyed && (isPlain || asking.key === question.key),
  )
  const isReplaced = ({ isPlain, asking, wasKeyed, isSetAside }: OpenQuestion): boolean =>
    Boolean(isAlone || isPlain || ((wasKeyed || isSetAside) && asking.key === question.key))
  keepOnly(pane, (one) => !isReplaced(one))
  add(pane, question, { isOfSubagent, ...(isAlone && same && { id: same.id }) })
}

/** One tool can end while another's question is open. Only the agent's store then tells of the answer. */
export function mayStillAsk({ agent }: PaneState, { status, startsTurn }: AgentEvent): boolean {
  if (agent?.status !== 'waiting' || status !== 'working' || startsTurn) return false
  return Boolean(agent.descriptor.asksAllAtOnce && agent.descriptor.observeStatus)
}

/**
 * While a question is on show the agent is waiting, whatever another tool or a subagent reports.
 * @returns whether the status has been put off until the dialog goes
 */
export function isPutOff(pane: Transition, status: AgentStatus): boolean {
  const { shown, statusBehind, announcedAt } = questionsOf(pane.state)
  const isBehind = shown !== null && status !== 'waiting'
  if (isBehind) change(pane, { statusBehind: status })
  else if (announcedAt !== null || (statusBehind !== null && status !== 'waiting'))
    change(pane, { announcedAt: null, ...(status !== 'waiting' && { statusBehind: null }) })
  return isBehind
}

/**
 * @param ids the open questions that the dialog on screen could be showing
 * @returns the status that follows from this, if any
 */
export function dialogSeen(pane: Transition, ids: string[], isClear: boolean): AgentStatus | null {
  const { agent } = pane.state
  if (!agent) return null
  const { open, shown: before, statusBehind } = agent.questions
  const seen = open.filter(({ id }) => ids.includes(id))
  const shown = (seen.find(({ id }) => id === before) ?? seen[0])?.id ?? null
  const isLate = ({ at }: OpenQuestion): boolean => pane.now.clock - at > DRAWN_WITHIN_MS
  const isStale = (one: OpenQuestion): boolean =>
    one.wasShown ? pane.now.clock - one.at > HIDDEN_FOR_MS : isLate(one)
  const judge = (one: OpenQuestion): OpenQuestion[] => {
    if (seen.includes(one))
      return [{ ...one, wasShown: true, isSetAside: false, isUnclear: !isClear }]
    if (one.isPlain) return shown === null ? [one] : []
    const hasGone = (one.wasShown && one.wasKeyed) || (agent.status === 'idle' && isStale(one))
    return hasGone ? [] : [{ ...one, isUnclear: isLate(one) }]
  }
  const left = open.flatMap(judge)
  change(pane, { open: left, shown, ...(shown !== before && { shownAt: pane.now.clock }) })
  if (shown !== null) {
    if (agent.status === 'waiting' || agent.status === 'starting') return null
    change(pane, { statusBehind: agent.status })
    return 'waiting'
  }
  if (agent.status !== 'waiting' || (before === null && statusBehind === null)) return null
  if (left.every(({ isSetAside }) => isSetAside)) return statusBehind ?? 'working'
  // The next dialog may be about to be drawn.
  return left.some((one) => !one.wasShown && !isLate(one)) ? null : statusBehind
}

/** The user's keys may have answered the question, though the screen does not show that yet. */
export function keysWhileAsking(pane: Transition, keys: string): void {
  const current = currentOf(pane.state)
  if (current && keys.replace(LOOKING_KEYS, '') !== '') mark(pane, current.id, { wasKeyed: true })
}

export function answerTyped(pane: Transition, id: string): void {
  mark(pane, id, { wasKeyed: true })
}

/** An agent that is no longer waiting has had its answers, unless a dialog is hidden or yet to be drawn. */
function forgetAnswered(pane: Transition, before: PaneState): void {
  const { agent } = pane.state
  if (!agent || agent.status === before.agent?.status || agent.status === 'waiting') return
  const mayBeOpen = ({ asking, isOfSubagent, wasKeyed }: OpenQuestion): boolean =>
    asking.canAnswer && !wasKeyed && (agent.status !== 'idle' || Boolean(isOfSubagent))
  const left = agent.questions.open.filter(mayBeOpen)
  if (agent.questions.open.length > 0)
    change(pane, { open: left.map((one) => ({ ...one, isSetAside: one.wasShown })) })
}

/** Call at the end of every step. An agent that is waiting always has a question. */
export function followQuestions(pane: Transition, before: PaneState): void {
  forgetAnswered(pane, before)
  const { agent, record, child } = pane.state
  if (!agent) return
  if (agent.status === 'waiting' && !currentOf(pane.state))
    add(pane, withoutWords(agent.descriptor), { isPlain: true })
  const [current, last] = [currentOf(pane.state), currentOf(before)]
  if (current && (current.id !== last?.id || current.asking !== last.asking)) {
    const message = current.asking.summary
    const isNews = current.id !== last?.id || record.attention?.kind === 'waiting'
    if (isNews) setAttention(pane, { kind: 'waiting', message })
    pane.save({ asked: current.isPlain ? undefined : message }, 'written')
  }
  // An agent that is being ended may withdraw its question.
  const isEnding = !isInService(pane.state) || child?.isBeingEnded
  const hasMovedOn = !current && (last || (agent.status === 'working' && !record.cutOff))
  if (record.asked && hasMovedOn && !isEnding) pane.save({ asked: undefined }, 'written')
}

/** Why `pane.answer` would not take this question. Null if it would. */
export function whyUnanswerable(pane: PaneState, question: OpenQuestion): string | null {
  if (!question.asking.canAnswer || !pane.agent?.descriptor.readDialog || pane.record.run?.behind)
    return 'Reprise cannot allow or deny that question.'
  if (question.wasKeyed) return 'A key has been pressed at that question, and may have answered it.'
  return question.isUnclear ? 'Reprise cannot tell which key would answer that question.' : null
}

export function questionView(pane: PaneState): Question | null {
  const current = currentOf(pane)
  if (!current) return null
  const { key: _key, cue: _cue, ...shown } = current.asking
  return { id: current.id, ...shown, canAnswer: whyUnanswerable(pane, current) === null }
}
