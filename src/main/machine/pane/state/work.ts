// The stages that operations share: waiting for a job, emptying the pane, starting a process, and replying.

import { basename } from 'node:path'
import { messageOf } from '../../../../shared/protocol/messages'
import type { TimeLeft } from '../../launch/end-processes'
import type { ProcessStart } from '../../launch/process-starts'
import { hadEnded } from '../../plan/turn-facts'
import type { PaneRecord } from '../../store/records'
import type { Job } from './effects'
import { cutOffTurn, resumedWithout } from './ledger'
import { pauseQueue } from './queue'
import { activateRun, endRun, storeRun } from './runs'
import { forgetCommand } from './shell-news'
import { isInService, type Stage, type Work } from './state'
import type { Transition } from './transition'

/** Puts the operation in `stage` until the job's result arrives. */
export function waitFor(pane: Transition, work: Work, stage: Stage, effect: Job): void {
  const job = pane.state.jobsStarted + 1
  pane.set({ work: { ...work, stage, job }, jobsStarted: job })
  pane.emit({ ...effect, job })
}

export function finish(
  pane: Transition,
  { ticket, failure }: Pick<Work, 'ticket' | 'failure'>,
): void {
  pane.set({ work: null })
  if (ticket !== null) pane.emit({ kind: 'reply', ticket, failure })
}

function applyChange(pane: Transition, { change }: Work): void {
  if (change.record) pane.save(change.record)
  if (change.outcome) pane.set({ outcome: change.outcome })
}

/** Ends the operation, after starting a shell if the pane has no process. */
export function finishWithShell(
  pane: Transition,
  work: Work,
  record: PaneRecord = pane.state.record,
): void {
  if (!pane.state.child && isInService(pane.state)) {
    waitFor(pane, { ...work, plan: null }, { kind: 'preparing' }, { kind: 'prepare-shell', record })
    return
  }
  applyChange(pane, work)
  finish(pane, work)
}

/** Call only while the pane has a process. */
export function empty(
  pane: Transition,
  work: Work,
  next: ProcessStart | null,
  timeLeft?: TimeLeft,
): void {
  const { child, agent, record } = pane.state
  if (!child) throw new Error('There is no process to end.')
  pane.set({ child: { ...child, isBeingEnded: true } })
  // Before the agent is asked: one that is told to stop may report that as the end of its turn.
  if (agent && record.midTurn) pane.save({ cutOff: true })
  cutOffTurn(pane)
  const reporterPid = record.run?.reporter?.pid ?? null
  const thenSettle = isInService(pane.state)
  const job: Job = { kind: 'end-processes', child, agent, reporterPid, timeLeft, thenSettle }
  waitFor(pane, work, { kind: 'emptying', next }, job)
}

/** Call only while the pane has no process. The record is stored first. */
export function spawn(pane: Transition, work: Work, start: ProcessStart): void {
  // The last agent may have exited during this operation, and not have been judged yet.
  endRun(pane)
  const { record, outcome } = pane.state
  applyChange(pane, work)
  if (start.role === 'agent') storeRun(pane, start.run)
  if (start.role === 'program')
    pane.save({ program: start.program, lastProgram: basename(start.program?.argv[0] ?? '') })
  // Only these are undone, since the pane may be renamed or closed while its process starts.
  const fields = Object.keys(pane.state.record) as (keyof PaneRecord)[]
  const changed = fields.filter((field) => pane.state.record[field] !== record[field])
  const replaced = Object.fromEntries(changed.map((field) => [field, record[field]]))
  const stage: Stage = { kind: 'spawning', start, before: { record: replaced, outcome } }
  waitFor(pane, work, stage, { kind: 'spawn', start })
}

export function spawned(pane: Transition, work: Work, start: ProcessStart, pid: number): void {
  const { role, given } = start
  const shellTokenHash = role === 'agent' ? null : start.shellTokenHash
  const child = { pid, role, given, shellTokenHash, startedAt: pane.now.clock, isBeingEnded: false }
  pane.set({ child, promptStatus: null })
  forgetCommand(pane)
  if (start.role === 'agent' && work.owed) resumedWithout(pane, work.owed)
  if (work.owed?.missing.some(hadEnded)) pauseQueue(pane, 'missing-turns')
  if (work.operation.kind === 'start-fresh') pauseQueue(pane, 'other-conversation')
  if (start.role === 'agent') activateRun(pane, start.run, pid)
  if (start.role === 'program') pane.set({ programRunning: true, isAtPrompt: false })
  if (start.role === 'program' && pane.state.record.exitStatus !== undefined)
    pane.save({ exitStatus: undefined })
  if (start.role === 'shell') pane.set({ fallbackCwd: start.isFallbackFolder ? start.cwd : null })
  pane.emit({ kind: 'identify', pid })
  finish(pane, work)
}

/** Undoes what the failed stage had changed. */
function rollBack(pane: Transition, { stage, operation }: Work): void {
  const { child } = pane.state
  if (stage.kind === 'spawning') {
    if (Object.keys(stage.before.record).length > 0) pane.save(stage.before.record)
    pane.set({ outcome: stage.before.outcome })
  }
  if (stage.kind === 'emptying' && child) pane.set({ child: { ...child, isBeingEnded: false } })
  if (stage.kind === 'emptying' && operation.kind === 'sleep') pane.save({ asleep: false })
}

export function fail(pane: Transition, work: Work, error: unknown): void {
  rollBack(pane, work)
  const { operation, stage } = work
  const failed: Work = { ...work, change: {}, plannedFor: null, failure: { error } }
  const cause = messageOf(error)
  const block = (message: string): void =>
    pane.set({ outcome: { state: 'blocked', reason: 'exited', message } })

  if (work.failure) {
    // The shell that was to follow the first failure has failed too.
    finish(pane, work)
  } else if (stage.kind === 'checking' && operation.kind !== 'restore') {
    if (operation.kind === 'retry') pane.set({ held: { ...pane.state.held, refusal: cause } })
    finish(pane, failed)
  } else if (operation.kind === 'restore' || operation.kind === 'retry') {
    pane.emit({
      kind: 'log',
      message: `Pane ${pane.state.record.id} could not be started: ${cause}`,
    })
    block(`It could not be started: ${cause}`)
    // The pane itself says what went wrong, so the request is answered without an error.
    if (work.ticket !== null) pane.emit({ kind: 'reply', ticket: work.ticket, failure: null })
    finishWithShell(pane, { ...failed, ticket: null })
  } else if (operation.kind === 'start-fresh' || operation.kind === 'run-again') {
    finishWithShell(pane, failed)
  } else {
    if (operation.kind === 'judge-exit') block(`No shell could be started: ${cause}`)
    if (operation.kind === 'give-shell')
      pane.emit({ kind: 'log', message: `No shell for ${pane.state.record.id}: ${cause}` })
    finish(pane, failed)
  }
}
