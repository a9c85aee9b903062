// A remote pane as clients see it: what its host last said, and what the link adds. Pure.

import type { BlockedReason, Pane, PaneAction, PaneRestore } from '../../shared/protocol/pane'
import type { LinkState } from '../../shared/protocol/remote'
import { findAgent } from '../agents/lookup'

export interface CopyCircumstances {
  host: string
  link: LinkState
  /** Why the link is down. Null while the first try is under way. */
  linkProblem: string | null
  /** Why the remote cannot be sent this pane's agent, by the present link's handshake. */
  tooOld: string | null
  /** Set while the remote lacks the pane: it is being put back, waits for the user, or was refused. */
  lost: 'resuming' | 'waiting' | { refused: string } | null
  /** Its process ran on through this machine's restart. */
  survived: boolean
  setupWarnings: string[]
}

function withRestore(pane: Pane, restore: Partial<PaneRestore>): Pane {
  return {
    ...pane,
    restore: { ...pane.restore, reason: null, warnings: [], missing: [], actions: [], ...restore },
  }
}

function blocked(pane: Pane, reason: BlockedReason, message: string, actions: PaneAction[]): Pane {
  return {
    ...withRestore(pane, { state: 'blocked', reason, message, actions }),
    readiness: { ...pane.readiness, ready: false, reason, message },
  }
}

/** A 0.1.0 host does not send `confirmsOnPrompt`, but the agent's descriptor tells as much. */
function withConfirmation(pane: Pane): Pane {
  const { restore, agent, unprotected } = pane
  const waitsForPrompt = findAgent(agent ?? '')?.confirmsBy === 'prompt' && !unprotected
  if (restore.state !== 'launched' || !waitsForPrompt) return pane
  return { ...pane, restore: { ...restore, confirmsOnPrompt: true } }
}

export function viewOfCopy(sent: Pane, now: CopyCircumstances): Pane {
  const last = withConfirmation(sent)
  const { host, link, lost } = now
  const isUp = link === 'connected' || link === 'updating'
  const warnings = [...last.readiness.warnings, ...(last.agent ? now.setupWarnings : [])]
  const pane: Pane = { ...last, host, offline: !isUp, readiness: { ...last.readiness, warnings } }
  if (!isUp && link !== 'stalled') {
    if (now.linkProblem === null)
      return withRestore(pane, { state: 'pending', message: `Connecting to ${host}…` })
    return blocked(pane, 'host-unreachable', `${host} is out of reach. ${now.linkProblem}`, [
      'retry',
    ])
  }

  const resting: Pane = lost
    ? { ...pane, pid: null, status: pane.agent ? 'asleep' : 'shell' }
    : pane
  if (now.tooOld) return blocked(resting, 'host-too-old', now.tooOld, ['update-host', 'retry'])
  if (lost === 'resuming')
    return withRestore(resting, { state: 'pending', message: 'Waiting to start…' })
  if (lost === 'waiting') {
    const message = `${host} has lost this pane's record; the copy here can bring it back.`
    return withRestore(resting, { state: 'pending', message, actions: ['resume'] })
  }
  if (lost) return blocked(resting, 'exited', lost.refused, ['retry'])
  const isSettled = pane.restore.state === 'confirmed' || pane.restore.state === 'fresh'
  return now.survived && isSettled ? { ...pane, restore: { ...pane.restore, state: 'live' } } : pane
}
