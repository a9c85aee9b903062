import { needsYou, panesInNeed } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { askHost } from '../host/connection'
import { allPanes, focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'
import { isCovering, useCover } from '../ui/cover'

export function nextInNeed(state: HostState): Pane | undefined {
  const needy = panesInNeed(allPanes(state).filter(needsYou)).map(({ pane }) => pane)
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
