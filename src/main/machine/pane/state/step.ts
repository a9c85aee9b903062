// A pane's state machine. `step` is pure, and `LivePane` is its only caller. docs/architecture.md
// draws the states.

import { basename, isAbsolute } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { TerminalSize } from '../../../../shared/protocol/messages'
import type { Plan } from '../../plan/plan'
import { readinessOf } from '../../plan/readiness'
import type { ProcessExit } from '../../terminal/contract'
import { explainFailure, setAttention } from './attention'
import type { Operation, PaneEvent } from './events'
import { agentEnded, forgetProgram, programEnded, quitOutlived } from './exits'
import { HELD_KEYS_HANDLERS, openShell, wakeForKeys } from './held-keys'
import { isCovered } from './key-route'
import { cutOffTurn, keepOnScreen, letGo, missingOf, setOutcome, turnsKept } from './ledger'
import { MOVE_HANDLERS } from './moving'
import { abandonStart, beginWaiting, giveWayToTypedAgent, jobEnded } from './operations'
import { followQuestions, keysWhileAsking } from './question'
import { QUESTION_HANDLERS } from './question-events'
import { followTurns, pauseQueue, QUEUE_HANDLERS } from './queue'
import {
  agentReported,
  checkQuietStart,
  checkSilence,
  keepSession,
  setStatus,
  titleSet,
} from './reports'
import { activateRun, processIdentified, storeRun } from './runs'
import { commandEnded, commandSeen, forgetCommand, noticeHeard, shellKeysTyped } from './shell-news'
import {
  asleep,
  FRESH,
  isInService,
  KEPT,
  LIVE,
  type Outcome,
  type PaneState,
  QUEUED,
  waitsFor,
} from './state'
import { type Now, type StepResult, Transition } from './transition'
import { afterKeys, mayQuit } from './typing'
import { statusOf } from './view'

type EventOf<Kind> = Extract<PaneEvent, { kind: Kind }>

const DECISIONS: Record<EventOf<'restore-decided'>['decision'], Outcome> = {
  queue: QUEUED,
  ask: { state: 'pending', waitsFor: 'answer', message: 'Waiting for you to restore it.' },
  'leave-asleep': asleep('Asleep, as you left it.'),
  declined: asleep('Left asleep. Its conversation is kept.'),
}

function enqueue(pane: Transition, operation: Operation, ticket: number | null): void {
  pane.set({ waiting: [...pane.state.waiting, { operation, ticket }] })
}

function restoreDecided(pane: Transition, { decision }: EventOf<'restore-decided'>): void {
  const waiting = waitsFor(pane.state)
  if (waiting !== 'turn' && waiting !== 'answer') return
  // The turn went down with the last host.
  if (pane.state.record.midTurn) pane.save({ midTurn: false, cutOff: true }, 'written')
  cutOffTurn(pane)
  pane.set({ outcome: DECISIONS[decision] })
  // A waiting prompt would wake it.
  if (decision === 'declined') pauseQueue(pane, 'user')
  if (waitsFor(pane.state) === 'user') enqueue(pane, { kind: 'give-shell' }, null)
}

function childExited(pane: Transition, pid: number, exit: ProcessExit): void {
  const { child, waiting } = pane.state
  if (child?.pid !== pid) return
  const { role, startedAt, isBeingEnded } = child
  pane.set({ child: null })
  // First in line, so that no later operation takes the agent for running.
  const judge: Operation = { kind: 'judge-exit', role, startedAt, exit }
  if (!isBeingEnded) pane.set({ waiting: [{ operation: judge, ticket: null }, ...waiting] })
}

function agentTyped(pane: Transition, { childPid, pid, run }: EventOf<'agent-typed'>): void {
  const { child, agent, work, quitInDoubt } = pane.state
  const mayRun = work?.operation.kind === 'hold' && child?.pid === childPid && !agent
  if (!mayRun || !isInService(pane.state)) return
  pauseQueue(pane, 'other-conversation')
  forgetCommand(pane)
  storeRun(pane, run)
  if (pane.state.record.launch?.id === run.launch.id) pane.set({ outcome: LIVE })
  else if (quitInDoubt) pane.set({ outcome: KEPT })
  activateRun(pane, run, pid)
  pane.emit({ kind: 'identify', pid })
}

