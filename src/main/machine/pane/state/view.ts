// A pane as clients see it, derived from its record and what runs in it.

import { basename } from 'node:path'
import type { BlockedReason, Pane, PaneAction, PaneStatus } from '../../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../../shared/protocol/state'
import { joinWords } from '../../../agents/words'
import { SECRET_MASK } from '../../../base/secrets'
import { folderOf, titleOf } from '../../store/record-labels'
import { type PaneState, waitsFor } from './state'

const BLOCKED_ACTIONS: Record<BlockedReason, PaneAction[]> = {
  'session-missing': ['retry'],
  'cwd-missing': ['retry', 'choose-folder'],
  'agent-missing': ['retry'],
  'unknown-wrapper': ['retry', 'resume-anyway'],
  'not-resumable': [],
  'secret-missing': ['retry', 'resume-anyway'],
  'settings-invalid': ['retry'],
  'in-use': ['retry'],
  exited: ['retry', 'choose-folder'],
  'host-unreachable': ['retry'],
  'host-too-old': ['retry'],
}

export function statusOf({ agent, record }: PaneState): PaneStatus {
  // Not idle until it can take a prompt, so that waiting for `idle` and then typing is safe.
  if (agent) return agent.status === 'starting' ? 'working' : agent.status
  return record.launch ? 'asleep' : 'shell'
}

function offeredProgram({ record, programRunning }: PaneState): string[] | null {
  return programRunning || record.launch ? null : (record.program?.argv ?? null)
}

/** The pane has no process, and no operation or restore is about to give it one. */
function isStranded(pane: PaneState): boolean {
  const { child, work, waiting, life, outcome } = pane
  return life === 'open' && !child && !work && waiting.length === 0 && outcome.state !== 'pending'
}

function usualActions(pane: PaneState): PaneAction[] {
  const { outcome, record, agent, readiness } = pane
  const copy: PaneAction[] = readiness.argv ? ['copy-command'] : []
  if (outcome.state === 'mismatch') return ['retry', 'keep-session', ...copy]
  if (outcome.state === 'pending')
    return waitsFor(pane) === 'turn' ? [] : ['resume', ...copy, 'start-fresh']

  const program = offeredProgram(pane)
  const canRun = program !== null && !program.some((word) => word.includes(SECRET_MASK))
  const runAgain: PaneAction[] = canRun ? ['run-again'] : []
  if (outcome.state === 'blocked') {
    if (record.launch) return [...BLOCKED_ACTIONS[outcome.reason], ...copy, 'start-fresh']
    const retry = record.untracked ? [] : BLOCKED_ACTIONS[outcome.reason]
    return [...retry, ...runAgain, 'dismiss']
  }
  if (record.cutOff && agent) return ['continue', 'dismiss']
  const hasRemark =
    outcome.state !== 'live' &&
    (outcome.warnings.length > 0 || (outcome.state === 'fresh' && outcome.message))
  return program || hasRemark ? [...runAgain, 'dismiss'] : []
}

export function actionsOf(pane: PaneState): PaneAction[] {
  const actions = usualActions(pane)
  return isStranded(pane) && !actions.includes('retry') ? ['retry', ...actions] : actions
}

function remarkOf(pane: PaneState): string | null {
  const { outcome, record, agent, work } = pane
  // A slow store can keep a retry here for many seconds.
  const isRetrying =
    work?.operation.kind === 'retry' && (work.stage.kind === 'planning' || work.plan)
  if (isRetrying && !work.failure && record.launch) return 'Looking up its conversation…'
  const isTrouble = ['blocked', 'mismatch', 'pending'].includes(outcome.state)
  if (record.cutOff && agent && !isTrouble) {
    return `${agent.descriptor.name} was cut off in the middle of a turn.`
  }
  if (outcome.state !== 'live' && outcome.message) return outcome.message
  const program = offeredProgram(pane)
  if (program) return `This pane was running ${joinWords(program)}.`
  return isStranded(pane) ? 'Nothing is running in this pane.' : null
}

function confirmsOnPrompt({ outcome, agent, record }: PaneState): boolean {
  const hasHooks = !record.run?.launch.unhooked
  return outcome.state === 'launched' && agent?.descriptor.confirmsBy === 'prompt' && hasHooks
}

export function viewOf(pane: PaneState): Pane {
  const { record, outcome, agent, readiness } = pane
  const running = pane.programRunning && !record.launch && !record.untracked && record.program
  const [program = '', ...args] = running ? running.argv : []
  const untracked = pane.untrackedRunning ? record.untracked?.fix : null
  return {
    id: record.id,
    host: LOCAL_HOST,
    offline: false,
    name: record.name,
    title: record.name ?? (running ? [basename(program), ...args].join(' ') : titleOf(record)),
    cwd: folderOf(record),
    pid: pane.child?.pid ?? null,
    agent: record.launch?.agent ?? null,
    sessionId: record.session?.id ?? null,
    status: statusOf(pane),
    since: pane.statusSince,
    attention: pane.attention,
    restore: {
      state: outcome.state,
      reason: outcome.state === 'blocked' ? outcome.reason : null,
      message: remarkOf(pane),
      warnings: 'warnings' in outcome ? outcome.warnings : [],
      cutOff: record.cutOff,
      command: readiness.argv && `cd ${joinWords([folderOf(record)])} && ${commandOf(pane)}`,
      actions: actionsOf(pane),
      ...(confirmsOnPrompt(pane) && { confirmsOnPrompt: true }),
    },
    readiness,
    permissionBypass: agent?.descriptor.bypassFlag(agent.invocation.args) ?? null,
    unprotected: (agent && record.run?.launch.unhooked) || (untracked ?? null),
    runAgain: offeredProgram(pane),
  }
}

function commandOf({ record, readiness }: PaneState): string {
  const variables = Object.entries(record.launch?.env ?? {}).flatMap(([name, value]) =>
    name === 'PATH' || value === null ? [] : `${name}=${value}`,
  )
  return joinWords([
    ...(variables.length > 0 ? ['env', ...variables] : []),
    ...(readiness.argv ?? []),
  ])
}
