// A pane as clients see it, derived from its record and what runs in it.

import { basename } from 'node:path'
import type {
  BlockedReason,
  Pane,
  PaneAction,
  PaneRestore,
  PaneStatus,
  Turn,
} from '../../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../../shared/protocol/state'
import { repositoryOfTask } from '../../../../shared/protocol/task-folders'
import { joinWords, lineInFolder } from '../../../agents/words'
import { SECRET_MASK } from '../../../base/secrets'
import { hadEnded, nameTurns } from '../../plan/turn-facts'
import { folderOf, titleOf } from '../../store/record-labels'
import type { PaneRecord } from '../../store/records'
import type { StoredTurn } from '../../store/turns'
import { afterFailedResume } from './failed-resume'
import { isAboutToSend } from './hold'
import { isCovered, isWaking, keysView } from './key-route'
import { missingOf } from './ledger'
import { questionView } from './question'
import { queueView } from './queue-view'
import { type PaneState, waitsFor } from './state'

/** Every change to a pane goes to every client, so its missing turns are sent in short. */
const MISSING_SHOWN = { turns: 50, characters: 500 }

const BLOCKED_ACTIONS: Record<BlockedReason, PaneAction[]> = {
  'session-missing': ['retry'],
  'cwd-missing': ['retry', 'choose-folder'],
  'agent-missing': ['retry'],
  'unknown-wrapper': ['retry', 'resume-anyway'],
  'not-resumable': [],
  'secret-missing': ['retry', 'resume-anyway'],
  'settings-invalid': ['retry'],
  'path-missing': ['retry', 'resume-anyway'],
  'in-use': ['retry'],
  exited: ['retry', 'choose-folder'],
  'host-unreachable': ['retry'],
  'host-too-old': ['retry'],
}

export function statusOf(pane: PaneState): PaneStatus {
  const { agent, record } = pane
  if (!agent) return record.launch ? 'asleep' : 'shell'
  // Not idle until it can take a prompt and has had those that are due, so that `idle` can be waited for.
  if (agent.status === 'starting') return 'working'
  // With no hook to say that it has started, only its screen can.
  const hasNoHooks = record.run?.launch.unhooked || agent.isFollowedByEvidence
  if (agent.status === 'idle' && hasNoHooks && agent.entry === 'loading') return 'working'
  return agent.status === 'idle' && isAboutToSend(pane) ? 'working' : agent.status
}

/** A turn that the queue follows with another is not yet the end of the work, and one with no outcome may have failed. */
function attentionOf(pane: PaneState): Pane['attention'] {
  const { attention = null } = pane.record
  return attention?.kind === 'finished' && (isAboutToSend(pane) || awaitsOutcome(pane))
    ? null
    : attention
}

function lastJudgedTurn({ turns }: PaneState): StoredTurn | undefined {
  return turns.findLast(({ endedAt, outcome }) => endedAt !== null && outcome !== null)
}

function lastTurnOf(pane: PaneState): Pane['lastTurn'] {
  const { record, agent } = pane
  const last = lastJudgedTurn(pane)
  if (!last || last.sessionId !== record.session?.id) return null
  const { prompt: _prompt, ...turn } = turnView(last)
  return agent && last.number < agent.firstTurn ? { ...turn, isOfEarlierRun: true } : turn
}

function awaitsOutcome({ turns, agent }: PaneState): boolean {
  const last = turns.at(-1)
  return Boolean(agent && last?.endedAt && !last.outcome && last.number >= agent.firstTurn)
}

function isUnderWay(pane: PaneState): boolean {
  const { outcome, work, waiting } = pane
  const isStuck = outcome.state === 'blocked' || outcome.state === 'mismatch'
  const isResting = isStuck || (outcome.state === 'pending' && waitsFor(pane) !== 'turn')
  return isResting && (work !== null || waiting.length > 0)
}

function offeredProgram({ record, programRunning }: PaneState): string[] | null {
  return programRunning || record.launch ? null : (record.program?.argv ?? null)
}

/** The pane has no process, and no operation or restore is about to give it one. */
function isStranded(pane: PaneState): boolean {
  const { child, work, waiting, life, outcome } = pane
  return life === 'open' && !child && !work && waiting.length === 0 && outcome.state !== 'pending'
}

/** Missing turns are on offer only while there is an agent to take them. */
function offeredTurns(pane: PaneState): StoredTurn[] {
  return pane.agent && pane.outcome.state !== 'mismatch' ? missingOf(pane) : []
}

