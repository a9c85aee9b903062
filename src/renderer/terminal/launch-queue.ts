// Opening terminals is most of what a launch costs the page. The focused one goes first, and the
// others show their last lines as plain text until their turn.
import type { ITerminalOptions } from '@xterm/xterm'
import type { HostClient } from '../../shared/protocol/client'
import type { PaneId } from '../../shared/protocol/pane'

/** The others wait no longer than this for the first terminal's screen. */
const FIRST_SCREEN_LIMIT_MS = 500
/** Time for the first terminal's shell to show its prompt. */
const HEAD_START_MS = 100

const firstScreen = Promise.withResolvers<void>()
let lastTurn: Promise<unknown> | undefined
let isLaunching = true

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

/** True for the terminals that are made for the window's first picture. */
export function isMadeAtLaunch(): boolean {
  queueMicrotask(() => {
    isLaunching = false
  })
  return isLaunching
}

export const noteScreenDrawn: () => void = firstScreen.resolve

/** Each in a task of its own, so that keys are handled in between. */
export function openInTurn(open: () => void): void {
  lastTurn ??= Promise.race([firstScreen.promise, pause(FIRST_SCREEN_LIMIT_MS)]).then(() =>
    pause(HEAD_START_MS),
  )
  lastTurn = lastTurn
    .then(() => pause(0))
    .then(open)
    .catch(reportError)
}

export function plainRowsOf(
  client: HostClient | null,
  pane: PaneId,
  { fontFamily, fontSize = 1 }: ITerminalOptions,
  height: number,
): HTMLElement {
  const rows = document.createElement('pre')
  rows.className = 'plain-rows'
  rows.style.font = `${fontSize}px ${fontFamily}`
  const show = (text: string): void => {
    rows.textContent = text
  }
  // The terminal follows at once, and tells of any failure.
  client?.call('pane.read', { pane, lines: Math.ceil(height / fontSize) || 1 }).then(show, () => {})
  return rows
}
