// The start and end of an agent's run, the same whether the host spawns it or a shim execs it.
import type { PreparedRun } from '../../launch/agent-run'
import type { Run } from '../../store/records'
import { cutOffTurn, keepOnScreen, nextNumber } from './ledger'
import { NO_QUESTIONS } from './open-questions'
import type { Transition } from './transition'
import { NOTHING_TYPED } from './typing'

/** Stores the run before the process exists, so that nothing it reports can be lost. */
export function storeRun(pane: Transition, prepared: PreparedRun): void {
  const { launch, tokenHash, restoring, requested } = prepared
  const { record } = pane.state
  const expected = restoring?.expected ?? null
  const run: Run = {
    launch,
    tokenHash,
    process: null,
    reporter: null,
    expected,
    session: requested,
    ...(prepared.behind && { behind: prepared.behind }),
  }
  pane.set({ programRunning: false, untrackedRunning: false, quitInDoubt: null })
  pane.save({ run, midTurn: false, program: null, untracked: null })
  // A sleeping conversation stays the record until the new agent has one of its own.
  if (!restoring && !requested && record.session?.hadTurn) return

  const session = restoring ? restoring.session : requested
  if (session && session.id !== record.session?.id) {
    pane.noteSession(launch.agent, session, restoring ? 'successor' : 'resume')
  }
  pane.save({ launch, session, cutOff: expected !== null && record.cutOff, asleep: false })
}

export function activateRun(pane: Transition, prepared: PreparedRun, pid: number): void {
  const { descriptor, invocation, launch, tokenHash } = prepared
  if (pane.state.record.exitStatus !== undefined) pane.save({ exitStatus: undefined })
  const willReport = launch.kind === 'conversation' && !launch.unhooked
  const isResumed =
    pane.state.work !== null && !['first-start', 'hold'].includes(pane.state.work.operation.kind)
  pane.set({
    terminalTitle: '',
    openShell: null,
    mayBeQuitting: false,
    held: { ...pane.state.held, wantsAgent: false, refusal: null },
    agent: {
      descriptor,
      invocation,
      tokenHash,
      pid,
      startedAt: pane.now.clock,
      firstTurn: nextNumber(pane.state),
      status: willReport ? 'starting' : 'idle',
      isOnlyQuiet: false,
      hasShownInput: false,
      obstacle: null,
      questions: NO_QUESTIONS,
      entry: isResumed && launch.kind === 'conversation' ? 'loading' : 'reached',
      reportedAt: null,
      endReason: null,
      typing: NOTHING_TYPED,
      isSilent: false,
      isFollowedByEvidence: false,
      lastHookAt: pane.now.clock,
      hasBackgroundWork: false,
      ownProcesses: null,
    },
  })
}

/** Marks the agent as gone, and keeps the record. */
export function endRun(pane: Transition): void {
  const { midTurn, cutOff, launch, run } = pane.state.record
  const wasRecordsTurn = launch?.id === run?.launch.id && !run?.expected
  cutOffTurn(pane)
  if (pane.state.agent) keepOnScreen(pane, 'exit')
  pane.set({ agent: null, pasted: null })
  if (midTurn) pane.save({ midTurn: false, cutOff: cutOff || wasRecordsTurn }, 'written')
}

export function processIdentified(pane: Transition, pid: number, started: string | null): void {
  const { child, agent, record } = pane.state
  const process = started ? { pid, started } : null
  if (child?.pid === pid) pane.save({ process }, 'written')
  if (agent?.pid === pid && record.run) pane.save({ run: { ...record.run, process } }, 'written')
}
