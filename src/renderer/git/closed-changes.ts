// The Changes panes that have been closed while this window was open, for Reopen closed pane.
// They have no process and no record, so the host does not list them among its closed panes.
import { type ChangesPane, changesPaneOf, type HostState } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { paneIdsIn } from '../host/selectors'
import { useHostStore } from '../host/store'
import { showChanges } from './show-changes'

interface PlacedChanges extends ChangesPane {
  id: string
  workspaceId: string
}

/** By workspace and folder, oldest first. `after` is when the last pane before it was closed. */
const closed = new Map<string, PlacedChanges & { after: number }>()

const placeOf = ({ workspaceId, cwd }: PlacedChanges): string => `${workspaceId} ${cwd}`
const lastClosedAt = ({ closedPanes }: HostState): number => closedPanes[0]?.closedAt ?? 0

function openIn(state: HostState): PlacedChanges[] {
  return state.layout.workspaces.flatMap(({ id: workspaceId, tabs }) =>
    paneIdsIn(tabs).flatMap((id) => {
      const shown = changesPaneOf(state, id)
      return shown ? { ...shown, id, workspaceId } : []
    }),
  )
}

useHostStore.subscribe(({ state }, { state: before }) => {
  if (!state || !before || state.layout === before.layout) return
  for (const was of openIn(before))
    if (!changesPaneOf(state, was.id))
      closed.set(placeOf(was), { ...was, after: lastClosedAt(state) })
  for (const open of openIn(state)) closed.delete(placeOf(open))
})

/** What reopens a Changes pane, if that is the last thing to have been closed. */
export function changesReopener(state: HostState): (() => Promise<void>) | null {
  const last = [...closed.values()].findLast(({ workspaceId }) =>
    state.layout.workspaces.some(({ id }) => id === workspaceId),
  )
  if (!last || last.after < lastClosedAt(state)) return null
  return async () => {
    const { workspaceId, scope } = last
    const pane = last.pane && state.panes[last.pane] ? last.pane : null
    closed.delete(placeOf(last))
    const id = await showChanges(pane ? { pane } : { workspaceId })
    // A turn's scope means nothing without the pane that had the turn.
    if (id && (pane || scope === 'uncommitted')) await callHost('changes.set', { id, scope })
  }
}
