// The panes that this window has had the focus in.
import type { PaneId } from '../../shared/protocol/pane'
import { changesPaneOf, type HostState } from '../../shared/protocol/state'
import { focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'

const REMEMBERED = 20

/** The latest first. */
let visited: PaneId[] = []

useHostStore.subscribe(({ state }) => {
  const pane = state && focusedPaneId(state)
  if (pane && pane !== visited[0]) visited = [...new Set([pane, ...visited])].slice(0, REMEMBERED)
})

export function lastPaneIn(state: HostState): PaneId | undefined {
  return visited.find(
    (id) => id !== focusedPaneId(state) && (state.panes[id] ?? changesPaneOf(state, id)),
  )
}
