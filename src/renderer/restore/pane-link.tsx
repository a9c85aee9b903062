import type { ReactNode } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { describePane } from '../host/selectors'
import { useHost } from '../host/store'
import { closeDialog } from '../ui/view-store'

interface PaneLinkProps {
  pane: { id: PaneId; agent: string | null; title: string }
}

/** Names a pane and its folder in a dialog's list, and leads to it. */
export function PaneLink({ pane: { id, agent, title } }: PaneLinkProps): ReactNode {
  const label = useHost((state) => describePane(state, agent, title))
  const folder = useHost((state) => state.panes[id] && folderWithHost(state, state.panes[id]))
  const show = (): void => {
    closeDialog()
    void callHost('pane.focus', { pane: id })
  }
  return (
    <button type="button" className="pane-link grow" disabled={!folder} onClick={show}>
      <strong className="clip">{label}</strong>
      <span className="clip">{folder ?? 'Closed'}</span>
    </button>
  )
}
