import type { ReactNode } from 'react'
import { markOf } from '../../shared/protocol/needs'
import type { PaneId } from '../../shared/protocol/pane'
import { paneLabel } from '../host/selectors'
import { useHost } from '../host/store'
import { StatusMark } from './status-mark'

function Item({ paneId }: { paneId: PaneId }): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  const label = useHost((state) => paneLabel(state, paneId))
  if (!pane) return null
  return (
    <li className="line">
      <span className="grow clip">{label}</span>
      <StatusMark status={markOf(pane)} withWords />
    </li>
  )
}

/** The panes that a question is about, with their status as it changes. */
export function PaneList({ paneIds }: { paneIds: PaneId[] }): ReactNode {
  return (
    <ul className="rows">
      {paneIds.map((paneId) => (
        <Item key={paneId} paneId={paneId} />
      ))}
    </ul>
  )
}
