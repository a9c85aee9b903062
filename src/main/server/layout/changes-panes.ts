// Pure changes to the leaves that show a checkout's changes.
import { HostError } from '../../../shared/protocol/messages'
import { type Pane, randomId } from '../../../shared/protocol/pane'
import { paneIdsOf } from '../../../shared/protocol/split-tree'
import {
  type ChangesPane,
  changesPaneOf,
  type Layout,
  type Workspace,
} from '../../../shared/protocol/state'
import { addSplit, addTab, locatePane } from './layout'

export function setChangesPane(layout: Layout, id: string, patch: Partial<ChangesPane>): Layout {
  const shown = changesPaneOf({ layout }, id)
  if (!shown) throw new HostError('not-found', 'That Changes pane has been closed.')
  return { ...layout, changesPanes: { ...layout.changesPanes, [id]: { ...shown, ...patch } } }
}

/** The pane that a workspace's changes go beside: the focused one, unless only another has an agent. */
export function reviewedIn(
  { tabs, activeTabId }: Workspace,
  panes: Record<string, Pane>,
): Pane | undefined {
  const active = tabs.filter(({ id }) => id === activeTabId)
  const ids = [...active, ...tabs].flatMap(({ focusedPaneId, root }) => [
    focusedPaneId,
    ...paneIdsOf(root),
  ])
  const open = ids.flatMap((id) => panes[id] ?? [])
  return open.find(({ agent }) => agent) ?? open[0]
}

/** Gives the leaf that the workspace already has for that folder, or else adds one. */
export function withChangesPane(
  layout: Layout,
  workspace: Workspace,
  { cwd, beside }: { cwd: string; beside: Pane | undefined },
): { layout: Layout; id: string } {
  const pane = beside?.agent ? beside.id : null
  const known = Object.entries(layout.changesPanes ?? {}).find(
    ([id, shown]) => shown.cwd === cwd && locatePane(layout, id)?.workspace.id === workspace.id,
  )
  if (known) {
    const [id, shown] = known
    const isOtherAgent = pane !== null && pane !== shown.pane
    return {
      id,
      layout: isOtherAgent ? setChangesPane(layout, id, { pane, scope: 'task' }) : layout,
    }
  }
  const id = randomId('c')
  const placed = beside ? addSplit(layout, beside.id, id, 'row') : addTab(layout, workspace.id, id)
  const shown: ChangesPane = { host: beside?.host ?? workspace.host, cwd, pane, scope: 'task' }
  return { id, layout: { ...placed, changesPanes: { ...layout.changesPanes, [id]: shown } } }
}
