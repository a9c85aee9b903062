// Holds the layout: stores each change, and shows it to clients.
import type { PaneId } from '../../../shared/protocol/pane'
import { type Layout, LOCAL_HOST } from '../../../shared/protocol/state'
import type { Placement, Places, StoredPane } from '../../machine/host/places'
import type { StateFeed } from '../../machine/host/state-feed'
import type { Place } from '../../machine/store/records'
import type { Durability, Store } from '../../machine/store/store'
import * as layouts from './layout'

export class LayoutKeeper implements Places {
  private staged: Layout | null = null

  constructor(
    private readonly store: Store,
    private readonly feed: StateFeed,
  ) {}

  get layout(): Layout {
    return this.staged ?? this.feed.state.layout
  }

  /** Commits whatever else is staged along with the layout. */
  setLayout(layout: Layout, durability: Durability = 'synced'): void {
    this.store.stageLayout(layout)
    this.store.commit(durability)
    this.staged = null
    this.feed.set('layout', layout)
  }

  fit(panes: StoredPane[]): void {
    const { layout: stored, remotes } = this.store.loaded
    let layout = stored
    for (const pane of panes) {
      if (!layouts.locatePane(layout, pane.id)) layout = withPane(layout, pane)
    }
    const elsewhere = remotes.flatMap((remote) =>
      remote.panes.flatMap(({ view, closed }) => (closed ? [] : view.id)),
    )
    const open = new Set([...panes.map(({ id }) => id), ...elsewhere])
    for (const paneId of layouts.panesOfTabs(layouts.allTabs(layout))) {
      if (!open.has(paneId)) layout = layouts.takePane(layout, paneId).layout
    }
    this.stage(layout)
  }

  add(id: PaneId, cwd: string, placement: Placement): void {
    const placed = layouts.placeNewPane(this.layout, { id, ...placement }, LOCAL_HOST, cwd)
    this.stage(layouts.focusPane(placed, id))
  }

  putBack(pane: StoredPane): void {
    this.stage(layouts.focusPane(withPane(this.layout, pane), pane.id))
  }

  take(paneId: PaneId): Place | null {
    const { layout, place } = layouts.takePane(this.layout, paneId)
    this.stage(layout)
    return place
  }

  commit(): void {
    this.setLayout(this.layout)
  }

  folderOfWorkspace(workspaceId: string | undefined): string | undefined {
    return this.layout.workspaces.find(({ id }) => id === workspaceId)?.cwd
  }

  visibility(paneId: PaneId): number {
    return layouts.visibilityRank(this.layout, paneId)
  }

  private stage(layout: Layout): void {
    this.staged = layout
    this.store.stageLayout(layout)
  }
}

function withPane(layout: Layout, { id, cwd, place }: StoredPane): Layout {
  return place
    ? layouts.returnPane(layout, id, place)
    : layouts.adoptPane(layout, id, LOCAL_HOST, cwd)
}