function moveTo(pane: Transition, cwd: string): void {
  const { fallbackCwd, record } = pane.state
  if (!isAbsolute(cwd) || cwd === fallbackCwd || cwd === record.cwd) return
  pane.set({ fallbackCwd: null })
  pane.save({ cwd })
}

function foregroundSeen(pane: Transition, isShell: boolean): void {
  if (pane.state.isAtPrompt === isShell) return
  pane.set({ isAtPrompt: isShell })
  if (!isShell) return
  programEnded(pane)
  // A shell with the integration tells of the end itself, and not between the commands of a loop.
  if (pane.state.promptStatus === null && pane.state.child?.role === 'shell')
    commandEnded(pane, null)
}

function untrackedSeen(pane: Transition, { untracked }: EventOf<'untracked-seen'>): void {
  const { untrackedRunning, record } = pane.state
  if (untrackedRunning && isDeepStrictEqual(record.untracked, untracked)) return
  pane.set({ untrackedRunning: untracked !== null })
  pane.save({ untracked }, 'written')
}

function keysTyped(pane: Transition, text: string): void {
  const { agent, record } = pane.state
  const at = pane.now.clock
  const inPane = afterKeys(pane.state.typing, text, at)
  const entered = inPane.entered === null ? pane.state.entered : { line: inPane.entered, at }
  pane.set({ lastKeyAt: at, typing: inPane, entered, mayBeQuitting: mayQuit(text, inPane) })
  // Only `pane.send` gets this far. Viewers must see what it starts.
  if (pane.state.child && isCovered(pane.state)) openShell(pane)
  if (!agent) shellKeysTyped(pane, text, inPane.entered)
  if (!agent || record.run?.launch.kind !== 'conversation') return
  keysWhileAsking(pane, text)
  const typing = afterKeys(agent.typing, text, pane.now.clock)
  // In mid-turn a message waits in the agent's queue, and a dialog takes any text.
  const { promptedAt } = agent.status === 'idle' ? typing : agent.typing
  pane.setAgent({ typing: { ...typing, promptedAt } })
  // No hook tells of a command such as an undo.
  if (agent.status === 'idle' && text.includes('\r')) keepOnScreen(pane, 'enter')
}

/** Clears an offer or a remark, never a conversation. */
function dismiss(pane: Transition): void {
  if (pane.state.agent) letGo(pane, missingOf(pane.state))
  const { record, agent, outcome, fallbackCwd, programRunning, untrackedRunning } = pane.state
  if (!record.launch && waitsFor(pane.state) !== 'turn') pane.set({ outcome: FRESH })
  else if (agent && 'warnings' in outcome)
    pane.set({ outcome: { state: outcome.state, message: null, warnings: [] } })
  pane.save({
    cutOff: false,
    ...(record.asked && agent?.status !== 'waiting' && { asked: undefined }),
    ...(record.doubt && { doubt: undefined }),
    cwd: (!record.launch && fallbackCwd) || record.cwd,
    program: programRunning ? record.program : null,
    untracked: untrackedRunning ? record.untracked : null,
  })
}

function beat(pane: Transition, { cols, rows }: TerminalSize, lastOutputAt: number): void {
  const { size } = pane.state.record
  if (cols !== size.cols || rows !== size.rows) pane.save({ size: { cols, rows } }, 'written')
  checkSilence(pane)
  checkQuietStart(pane, lastOutputAt)
}

function forecastMade(pane: Transition, plan: Plan): void {
  const { record, agent } = pane.state
  const readiness = readinessOf(record, plan, agent && record.run)
  // An agent writes a new conversation to its store a moment after it reports the first prompt.
  const isEarly =
    readiness.reason === 'session-missing' && record.midTurn && pane.state.readiness.ready
  if (!isEarly) pane.set({ readiness })

  // The store knows titles, and earlier turns, that hooks do not mention.
  const found = plan.kind === 'launch' ? plan.session : null
  const { session, run } = record
  if (!found || found.id !== session?.id || (found.title === session.title && session.hadTurn))
    return
  const learned = { ...session, hadTurn: true, title: found.title }
  pane.save({
    session: learned,
    run: run?.session?.id === session.id ? { ...run, session: learned } : run,
  })
}