export function turnView(turn: StoredTurn): Turn {
  const { number, prompt, outcome, startedAt, endedAt, sessionId, debt, wasLost, failure } = turn
  return {
    turn: number,
    prompt,
    outcome: outcome ?? 'interrupted',
    at: endedAt ?? startedAt,
    sessionId,
    ...((debt === 'missing' || wasLost) && { missing: true }),
    ...(failure && { failure }),
  }
}

function missingView(pane: PaneState): PaneRestore['missing'] {
  return offeredTurns(pane)
    .slice(0, MISSING_SHOWN.turns)
    .map((turn) => ({
      ...turnView(turn),
      prompt: turn.prompt?.slice(0, MISSING_SHOWN.characters) ?? null,
      canResend: turn.isPromptWhole,
    }))
}

function missingRemark({ agent }: PaneState, missing: StoredTurn[]): string {
  const name = agent?.descriptor.name
  const named = nameTurns(missing)
  if (missing.every(({ isOrphan }) => isOrphan))
    return `This is a new conversation. The last one was lost with ${named}.`
  if (!missing.some(hadEnded))
    return `${name} was cut off in the middle of a turn, and had not saved its prompt: ${named}.`
  return `${name}'s store has lost ${named}, and could not be mended.`
}

function doubtsOf({ record: { doubt, session } }: PaneState): string[] {
  return doubt?.sessionId === (session?.id ?? null) ? [doubt.message] : []
}

/** An agent that the user has typed runs in front of the conversation that the pane keeps. */
function hasOtherAgent({ agent, record }: PaneState): boolean {
  return agent !== null && record.launch?.id !== record.run?.launch.id
}

function usualActions(pane: PaneState): PaneAction[] {
  const { outcome, record, agent, readiness } = pane
  const copy: PaneAction[] = readiness.argv ? ['copy-command'] : []
  if (hasOtherAgent(pane)) return copy
  if (outcome.state === 'mismatch') return ['retry', 'keep-session', ...copy]
  if (outcome.state === 'pending')
    return waitsFor(pane) === 'turn' ? [] : ['resume', ...copy, 'start-fresh']

  const program = offeredProgram(pane)
  const canRun = program !== null && !program.some((word) => word.includes(SECRET_MASK))
  const runAgain: PaneAction[] = canRun ? ['run-again'] : []
  if (outcome.state === 'blocked') {
    if (record.movedTo && outcome.reason === 'in-use') return ['resume-anyway', 'start-fresh']
    if (record.launch) return [...BLOCKED_ACTIONS[outcome.reason], ...copy, 'start-fresh']
    const retry = record.untracked ? [] : BLOCKED_ACTIONS[outcome.reason]
    return [...retry, ...runAgain, 'dismiss']
  }
  const missing = offeredTurns(pane)
  if (missing.some(({ isPromptWhole }) => isPromptWhole)) return ['resend', 'dismiss']
  if (missing.length > 0) return ['dismiss']
  if (record.cutOff && agent) return ['continue', 'dismiss']
  const hasRemark =
    outcome.state !== 'live' &&
    (outcome.warnings.length > 0 || (outcome.state === 'fresh' && outcome.message))
  return program || hasRemark || doubtsOf(pane).length > 0 ? [...runAgain, 'dismiss'] : []
}

function repositoryOnOffer({ outcome, record, agent }: PaneState): string | undefined {
  const isFolderGone = !agent && outcome.state === 'blocked' && outcome.reason === 'cwd-missing'
  return (isFolderGone && repositoryOfTask(folderOf(record))) || undefined
}

export function actionsOf(pane: PaneState): PaneAction[] {
  const hasShell = isCovered(pane) && !isWaking(pane)
  const actions: PaneAction[] = [
    ...(repositoryOnOffer(pane) ? ['use-repository' as const] : []),
    ...usualActions(pane),
    ...(hasShell ? ['open-shell' as const] : []),
  ]
  return isStranded(pane) && !actions.includes('retry') ? ['retry', ...actions] : actions
}

/** The agent is up, though nothing has yet shown which conversation it has. */
function hasResumed({ agent, record }: PaneState): boolean {
  return agent !== null && agent.status !== 'starting' && !record.run?.launch.unhooked
}

function unconfirmedRemark({ agent }: PaneState): string {
  return agent?.descriptor.confirmsBy === 'prompt'
    ? 'Resumed; confirms on your next message.'
    : `${agent?.descriptor.name} is running, and has not yet shown which conversation it has.`
}

