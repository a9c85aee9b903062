// Which of the panes' needs are worth a notification, and its words.
import { type Need, type NeedKind, needOf, type PaneInNeed } from '../../../shared/protocol/needs'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { agentName } from '../../agents/lookup'

const HEADLINES: Record<NeedKind, (agent: string) => string> = {
  question: (agent) => `${agent} needs you`,
  'not-restored': (agent) => `${agent} is not restored`,
  'turns-missing': (agent) => `${agent} came back with turns missing`,
  failed: (agent) => `${agent} has failed`,
  limited: (agent) => `${agent} has hit a rate limit`,
  'cut-off': (agent) => `${agent} was cut off`,
  held: (agent) => `A prompt for ${agent} waits for you`,
  finished: (agent) => `${agent} has finished`,
  command: () => 'A command has ended',
  bell: () => 'A program has rung the bell',
}

export function describeNeed({ agent, host, attention }: Pane, { kind }: Need): string {
  const hasFailed = kind === 'command' && attention?.exitStatus
  const what = hasFailed ? 'A command has failed' : HEADLINES[kind](agentName(agent ?? 'A pane'))
  return host === LOCAL_HOST ? what : `${what} on ${host}`
}

/** Whether a notification of the need still has something to tell. */
export function isStillUnread(pane: Pane | undefined, need: Need): boolean {
  if (!pane || needOf(pane)?.kind !== need.kind) return false
  return need.at === null || pane.attention !== null
}

interface Known {
  /** The time of the last unread mark, which is kept after the mark has gone. */
  markedAt: number | undefined
  kind: NeedKind | undefined
  isSettled: boolean
}

/** Marks and failed restores outlast a restart, so only what happens under its eyes is news. */
export class News {
  private known = new Map<PaneId, Known>()

  /** The needs that have arisen since the last call. What a pane needs when first seen is old. */
  take(panes: Pane[]): PaneInNeed[] {
    const before = this.known
    this.known = new Map()
    return panes.flatMap((pane) => {
      const { attention, offline, restore } = pane
      const [was, need] = [before.get(pane.id), needOf(pane)]
      const markedAt = attention?.at ?? was?.markedAt
      const isSettled = !offline && restore.state !== 'pending' && restore.state !== 'launched'
      this.known.set(pane.id, { markedAt, kind: need?.kind, isSettled })
      if (!was || !need || offline) return []
      // The restore's banner tells of trouble that a restore ends in.
      const isNewTrouble = need.at === null && was.kind === undefined && was.isSettled
      return markedAt !== was.markedAt || isNewTrouble ? [{ pane, need }] : []
    })
  }
}
