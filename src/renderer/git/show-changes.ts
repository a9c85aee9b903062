import type { Params } from '../../shared/protocol/methods'
import type { PaneId } from '../../shared/protocol/pane'
import { changesPaneOf, focusedPaneId, type Workspace } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { hostState } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { isCovering, uncover } from '../ui/cover'
import { useView } from '../ui/view-store'

/** In less, a file's name and its lines cannot be read. */
const LEAST_WIDTH = 320

async function zoomIfCramped(id: string): Promise<void> {
  await new Promise(requestAnimationFrame)
  const width = document.querySelector(`[data-changes="${id}"]`)?.clientWidth
  if (width && width < LEAST_WIDTH) await callHost('pane.zoom', { pane: id, zoomed: true })
}

export async function returnToChanges(id: string): Promise<void> {
  if (!changesPaneOf(hostState(), id)) return
  await callHost('pane.focus', { pane: id })
  await zoomIfCramped(id)
}

export async function showChanges(where: Params<'changes.open'>): Promise<string | null> {
  uncover()
  const id = await callHost('changes.open', where)
  focusTerminalIfFree()
  if (id) await zoomIfCramped(id)
  return id
}

export async function showTimeline(pane: PaneId): Promise<void> {
  const paneId = await showChanges({ pane })
  if (paneId) useView.setState({ timeline: { paneId } })
}

export function toggleChanges({ id: workspaceId }: Workspace): Promise<unknown> {
  const state = hostState()
  const id = focusedPaneId(state) ?? ''
  if (changesPaneOf(state, id) && !isCovering()) return callHost('changes.close', { id })
  return showChanges(state.panes[id]?.agent ? { pane: id } : { workspaceId })
}
