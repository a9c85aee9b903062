// What a pane makes of its agent's reports: the session on screen, and the status of the turn.

import { isDeepStrictEqual } from 'node:util'
import type { AgentStatus } from '../../../agents/descriptor'
import { setAttention } from './attention'
import type { AgentReport } from './events'
import { applyAgentEvent, type IdentityChange } from './identity'
import {
  attentionAfter,
  keepOnScreen,
  missingOf,
  sessionNamed,
  turnReported,
  turnStatusSeen,
} from './ledger'
import { isPutOff, mayStillAsk, questionReported } from './question'
import { pauseQueue, promptReported } from './queue'
import { KEPT, LIVE } from './state'
import type { Transition } from './transition'

/** A hook takes milliseconds, but a first prompt may wait for the agent's tools to start. */
const SILENCE_MS = 15_000
/** An agent that has drawn something, gone quiet this long, and sent no hook is showing a question. */
const QUIET_START_MS = 5000
/** The same for an agent that asks none, in case its hooks have failed. */
const DEAF_START_MS = 45_000

export function setStatus(pane: Transition, status: AgentStatus): void {
  if (isPutOff(pane, status)) return
  const wasOpen = pane.state.turns.at(-1)?.endedAt === null
  turnStatusSeen(pane, status)
  const { agent, record, turns } = pane.state
  // The user has gone on with this conversation.
  if (agent && status === 'working' && record.doubt) pane.save({ doubt: undefined }, 'written')
  if (agent?.isOnlyQuiet) pane.setAgent({ isOnlyQuiet: false })
  if (agent && agent.status !== status) {
    const hasFinished = status === 'idle' && record.midTurn && agent.status !== 'starting'
    const ended = hasFinished ? attentionAfter(wasOpen ? turns.at(-1) : undefined) : null
    const kind = status === 'waiting' ? 'waiting' : ended
    pane.setAgent({ status, obstacle: null })
    // An agent that is only loading has done nothing that replaces what is unread.
    const isNews =
      kind || agent.status === 'waiting' || hasFinished || turns.at(-1)?.endedAt === null
    if (isNews) setAttention(pane, kind && { kind })
    // Such an agent names its session as it starts, so a whole turn without that leaves no doubt.
    const isUnnamed = agent.descriptor.confirmsBy === 'hook' && !record.run?.session
    if (isUnnamed && agent.status === 'working' && status === 'idle') checkSilence(pane, 0)
  }
  const midTurn = status !== 'idle' && Boolean(record.run?.session?.hadTurn)
  if (midTurn !== record.midTurn) pane.save({ midTurn }, 'written')
}

export function titleSet(pane: Transition, title: string): void {
  const { agent } = pane.state
  pane.set({ terminalTitle: title })
  const status = agent?.descriptor.statusInTitle?.(title)
  // A title can say "ready" while the agent is still loading.
  if (status && agent?.status !== 'starting') setStatus(pane, status)
}

function saveIdentity(pane: Transition, { record, proof }: IdentityChange, reason: string): void {
  const old = pane.state.record
  pane.flush()
  if (isDeepStrictEqual(record, old)) return
  // After a mismatch the user may work on in a conversation that the record does not hold.
  const isMismatch = proof === 'mismatch'
  const [now, before] = isMismatch ? [record.run, old.run] : [record, old]
  if (now?.session && now.launch && now.session.id !== before?.session?.id) {
    pane.noteSession(now.launch.agent, now.session, isMismatch ? 'mismatch' : reason)
  }
  pane.save(record)
}

function setUnhooked(pane: Transition, unhooked: string | null): void {
  const { run, launch } = pane.state.record
  if (!run) return
  const changed = { ...run.launch, unhooked }
  pane.setAgent({ isSilent: unhooked !== null })
  pane.save({
    run: { ...run, launch: changed },
    launch: launch?.id === changed.id ? changed : launch,
  })
}