type Handlers = { [Kind in PaneEvent['kind']]: (pane: Transition, event: EventOf<Kind>) => void }

const HANDLERS: Handlers = {
  ...QUEUE_HANDLERS,
  ...QUESTION_HANDLERS,
  ...HELD_KEYS_HANDLERS,
  ...MOVE_HANDLERS,
  asked(pane, { operation, ticket }) {
    if (operation.kind === 'hold' && operation.forTypedAgent) giveWayToTypedAgent(pane)
    enqueue(pane, operation, ticket)
  },
  'job-done': jobEnded,
  'job-failed': jobEnded,
  planned: jobEnded,
  prepared: jobEnded,
  spawned: jobEnded,
  'restore-decided': restoreDecided,
  'host-stopping'(pane) {
    if (!isInService(pane.state)) return
    pane.set({ life: 'stopping' })
    abandonStart(pane)
  },
  closed(pane, { closed }) {
    pane.set({ life: 'closed' })
    // Reopening a pane should not send what was written before it was closed.
    if (pane.state.queue.length > 0) pane.save({ queuePause: 'user' })
    pane.save({ midTurn: false, closed })
    abandonStart(pane)
  },

  'process-identified': (pane, { pid, started }) => processIdentified(pane, pid, started),
  'child-exited': (pane, { pid, exit }) => childExited(pane, pid, exit),
  'agent-typed': agentTyped,
  'agent-ended'(pane, { tokenHash, status }) {
    if (pane.state.agent?.tokenHash === tokenHash) agentEnded(pane, status)
  },
  'quit-outlived': (pane, { tokenHash }) => quitOutlived(pane, tokenHash),
  'program-end-outlived': forgetProgram,

  'hook-heard': (pane) => pane.setAgent({ lastHookAt: pane.now.clock }),
  'agent-reported': agentReported,
  'status-seen'(pane, { status }) {
    if (pane.state.agent) setStatus(pane, status)
  },
  'turns-kept': turnsKept,
  'outcome-seen': (pane, { turn, outcome, failure }) => setOutcome(pane, turn, outcome, failure),
  'continue-queued'(pane, { turn: number, id }) {
    const turn = pane.state.turns.findLast((one) => one.number === number)
    if (turn) pane.saveTurn({ ...turn, continueId: id })
  },
  'title-set': (pane, { title }) => titleSet(pane, title),

  'prompt-shown'(pane, { status, cwd }) {
    pane.set({ promptStatus: status })
    commandEnded(pane, status)
    moveTo(pane, cwd)
  },
  'folder-seen': (pane, { cwd }) => moveTo(pane, cwd),
  'foreground-seen': (pane, { isShell }) => foregroundSeen(pane, isShell),
  'command-seen': (pane, { name, text }) => commandSeen(pane, name, text),
  'notice-heard': (pane, { text }) => noticeHeard(pane, text),
  'program-seen'(pane, { program }) {
    if (pane.state.isAtPrompt) return
    pane.set({ programRunning: true })
    pane.save({ program, lastProgram: basename(program.argv[0] ?? '') }, 'written')
  },
  'untracked-seen': untrackedSeen,

  keys: (pane, { text }) => keysTyped(pane, text),
  renamed: (pane, { name }) => pane.save({ name }),
  'looked-at': (pane) => setAttention(pane, null),
  dismissed: dismiss,
  'session-kept': keepSession,

  beat: (pane, { size, lastOutputAt }) => beat(pane, size, lastOutputAt),
  forecast(pane, { record, plan, usualShell = null }) {
    if (usualShell !== pane.state.usualShell) pane.set({ usualShell })
    if (record === pane.state.record) forecastMade(pane, plan)
  },
}

export function step(state: PaneState, event: PaneEvent, now: Now): StepResult {
  const pane = new Transition(state, now)
  // The table pairs each kind with its own event, which the type checker cannot follow.
  HANDLERS[event.kind](pane, event as never)
  beginWaiting(pane)
  wakeForKeys(pane)
  beginWaiting(pane)
  followTurns(pane, state)
  followQuestions(pane, state)
  explainFailure(pane)
  if (statusOf(pane.state) !== statusOf(state)) pane.set({ statusSince: now.date })
  return pane.result()
}