function remarkOf(pane: PaneState): string | null {
  const { outcome, record, agent, work } = pane
  // A slow store can keep a retry here for many seconds.
  const isRetrying =
    work?.operation.kind === 'retry' && (work.stage.kind === 'planning' || work.plan)
  if (isRetrying && !work.failure && record.launch) return 'Looking up its conversation…'
  if (hasOtherAgent(pane))
    return 'The earlier conversation is kept until this agent has one of its own.'
  const isTrouble = ['blocked', 'mismatch', 'pending'].includes(outcome.state)
  const missing = offeredTurns(pane)
  if (missing.length > 0 && !isTrouble) return missingRemark(pane, missing)
  const asked = record.cutOff && agent?.status !== 'waiting' && record.asked
  if (asked && agent && !isTrouble)
    return `${agent.descriptor.name} was cut off while asking: ${asked}`
  if (record.cutOff && agent && !isTrouble) {
    return `${agent.descriptor.name} was cut off in the middle of a turn.`
  }
  const lacked = waitsFor(pane) === 'user' ? missingOf(pane) : []
  if (outcome.state === 'pending' && lacked.length > 0)
    return `${outcome.message} It still lacks ${nameTurns(lacked)}.`
  if (asked && outcome.state === 'pending') return `${outcome.message} It was asking: ${asked}`
  if (outcome.state === 'launched' && hasResumed(pane)) return unconfirmedRemark(pane)
  if (outcome.state !== 'live' && outcome.message) return outcome.message
  const program = offeredProgram(pane)
  if (program) return `This pane was running ${joinWords(program)}.`
  return isStranded(pane) ? 'Nothing is running in this pane.' : null
}

function confirmsOnPrompt({ outcome, agent, record }: PaneState): boolean {
  const hasHooks = !record.run?.launch.unhooked
  return outcome.state === 'launched' && agent?.descriptor.confirmsBy === 'prompt' && hasHooks
}

function restoreStateOf(pane: PaneState): PaneRestore['state'] {
  const { outcome, agent } = pane
  // Bad news does not wait for a proof that only the next prompt can bring.
  const isOpen =
    outcome.state === 'confirmed' || (confirmsOnPrompt(pane) && agent?.status !== 'starting')
  const lacksTurns = missingOf(pane).some((turn) => hadEnded(turn) && !turn.isOrphan)
  return isOpen && lacksTurns ? 'partial' : outcome.state
}

/** A later conversation in the pane, as after `/clear`, has taken up no other's work. */
export function handedFromOf({ record, turns }: PaneState): PaneRecord['handedFrom'] {
  const [first] = turns
  return !first || (first.number === 1 && first.sessionId === record.session?.id)
    ? record.handedFrom
    : undefined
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
    attention: attentionOf(pane),
    question: questionView(pane),
    queue: queueView(pane),
    lastTurn: lastTurnOf(pane),
    turnsEnded: lastJudgedTurn(pane)?.number ?? 0,
    ...(awaitsOutcome(pane) && { awaitsOutcome: true }),
    restore: {
      state: restoreStateOf(pane),
      reason: outcome.state === 'blocked' ? outcome.reason : null,
      message: remarkOf(pane),
      warnings: [...doubtsOf(pane), ...('warnings' in outcome ? outcome.warnings : [])],
      cutOff: record.cutOff,
      missing: missingView(pane),
      command: readiness.argv && commandOf(pane, readiness.argv),
      actions: actionsOf(pane),
      ...(repositoryOnOffer(pane) && { repository: repositoryOnOffer(pane) }),
      ...(confirmsOnPrompt(pane) && { confirmsOnPrompt: true }),
      ...(isUnderWay(pane) && { isUnderWay: true }),
    },
    readiness: afterFailedResume(readiness, pane),
    permissionBypass: agent?.descriptor.bypassFlag(agent.invocation.args) ?? null,
    unprotected: (agent && record.run?.launch.unhooked) || (untracked ?? null),
    runAgain: offeredProgram(pane),
    keys: keysView(pane),
    exitStatus: record.exitStatus ?? null,
    ...(!running &&
      !record.launch &&
      !record.untracked &&
      record.lastProgram && { lastProgram: record.lastProgram }),
    ...(handedFromOf(pane) && { handedFrom: record.handedFrom }),
  }
}

function commandOf({ record, usualShell }: PaneState, argv: string[]): string {
  const variables = Object.entries(record.launch?.env ?? {}).filter(
    (pair): pair is [string, string] => pair[0] !== 'PATH' && pair[1] !== null,
  )
  return lineInFolder({ cwd: folderOf(record), variables, argv }, record.shell ?? usualShell)
}
