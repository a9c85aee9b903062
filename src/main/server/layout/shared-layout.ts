// The layout that all clients share, and each viewer's view of it. Stores changes, and shows them.
import { isDeepStrictEqual } from 'node:util'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { type Layout, LOCAL_HOST } from '../../../shared/protocol/state'
import type { Places, StoredPane } from '../../machine/host/places'
import type { StateFeed } from '../../machine/host/state-feed'
import type { Durability, Store } from '../../machine/store/store'
import type { RemotePlaces } from '../../remote/remote-places'
import * as layouts from './layout'
import { focusPane, follow, visibilityRank } from './view'

/** One viewer's layout. Only `SharedLayout` changes it. */
export interface View {
  /** With any changes that are staged and not yet shown. */
  layout: Layout
  shown: Layout
  readonly onShow: (layout: Layout) => void
}

/** Changes what is active, focused or zoomed in a view, and nothing else. */
export type Aim = (view: Layout) => Layout

export class SharedLayout {
  /** The view that is stored, and that every client uses until it has one of its own. */
  readonly main: View
  private readonly views = new Set<View>()
  /** Viewers who have asked for a pane that has no place yet. */
  private readonly waiting = new Set<{ view: View; paneId: PaneId }>()
  /** Panes that are on their way between machines. Each keeps its leaf, though no machine shows it. */
  readonly pinned = new Set<PaneId>()
  private hasStaged = false

  constructor(
    private readonly store: Pick<Store, 'loaded' | 'stageLayout' | 'commit'>,
    private readonly feed: StateFeed,
  ) {
    const { layout } = feed.state
    this.main = { layout, shown: layout, onShow: (shown) => feed.set('layout', shown) }
    this.views.add(this.main)
  }

  get layout(): Layout {
    return this.main.layout
  }

  /** A new view starts where the main view is, and is not stored. */
  openView(onShow: View['onShow']): View {
    const view = { ...this.main, onShow }
    this.views.add(view)
    return view
  }

  closeView(view: View): void {
    if (view !== this.main) this.views.delete(view)
  }

  /** Moves one viewer. */
  aim(view: View, aim: Aim): void {
    view.layout = aim(view.layout)
    if (view === this.main) {
      this.store.stageLayout(view.layout)
      this.store.commit('written')
    }
    show(view)
  }

  /** Changes the workspaces, tabs or splits for everyone. */
  rearrange(arranged: Layout, durability: Durability = 'synced'): void {
    this.stage(arranged)
    this.commit(durability)
  }

  /** Like `rearrange`, and moves the viewer who asked in the same step. */
  rearrangeFor(view: View, arranged: Layout, aim: Aim): void {
    this.stage(arranged)
    view.layout = aim(view.layout)
    this.store.stageLayout(this.layout)
    this.commit('synced')
  }

  /**
   * Takes the viewer to the pane that `open` makes, in the step that gives the pane its place.
   * If `open` answers with a pane that was there already, the viewer goes there then.
   */
  async takeTo(view: View, paneId: PaneId, open: () => Promise<Pane>): Promise<Pane> {
    const wait = { view, paneId }
    this.waiting.add(wait)
    try {
      const pane = await open()
      if (this.waiting.has(wait)) this.aim(view, (layout) => focusPane(layout, pane.id))
      return pane
    } finally {
      this.waiting.delete(wait)
    }
  }

  /** Gives the panes that have moved to other machines, and kept their places here, tabs of their own there. */
  sendGuestsHome(workspaceId: string): void {
    const { host, tabs = [] } = this.layout.workspaces.find(({ id }) => id === workspaceId) ?? {}
    for (const paneId of layouts.panesOfTabs(tabs)) {
      const pane = this.feed.state.panes[paneId]
      if (pane && pane.host !== host)
        this.stage(
          layouts.adoptPane(
            layouts.takePane(this.layout, paneId).layout,
            paneId,
            pane.host,
            pane.cwd,
          ),
        )
    }
  }

  /** The layout as the machine named `host` may use it. No change made through it moves a viewer. */
  placesOn(host: string): Places & RemotePlaces {
    return {
      fit: (panes) => this.fit(panes),
      add: (id, cwd, placement) => {
        if (!layouts.locatePane(this.layout, id))
          this.stage(layouts.placeNewPane(this.layout, { id, ...placement }, host, cwd))
      },
      check: (id, placement) =>
        void layouts.placeNewPane(this.layout, { id, ...placement }, host, '~'),
      putBack: (pane) => this.stage(withPane(this.layout, host, pane)),
      take: (paneId) => {
        const { layout, place } = layouts.takePane(this.layout, paneId)
        if (!this.pinned.has(paneId)) this.stage(layout)
        return place
      },
      clear: () => {
        const own = this.layout.workspaces.filter((workspace) => workspace.host === host)
        for (const { id } of own) this.sendGuestsHome(id)
        for (const { id } of own) this.stage(layouts.removeWorkspace(this.layout, id))
      },
      commit: () => this.commit('synced'),
      commitIfChanged: () => {
        if (this.hasStaged) this.commit('synced')
      },
      has: (paneId) => layouts.locatePane(this.layout, paneId) !== null,
      folderOfWorkspace: (workspaceId) =>
        this.layout.workspaces.find(({ id }) => id === workspaceId)?.cwd,
      visibility: (paneId) =>
        Math.min(...[...this.views].map(({ layout }) => visibilityRank(layout, paneId))),
    }
  }

  private fit(panes: StoredPane[]): void {
    const { layout: stored, remotes } = this.store.loaded
    this.main.layout = stored
    this.stage(stored)
    for (const pane of panes) {
      if (!layouts.locatePane(this.layout, pane.id))
        this.stage(withPane(this.layout, LOCAL_HOST, pane))
    }
    const elsewhere = remotes.flatMap((remote) =>
      remote.panes.flatMap(({ view, closed }) => (closed ? [] : view.id)),
    )
    const open = new Set([
      ...panes.map(({ id }) => id),
      ...elsewhere,
      ...this.pinned,
      ...Object.keys(stored.changesPanes ?? {}),
    ])
    for (const paneId of layouts.panesOfTabs(layouts.allTabs(this.layout))) {
      if (!open.has(paneId)) this.stage(layouts.takePane(this.layout, paneId).layout)
    }
  }

  private stage(arranged: Layout): void {
    for (const view of this.views) view.layout = follow(view.layout, arranged)
    for (const wait of this.waiting) {
      if (!layouts.locatePane(arranged, wait.paneId)) continue
      wait.view.layout = focusPane(wait.view.layout, wait.paneId)
      this.waiting.delete(wait)
    }
    this.store.stageLayout(this.layout)
    this.hasStaged = true
  }

  /** Whatever else is staged in the store goes to the disk along with the layout. */
  private commit(durability: Durability): void {
    this.store.commit(durability)
    this.hasStaged = false
    for (const view of this.views) show(view)
  }
}

function show(view: View): void {
  if (isDeepStrictEqual(view.shown, view.layout)) return
  view.shown = view.layout
  view.onShow(view.shown)
}

function withPane(layout: Layout, host: string, { id, cwd, place }: StoredPane): Layout {
  return place ? layouts.returnPane(layout, id, place) : layouts.adoptPane(layout, id, host, cwd)
}