function applySession(pane: Transition, { event, isSuccessor, hook }: AgentReport): void {
  const { record, agent, outcome } = pane.state
  if (!record.run) return
  const continuesExpected = isSuccessor && Boolean(event.claim) && record.run.expected !== null
  const expected = continuesExpected ? event.session.id : record.run.expected
  const run = { ...record.run, expected, reporter: hook ? hook.reporter : record.run.reporter }
  // A successor holds the earlier turns, so its loss must be reported before it has any of its own.
  const hadTurn = event.hadTurn || continuesExpected
  const change = applyAgentEvent({ ...record, run }, { ...event, hadTurn })
  if (agent && change.proof === 'confirmed') {
    const warnings = 'warnings' in outcome ? outcome.warnings : []
    pane.set({ outcome: { state: 'confirmed', message: null, warnings } })
  } else if (agent && change.proof === 'mismatch') {
    const message =
      `${agent.descriptor.name} opened session ${change.record.run?.session?.id} instead of ` +
      `${expected}. The pane keeps the expected one until you choose.`
    pane.set({ outcome: { state: 'mismatch', message } })
  } else if (agent && change.record.launch?.id !== record.launch?.id) {
    pane.set({ outcome: LIVE })
  }
  // Nothing was checked of a session that the user resumes by hand, and a partial conversation that
  // is left must not then pass for a confirmed one.
  const isLeft = change.proof === null && change.record.session?.id !== record.session?.id
  const isUnchecked = event.claim === 'resume' && outcome.state === 'confirmed'
  const wasPartial = missingOf(pane.state).some(({ isOrphan }) => !isOrphan)
  if (agent && isLeft && (isUnchecked || wasPartial)) pane.set({ outcome: LIVE })
  if (isLeft && record.session?.hadTurn && event.claim !== 'compression')
    pauseQueue(pane, 'other-conversation')
  saveIdentity(pane, change, event.claim ?? 'first-turn')
}

export function agentReported(pane: Transition, report: AgentReport): void {
  const { event, hook, tokenHash, isEvidence = false } = report
  const { agent, record } = pane.state
  if (record.run?.tokenHash !== tokenHash) return
  const lacksHooks = isEvidence ? record.run.launch.unhooked : hook && agent?.isSilent
  if (lacksHooks) setUnhooked(pane, null)
  if (hook || isEvidence) pane.setAgent({ isFollowedByEvidence: isEvidence })
  sessionNamed(pane, event)
  applySession(pane, report)
  const isOnScreen = event.session.id === pane.state.record.run?.session?.id
  if (event.claim) keepOnScreen(pane, 'claim')
  if (!hook && !isEvidence) return
  if (isOnScreen) turnReported(pane, event)
  questionReported(pane, event)
  if (isOnScreen && event.startsTurn) promptReported(pane, event)
  if (agent) {
    pane.setAgent({
      typing: { ...agent.typing, promptedAt: null },
      ownProcesses: agent.ownProcesses ?? hook?.ownProcesses ?? null,
      hasBackgroundWork: event.hasBackgroundWork ?? agent.hasBackgroundWork,
      endReason: isOnScreen ? (event.endReason ?? null) : agent.endReason,
      reportedAt: event.status ? pane.now.date : agent.reportedAt,
    })
  }
  // An agent that is being killed may call that the end of its turn.
  if (event.status && event.endReason === undefined && !mayStillAsk(pane.state, event))
    setStatus(pane, event.status)
}

/** After a mismatch, makes the conversation on screen the pane's own. */
export function keepSession(pane: Transition): void {
  const { record, agent } = pane.state
  const { run } = record
  if (!run?.expected || !run.session) return
  const released = { ...record, run: { ...run, expected: null } }
  saveIdentity(pane, applyAgentEvent(released, { session: run.session, claim: 'kept' }), 'kept')
  pauseQueue(pane, 'other-conversation')
  pane.set({ outcome: agent ? LIVE : KEPT })
}

/** Notices hooks that have stopped, as after an update: a prompt was typed, and no hook followed. */
export function checkSilence(pane: Transition, limitMs = SILENCE_MS): void {
  const { agent, record } = pane.state
  const promptedAt = agent?.typing.promptedAt ?? Number.POSITIVE_INFINITY
  if (!agent || !record.run || record.run.launch.unhooked) return
  if (pane.now.clock - promptedAt < limitMs) return
  const { name, reportsByCommand } = agent.descriptor
  // An agent that reports by command need say its id only once.
  if (reportsByCommand && record.run.session) return
  const fix = reportsByCommand
    ? 'Have it run "reprise track".'
    : 'Run "reprise doctor", and start it again.'
  setUnhooked(
    pane,
    `${name} has not reported your last message to Reprise, so this conversation may not come ` +
      `back after a reboot. ${fix}`,
  )
}

export function checkQuietStart(pane: Transition, lastOutputAt: number): void {
  const { agent, record } = pane.state
  const isDeaf = agent?.descriptor.isDeafUntilHook && !record.run?.launch.unhooked
  const quietMs = isDeaf ? DEAF_START_MS : QUIET_START_MS
  const hasDrawn = agent?.status === 'starting' && lastOutputAt > agent.startedAt
  if (hasDrawn && pane.now.clock - lastOutputAt > quietMs)
    pane.setAgent({ status: 'idle', isOnlyQuiet: true })
}
