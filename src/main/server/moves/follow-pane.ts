// A moved pane keeps its leaf. What belongs to it in the layout follows it to its new machine. Pure.
import type { Pane } from '../../../shared/protocol/pane'
import type { Layout } from '../../../shared/protocol/state'
import { repositoryOfTask } from '../../../shared/protocol/task-folders'
import { changeWorkspace, locatePane, panesOfTabs } from '../layout/layout'

export function afterMove(layout: Layout, { id, host, cwd }: Pane): Layout {
  const shown = Object.entries(layout.changesPanes ?? {}).map(([leaf, changes]) => [
    leaf,
    changes.pane === id ? { ...changes, host, cwd } : changes,
  ])
  const followed = { ...layout, changesPanes: Object.fromEntries(shown) }
  const workspace = locatePane(layout, id)?.workspace
  if (!workspace || !repositoryOfTask(workspace.cwd)) return followed
  // A task with no other pane goes along whole.
  const isAlone = panesOfTabs(workspace.tabs).every(
    (leaf) => leaf === id || layout.changesPanes?.[leaf]?.pane === id,
  )
  const isTaken = layout.workspaces.some((other) => other.host === host && other.cwd === cwd)
  return isAlone && !isTaken ? changeWorkspace(followed, workspace.id, { host, cwd }) : followed
}
