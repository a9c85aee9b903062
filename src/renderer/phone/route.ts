// Which screen is shown. It is in the address, so that Back and a reload work.

import { create } from 'zustand'
import type { PaneId } from '../../shared/protocol/pane'
import { focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'

export const PANE_VIEWS = ['conversation', 'changes', 'terminal'] as const
export type PaneView = (typeof PANE_VIEWS)[number]

const PAGES = ['inbox', 'panes', 'device'] as const

export type Route =
  { page: (typeof PAGES)[number] } | { page: 'pane'; pane: PaneId; view?: PaneView }

function routeInAddress(): Route {
  const given = new URLSearchParams(location.hash.slice(1))
  const pane = given.get('pane')
  if (pane)
    return { page: 'pane', pane, view: PANE_VIEWS.find((view) => view === given.get('view')) }
  return { page: PAGES.find((page) => given.has(page)) ?? 'inbox' }
}

export const useRoute = create<Route>(routeInAddress)
const shownRoute = useRoute.getState

addEventListener('popstate', () => useRoute.setState(routeInAddress(), true))

/** The views of a pane are one step of the browser's history. */
export function goTo(route: Route): void {
  const shown = shownRoute()
  const isPane = route.page === 'pane'
  const isSameStep =
    shown.page === route.page && (shown.page !== 'pane' || (isPane && shown.pane === route.pane))
  const address = isPane
    ? `#${new URLSearchParams({ pane: route.pane, ...(route.view && { view: route.view }) })}`
    : `#${route.page}`
  if (isSameStep) history.replaceState(history.state, '', address)
  else history.pushState('has-earlier', '', address)
  useRoute.setState(route, true)
}

export function goToPane(pane: PaneId): void {
  goTo({ page: 'pane', pane })
}

/** A page that a notification has opened has nothing behind it. */
export function goBack(): void {
  if (history.state) history.back()
  else goTo({ page: 'inbox' })
}

/** The host takes a view to a pane that was opened from it, as by a task or a rewind. */
export function followOpenedPanes(): void {
  let focused: PaneId | undefined
  useHostStore.subscribe(({ state, client }, before) => {
    const pane = state?.panes[focusedPaneId(state) ?? '']
    if (!state || !pane || pane.id === focused) return
    // The focus also moves when its pane closes, starts somewhere with each connection, and goes to
    // the first pane that anyone opens.
    const isOpened = client === before.client && focused !== undefined && focused in state.panes
    focused = pane.id
    if (isOpened && shownRoute().page !== 'inbox') goToPane(pane.id)
  })
}
