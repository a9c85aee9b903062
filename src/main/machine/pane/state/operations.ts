// Runs a pane's operations one at a time: how each begins, and what follows each of its stages.

import { HostError } from '../../../../shared/protocol/messages'
import type { ProcessStart } from '../../launch/process-starts'
import type { JobResult } from './events'
import { judgeExit } from './exits'
import { pauseQueue } from './queue'
import {
  conversationOf,
  followPlan,
  outcomeOfLaunch,
  prepareProgram,
  startPlanning,
} from './resume'
import { endRun } from './runs'
import {
  asleep,
  isInService,
  KEPT,
  type PaneState,
  type Request,
  type Work,
  waitsFor,
} from './state'
import type { Transition } from './transition'
import { actionsOf } from './view'
import { empty, fail, finish, finishWithShell, spawn, spawned, waitFor } from './work'

export function stoppingError(): HostError {
  return new HostError('failed', 'The host is stopping. Start it again first.')
}

function refuse(pane: Transition, { ticket }: Request, error: HostError): void {
  finish(pane, { ticket, failure: { error } })
}

/** Answers an operation that a stop or a close has overtaken. A closed pane has nothing left to be done. */
function abandon(pane: Transition, request: Request): void {
  if (pane.state.life === 'stopping') refuse(pane, request, stoppingError())
  else finish(pane, { ticket: request.ticket, failure: null })
}

/** Asking twice must start no duplicate, so a pane that has its agent needs no retry. */
function needsRetry(state: PaneState): boolean {
  const { agent, outcome, record } = state
  const isStuck = outcome.state === 'blocked'
  // A retry after a mismatch may have been blocked, with the wrong session still on screen.
  if (agent) return outcome.state === 'mismatch' || (isStuck && Boolean(record.run?.expected))
  return Boolean(record.launch) || isStuck || outcome.state === 'pending' || !state.child
}

function catchUp(pane: Transition, work: Work): void {
  waitFor(pane, work, { kind: 'catching-up' }, { kind: 'catch-up' })
}

function afterIdleCheck(pane: Transition, work: Work, next: ProcessStart | null): void {
  const { program } = pane.state.record
  if (next) startProcess(pane, work, next)
  else if (work.operation.kind === 'sleep') beginSleep(pane, work)
  else if (work.operation.kind !== 'run-again') catchUp(pane, work)
  else if (program) prepareProgram(pane, work, program)
  else finish(pane, work)
}

/** Replacing the pane's shell must not take the user's work with it. */
function checkIdle(pane: Transition, work: Work, next: ProcessStart | null = null): void {
  const { child, agent, lastKeyAt } = pane.state
  // A shell that nobody has typed into runs only what its start-up files started.
  const isUntouched = child?.role === 'shell' && lastKeyAt < child.startedAt
  if (!child || agent || isUntouched) afterIdleCheck(pane, work, next)
  else waitFor(pane, work, { kind: 'checking', next }, { kind: 'check-idle', child })
}

/** The user wants the conversation of an agent that they seemed to have quit. */
function withdrawQuit(pane: Transition): void {
  if (pane.state.quitInDoubt === null) return
  pane.set({ quitInDoubt: null, outcome: KEPT })
}

function fallAsleep(pane: Transition, work: Work): void {
  const message = work.operation.kind === 'sleep' ? work.operation.message : undefined
  pane.set({ outcome: asleep(message ?? 'Asleep. Its conversation is kept.'), openShell: null })
  finishWithShell(pane, work)
}

