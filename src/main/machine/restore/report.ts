// The report of the latest restore, which follows each of its panes until that has an outcome.
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import {
  LOCAL_HOST,
  type ReportedPane,
  type RestoreCause,
  type RestoreReport,
} from '../../../shared/protocol/state'
import type { StateFeed } from '../host/state-feed'

function reported({ id, host, title, cwd, agent, sessionId, restore }: Pane): ReportedPane {
  return { id, host, title, cwd, agent, sessionId, restore }
}

function isSettled({ restore }: ReportedPane): boolean {
  return (
    ['confirmed', 'partial', 'fresh', 'live'].includes(restore.state) &&
    restore.actions.length === 0
  )
}

/** Its machine has not yet said how the restore went. */
function isUnheard({ restore }: ReportedPane): boolean {
  const isQueued = restore.state === 'pending' && restore.actions.length === 0
  return isQueued || restore.reason === 'host-unreachable'
}

export function changeReport(feed: StateFeed, patch: Partial<RestoreReport>): void {
  const { report } = feed.state
  if (report) feed.set('report', { ...report, ...patch })
}

export function startReport(
  feed: StateFeed,
  cause: RestoreCause,
  asking: RestoreReport['asking'],
  lost: string | null = null,
): void {
  const panes = Object.values(feed.state.panes).map(reported)
  if (panes.length === 0 && !lost) return
  const report = { cause, host: LOCAL_HOST, at: Date.now(), asking, dismissed: false, panes }
  feed.set('report', lost ? { ...report, lost } : report)
}

/** A remote has restored its panes. Unsettled panes stay in the report, unless it was dismissed. */
export function reportElsewhere(
  feed: StateFeed,
  host: string,
  cause: RestoreCause,
  paneIds: PaneId[],
): void {
  const { report, panes } = feed.state
  const unsettled = report?.panes.filter((entry) => !isSettled(entry)) ?? []
  // This host's own restore was waiting for that remote, and already follows its panes.
  const isFollowed = paneIds.every((id) => unsettled.some((entry) => entry.id === id))
  if (isFollowed && (paneIds.length === 0 || !report?.dismissed)) return
  const carried = report?.dismissed && !report.asking ? [] : unsettled
  const entries = [
    ...carried.filter(({ id }) => !paneIds.includes(id)),
    ...paneIds.flatMap((id) => panes[id] ?? []).map(reported),
  ]
  const asking = report?.asking ?? null
  const lost = report?.lost && !report.dismissed ? { lost: report.lost } : {}
  feed.set('report', {
    cause,
    host,
    at: Date.now(),
    asking,
    dismissed: false,
    panes: entries,
    ...lost,
  })
}

/** The report's entries as their panes are now. A settled entry stays as it was. */
export function currentEntries({ state: { report, panes } }: StateFeed): ReportedPane[] {
  return (report?.panes ?? []).flatMap((entry) => {
    const pane = panes[entry.id]
    if (!pane) return []
    // A lost link does not undo what a remote has told of its restore.
    if (isSettled(entry) || (pane.offline && !isUnheard(entry))) return entry
    // Dealing with missing turns, or putting their pane to sleep, does not undo their loss.
    const staysPartial =
      entry.restore.state === 'partial' && ['live', 'pending'].includes(pane.restore.state)
    return reported(
      staysPartial ? { ...pane, restore: { ...pane.restore, state: 'partial' } } : pane,
    )
  })
}
