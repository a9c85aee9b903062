import type { KeyboardEvent } from 'react'

const STEPS = {
  horizontal: { ArrowLeft: -1, ArrowRight: 1 },
  vertical: { ArrowUp: -1, ArrowDown: 1 },
}

/** A key handler that moves the focus among the elements that match `selector`. */
export function arrowKeysAmong(
  selector: string,
  axis: keyof typeof STEPS,
): (event: KeyboardEvent<HTMLElement>) => void {
  const steps: Record<string, number> = STEPS[axis]
  return (event) => {
    const step = steps[event.key]
    // React also bubbles events from menus, which are drawn elsewhere.
    if (!step || !event.currentTarget.contains(document.activeElement)) return
    event.preventDefault()
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
    const index = items.findIndex((item) => item.matches(':focus'))
    items.at((index + step) % items.length)?.focus()
  }
}
