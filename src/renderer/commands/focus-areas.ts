import { focusedTerminal } from '../terminal/focus'

const AREAS = '.pane[aria-current="true"] [data-area], [data-area]:not(.pane *)'

/**
 * Tab belongs to the terminal, so this is the keyboard's way out of it: to the pane's own buttons,
 * then each area around the panes, then back.
 */
export function focusNextArea(): void {
  const usable = [...document.querySelectorAll(AREAS)].filter((area) =>
    area.querySelector('button'),
  )
  const areas = [
    ...usable.filter((area) => area.closest('.pane')).reverse(),
    ...usable.filter((area) => !area.closest('.pane')),
  ]
  const next = areas[areas.findIndex((area) => area.contains(document.activeElement)) + 1]
  const terminal = focusedTerminal()
  if (!next && terminal) {
    terminal.focus()
    return
  }
  const area = next ?? areas[0]
  const current = area?.querySelector<HTMLElement>('[aria-current="true"], [aria-selected="true"]')
  const target = current ?? area?.querySelector<HTMLElement>('button:enabled')
  target?.focus()
}
