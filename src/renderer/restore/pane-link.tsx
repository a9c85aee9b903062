import type { ReactNode } from 'react'
import type { PaneId } from '../../shared/pane'
import { callHost } from '../host/connection'
import { describePane } from '../host/selectors'
import { useHost } from '../host/store'
import { withTilde } from '../ui/text'
import { closeDialog } from '../ui/view-store'

interface PaneLinkProps {
  pane: { id: PaneId; agent: string | null; title: string }
}

/** Names a pane and its folder in a dialog's list, and leads to it. */
export function PaneLink({ pane: { id, agent, title } }: PaneLinkProps): ReactNode {
  const label = useHost((state) => describePane(state, agent, title))
  const folder = useHost(({ panes, info }) => panes[id] && withTilde(panes[id].cwd, info.home))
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
