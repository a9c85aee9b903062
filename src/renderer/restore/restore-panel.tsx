import './restore.css'
import type { ReactNode } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { commandLine } from '../base/text'
import { useHost } from '../host/store'
import { UpdateProgress } from '../remote/update-progress'
import { Remarks } from '../ui/remarks'
import { MissingTurns } from './missing-turns'
import { PaneActions } from './pane-actions'
import { isTrouble } from './wording'

/** Stays above the terminal until the trouble or the offer is dealt with. */
export function RestorePanel({ paneId }: { paneId: PaneId }): ReactNode {
  // A pane that is only queued has nothing to offer, and a panel would resize it for a moment.
  const pane = useHost(({ panes }) => {
    const restore = panes[paneId]?.restore
    // A lost link is told over the terminal, which so keeps its size.
    const hasNews =
      restore &&
      restore.reason !== 'host-unreachable' &&
      (isTrouble(restore) || restore.actions.length + restore.warnings.length > 0)
    return hasNews ? panes[paneId] : undefined
  })
  if (!pane) return null
  const { host, restore, runAgain, keys } = pane
  return (
    <aside
      className={isTrouble(restore) ? 'restore-panel trouble' : 'restore-panel'}
      aria-label="Restore"
      data-area
    >
      <div className="stack" role="status">
        <Remarks message={restore.message} warnings={restore.warnings} />
        {keys?.route === 'shell' && <p className="prose">{keys.message}</p>}
        <MissingTurns paneId={paneId} restore={restore} />
        {restore.reason === 'host-too-old' && <UpdateProgress host={host} />}
        {runAgain && isTrouble(restore) && <code>{commandLine(runAgain)}</code>}
      </div>
      <PaneActions paneId={paneId} restore={restore} />
    </aside>
  )
}
