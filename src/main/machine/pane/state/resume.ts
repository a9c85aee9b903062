// Acts on the plan, for the three operations that make one: a restore, Retry and Start fresh.
import type { AgentStart } from '../../launch/agent-run'
import { withoutBypass } from '../../launch/launch-record'
import { isUnsaved, turnsOfSession } from '../../plan/owed-turns'
import type { LaunchPlan, Plan } from '../../plan/plan'
import { readinessOf } from '../../plan/readiness'
import { isAllowedToRunAgain } from '../../plan/run-again'
import type { Launch, PaneRecord } from '../../store/records'
import type { Operation } from './events'
import { FRESH, LIVE, type Outcome, type PaneState, type Work } from './state'
import type { Transition } from './transition'
import { finishWithShell, waitFor } from './work'

/** Changes whenever a plan for the record would open another conversation. */
export function conversationOf({ launch, session, run }: PaneRecord): string {
  return JSON.stringify([launch?.id, session?.id, session?.hadTurn, run?.expected])
}

/** What the operation wants to be different about the record. Nothing is stored until a process starts. */
function wantedBy(
  operation: Operation,
  { launch, session, movedTo }: PaneRecord,
): Partial<PaneRecord> | undefined {
  if (operation.kind === 'retry' && operation.cwd) {
    return launch ? { launch: { ...launch, cwd: operation.cwd } } : { cwd: operation.cwd }
  }
  if (operation.kind !== 'start-fresh') return undefined
  // The session remembers a stricter permission mode, and the session is about to go.
  const isStricter = launch && session?.bypassesPermissions === false
  const kept = isStricter ? withoutBypass(launch, operation.wrappers) : launch
  const anew = kept && { ...kept, unhooked: null }
  return {
    launch: anew,
    session: null,
    run: null,
    cutOff: false,
    asleep: false,
    ...(movedTo && { movedTo: undefined }),
  }
}

export function startPlanning(pane: Transition, work: Work): void {
  const { record, outcome } = pane.state
  const { operation } = work
  const wanted = wantedBy(operation, record)
  const candidate = { ...record, ...wanted }
  const reason = outcome.state === 'blocked' && outcome.reason
  waitFor(
    pane,
    { ...work, change: { record: wanted }, plannedFor: conversationOf(record) },
    { kind: 'planning', candidate },
    {
      kind: 'plan',
      record: candidate,
      force: operation.kind === 'retry' && Boolean(operation.force),
      rereadLogin: reason === 'secret-missing' || reason === 'agent-missing',
    },
  )
}

export function outcomeOfLaunch(plan: LaunchPlan, launch: Launch): Outcome {
  const { descriptor, session, warnings } = plan
  if (launch.kind === 'service') return { state: 'fresh', message: null, warnings }
  if (!session) {
    const message = `${descriptor.name} had not been given a prompt, so it started anew.`
    return { state: 'fresh', message, warnings }
  }
  const resuming =
    descriptor.confirmsBy === 'prompt' ? 'Resuming; confirms on your next message.' : 'Resuming…'
  const message = launch.unhooked ? 'Resumed, but without hooks it cannot be confirmed.' : resuming
  return { state: 'launched', message, warnings }
}

export function prepareProgram(
  pane: Transition,
  work: Work,
  program: NonNullable<PaneRecord['program']>,
): void {
  const change = { record: { ...work.change.record, untracked: null }, outcome: FRESH }
  waitFor(pane, { ...work, change }, { kind: 'preparing' }, { kind: 'prepare-program', program })
}

function agentStartOf(plan: LaunchPlan, launch: Launch, candidate: PaneRecord): AgentStart {
  const { descriptor, invocation, session } = plan
  // A session with no prompt is kept only for the stricter mode that it remembers.
  const stricter = candidate.session?.bypassesPermissions === false ? candidate.session : null
  const restoring = { session: session ?? stricter, expected: session?.id ?? null }
  return { descriptor, invocation, launch, restoring }
}

/** After Start fresh, the prompts of a session that was never saved are on offer to send again. */
function owedBy(plan: LaunchPlan, { record, turns, outcome }: PaneState): Work['owed'] {
  const sessionId = record.session?.id
  const isGone = outcome.state === 'blocked' && outcome.reason === 'session-missing'
  if (!sessionId || (!plan.session && !(isGone && isUnsaved(record, turns)))) return undefined
  const unsaved = turnsOfSession(turns, sessionId).map((turn) => ({ ...turn, isOrphan: true }))
  const missing = plan.session ? plan.missing : unsaved
  return { sessionId, missing }
}

export function followPlan(pane: Transition, work: Work, candidate: PaneRecord, plan: Plan): void {
  const { operation, change } = work
  const isFresh = operation.kind === 'start-fresh'
  // Start fresh may yet fail, and the readiness must then still be that of the old record.
  if (!isFresh) pane.set({ readiness: readinessOf(candidate, plan, null) })

  if (plan.kind === 'blocked' && isFresh) {
    // What blocked the old conversation blocks a new one too, so the pane becomes a plain shell.
    const record = { ...change.record, launch: null, untracked: null }
    const message = `No new conversation could be started, so this pane is now a shell. ${plan.message}`
    const outcome: Outcome = candidate.launch ? { state: 'fresh', message, warnings: [] } : LIVE
    finishWithShell(pane, { ...work, change: { record, outcome } }, candidate)
  } else if (plan.kind === 'blocked') {
    pane.set({ outcome: { state: 'blocked', reason: plan.reason, message: plan.message } })
    finishWithShell(pane, { ...work, change: {}, plannedFor: null })
  } else if (plan.kind === 'launch' && candidate.launch) {
    const isFolderChosen = operation.kind === 'retry' && Boolean(operation.cwd)
    const start = { ...agentStartOf(plan, candidate.launch, candidate), isFolderChosen }
    const owed = owedBy(plan, pane.state)
    const unmoved = pane.state.record.movedTo ? { record: { movedTo: undefined } } : {}
    const launching = {
      ...work,
      plan,
      owed,
      change: isFresh ? { ...change, outcome: LIVE } : unmoved,
    }
    const { putBack } = plan
    waitFor(pane, launching, { kind: 'preparing' }, { kind: 'prepare-agent', start, putBack })
  } else if (
    operation.kind === 'restore' &&
    candidate.program &&
    isAllowedToRunAgain(candidate.program.argv, operation.runAgain)
  ) {
    prepareProgram(pane, work, candidate.program)
  } else {
    const asShell = { ...work, change: { ...change, outcome: isFresh ? LIVE : FRESH } }
    waitFor(pane, asShell, { kind: 'preparing' }, { kind: 'prepare-shell', record: candidate })
  }
}