function beginSleep(pane: Transition, work: Work): void {
  const { agent, child, record } = pane.state
  const { launch, run, session } = record
  if (!launch || (agent && run?.launch.id !== launch.id)) {
    refuse(pane, work, new HostError('invalid', 'That pane has no conversation to put to sleep.'))
  } else if (agent && run?.launch.unhooked && !session) {
    refuse(
      pane,
      work,
      new HostError('failed', `It could not be woken again. ${run.launch.unhooked}`),
    )
  } else if (agent && child && child.pid !== agent.pid && work.stage.kind !== 'checking') {
    // A resume needs the whole pane, so the agent's shell goes too.
    const besides = { pid: agent.pid, isBehind: Boolean(run?.behind) }
    waitFor(pane, work, { kind: 'checking', next: null }, { kind: 'check-idle', child, besides })
  } else {
    withdrawQuit(pane)
    const isForMove = work.operation.kind === 'sleep' && work.operation.message !== undefined
    if (!isForMove) pane.save({ asleep: true })
    // A prompt with no time of its own would wake the agent at once.
    if (!isForMove && pane.state.queue.some(({ notBefore }) => notBefore === null))
      pauseQueue(pane, 'user')
    if (agent && child) empty(pane, work, null)
    // It ended while its shell was being looked at.
    else if (agent) afterEmptying(pane, work, null)
    else fallAsleep(pane, work)
  }
}

function beginHold(pane: Transition, work: Work): void {
  const job = pane.state.jobsStarted + 1
  // The ticket is used up here: whoever holds the pane ends the operation.
  pane.set({ work: { ...work, ticket: null, job }, jobsStarted: job })
  if (work.ticket !== null) pane.emit({ kind: 'hold-begun', ticket: work.ticket, job })
}

function begin(pane: Transition, { operation, ticket }: Request): void {
  const { state } = pane
  const blank = { change: {}, plannedFor: null, plan: null, failure: null }
  const work: Work = { operation, ticket, stage: { kind: 'held' }, job: 0, ...blank }
  if (!isInService(state) && operation.kind !== 'empty' && operation.kind !== 'judge-exit') {
    abandon(pane, work)
    return
  }
  const startsAgent = operation.kind === 'retry' || operation.kind === 'start-fresh'
  if (startsAgent && state.record.transit?.side === 'left') {
    refuse(
      pane,
      work,
      new HostError('failed', `That pane has moved to ${state.record.transit.peer}.`),
    )
    return
  }
  // Until the other side has it, resuming a pane here calls its move off.
  if (startsAgent && !state.agent) pane.set({ leaving: null })
  switch (operation.kind) {
    case 'hold':
      beginHold(pane, work)
      break
    case 'first-start':
      if (operation.start && !state.child) spawn(pane, work, operation.start)
      else finishWithShell(pane, work)
      break
    case 'give-shell':
      finishWithShell(pane, work)
      break
    case 'restore':
      if (waitsFor(state) === 'turn') catchUp(pane, work)
      else finish(pane, work)
      break
    case 'retry':
      if (!needsRetry(state)) {
        finish(pane, work)
        break
      }
      withdrawQuit(pane)
      checkIdle(pane, work)
      break
    case 'start-fresh':
      if (state.agent) {
        const message = 'An agent is running in that pane. Quit it first.'
        refuse(pane, work, new HostError('invalid', message))
        break
      }
      withdrawQuit(pane)
      checkIdle(pane, work)
      break
    case 'run-again':
      if (actionsOf(state).includes('run-again')) checkIdle(pane, work)
      else refuse(pane, work, new HostError('invalid', 'That pane has nothing to run again.'))
      break
    case 'sleep':
      beginSleep(pane, work)
      break
    case 'judge-exit':
      // The operation that was under way at the exit may have started another process.
      if (state.child) finish(pane, work)
      else catchUp(pane, work)
      break
    case 'empty':
      if (state.child) empty(pane, work, null, operation.timeLeft)
      else finish(pane, work)
      break
  }
}

/** A plan is followed only while the record still holds the conversation that it was made for. */
function isOutOfDate(pane: Transition, { plannedFor }: Work): boolean {
  return plannedFor !== null && plannedFor !== conversationOf(pane.state.record)
}

function startProcess(pane: Transition, work: Work, start: ProcessStart): void {
  if (isOutOfDate(pane, work)) begin(pane, work)
  else if (pane.state.child) empty(pane, work, start)
  else spawn(pane, work, start)
}

