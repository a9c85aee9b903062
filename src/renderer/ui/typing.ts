// Whether the user's hands are in a terminal, for questions that come unasked.
import { commandForKey } from '../../shared/window/shortcuts'
import { bridge } from '../host/bridge'

let lastTypedAt = Number.NEGATIVE_INFINITY

/** Infinite once the user has turned to something else. */
export function msSinceTyping(): number {
  return performance.now() - lastTypedAt
}

export function watchTyping(): void {
  const isInTerminal = ({ target }: Event): boolean =>
    target instanceof Element && target.closest('.xterm') !== null
  const turnAway = (): void => {
    lastTypedAt = Number.NEGATIVE_INFINITY
  }
  const onKey = (event: KeyboardEvent): void => {
    if (isInTerminal(event) && !commandForKey(event, bridge.isMac)) lastTypedAt = performance.now()
    else if (event.target instanceof HTMLInputElement) turnAway()
  }
  addEventListener('keydown', onKey, { capture: true })
  addEventListener('click', (event) => isInTerminal(event) || turnAway(), { capture: true })
}
