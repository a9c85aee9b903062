import { needsYou, type Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { askHost } from '../host/connection'
import { allPanes, focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'
import { isCovering, useCover } from '../ui/cover'

/** Panes that wait come before panes that have finished, and the longest wait first. */
export function byNeed(a: Pane, b: Pane): number {
  const rank = (pane: Pane): number =>
    needsYou(pane) ? (pane.status === 'waiting' ? 0 : 1) : pane.status === 'working' ? 2 : 3
  return rank(a) - rank(b) || (rank(a) < 2 ? a.since - b.since : 0)
}

export function nextInNeed(state: HostState): Pane | undefined {
  const needy = allPanes(state).filter(needsYou).sort(byNeed)
  return needy[(needy.findIndex(({ id }) => id === focusedPaneId(state)) + 1) % needy.length]
}

/** A pane counts as seen once it has the focus, in a window that has it too. */
export function markSeenPanes(): void {
  let told: Pane['attention'] = null
  const check = (): void => {
    const { state, client } = useHostStore.getState()
    const pane = state?.panes[focusedPaneId(state) ?? '']
    if (
      !client ||
      !pane?.attention ||
      pane.attention === told ||
      !document.hasFocus() ||
      isCovering()
    )
      return
    told = pane.attention
    // A remote that is out of reach sends the pane again when it returns.
    askHost('pane.seen', { pane: pane.id }).catch(() => {})
  }
  useHostStore.subscribe(check)
  useCover.subscribe(check)
  addEventListener('focus', check)
}