function afterPreparing(pane: Transition, work: Work, start: ProcessStart): void {
  const { plan, change } = work
  // Only now is it known whether hooks could be attached.
  const launched = plan && start.role === 'agent' && outcomeOfLaunch(plan, start.run.launch)
  const outcome = change.outcome ?? (launched || undefined)
  // Again, since a slow plan gives the user time to start something in the shell.
  checkIdle(pane, { ...work, change: { ...change, outcome } }, start)
}

function afterEmptying(pane: Transition, work: Work, next: ProcessStart | null): void {
  pane.set({ child: null })
  endRun(pane)
  if (work.operation.kind === 'empty') finish(pane, work)
  else if (!next) fallAsleep(pane, work)
  else if (isInService(pane.state)) startProcess(pane, work, next)
  else abandon(pane, work)
}

function afterCatchingUp(pane: Transition, work: Work): void {
  if (work.operation.kind !== 'judge-exit') startPlanning(pane, work)
  else if (judgeExit(pane, work.operation)) finishWithShell(pane, work)
  else finish(pane, work)
}

export function jobEnded(pane: Transition, result: JobResult): void {
  const { work, child } = pane.state
  if (work?.job !== result.job) return
  const { stage } = work
  // A process that outlasted every signal may have gone just before that was reported.
  if (stage.kind === 'emptying' && (result.kind === 'job-done' || !child)) {
    // A close, a stop or a sleep still goes through, and then answers with the failure.
    const error = result.kind === 'job-done' && !stage.next && result.leftover
    afterEmptying(pane, error ? { ...work, failure: { error } } : work, stage.next)
  } else if (stage.kind === 'catching-up') {
    // Hooks that could not be read stay in the spool, and must not hold up the pane.
    afterCatchingUp(pane, work)
  } else if (result.kind === 'job-failed') {
    fail(pane, work, result.error)
  } else if (stage.kind === 'held') {
    finish(pane, work)
  } else if (stage.kind === 'checking') {
    afterIdleCheck(pane, work, stage.next)
  } else if (stage.kind === 'planning' && result.kind === 'planned') {
    if (isOutOfDate(pane, work)) begin(pane, work)
    else followPlan(pane, work, stage.candidate, result.plan)
  } else if (stage.kind === 'preparing' && result.kind === 'prepared') {
    afterPreparing(pane, work, result.start)
  } else if (stage.kind === 'spawning' && result.kind === 'spawned') {
    spawned(pane, work, stage.start, result.pid)
  }
}

/** For a stop or a close: a start may be stuck on a dead mount, and nothing waits for that. */
export function abandonStart(pane: Transition): void {
  const { work } = pane.state
  // A process that is on its way is waited for, or nothing would end it.
  if (!work || work.stage.kind === 'emptying' || work.stage.kind === 'spawning') return
  const isJudging = work.operation.kind === 'judge-exit' && work.stage.kind === 'catching-up'
  // A pane that was being put to sleep lacks only its shell, or else the stop ends its agent.
  if (work.operation.kind === 'sleep' && work.stage.kind === 'checking') pane.save({ asleep: true })
  if (work.operation.kind === 'sleep') finish(pane, work)
  else if (!isJudging) abandon(pane, work)
}

/** The user's own agent comes before a start that would replace its shell, and must not wait for that. */
export function giveWayToTypedAgent(pane: Transition): void {
  const { work, waiting, child } = pane.state
  const error = new HostError('failed', 'An agent was started in that pane meanwhile.')
  const replacesShell = ({ operation }: Request): boolean =>
    ['retry', 'start-fresh', 'run-again'].includes(operation.kind)
  if (!child || child.isBeingEnded) return
  for (const { ticket } of waiting.filter(replacesShell)) {
    if (ticket !== null) pane.emit({ kind: 'reply', ticket, failure: { error } })
  }
  pane.set({ waiting: waiting.filter((request) => !replacesShell(request)) })
  if (work && replacesShell(work)) refuse(pane, work, error)
}

/** Begins waiting operations until one has to wait for a job. */
export function beginWaiting(pane: Transition): void {
  while (!pane.state.work) {
    const [next, ...waiting] = pane.state.waiting
    if (!next) return
    pane.set({ waiting, life: pane.state.life === 'new' ? 'open' : pane.state.life })
    begin(pane, next)
  }
}
