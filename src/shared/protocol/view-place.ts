import type * as z from 'zod'
import type { viewPlaceSchema } from './host-methods'
import type { Layout } from './state'

export type ViewPlace = z.infer<typeof viewPlaceSchema>

export function placeOfView({ workspaces, activeWorkspaceId }: Layout): ViewPlace {
  const panes = workspaces.flatMap(({ tabs, activeTabId }) =>
    tabs
      .toSorted((a, b) => Number(a.id === activeTabId) - Number(b.id === activeTabId))
      .map(({ focusedPaneId: id, zoomed }) => ({ id, zoomed })),
  )
  return { panes, workspaceId: activeWorkspaceId }
}
