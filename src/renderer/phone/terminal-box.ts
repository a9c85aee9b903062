// The box that scrolls over a terminal which is larger than the screen. xterm.js cancels every touch
// on itself, so the browser would neither scroll this box nor bring up the keyboard.
import type { Terminal } from '@xterm/xterm'
import { SCROLLBAR_WIDTH } from '../terminal/font'

/** What `.terminal-view` leaves around the cells. */
const MARGIN = { width: 10 + SCROLLBAR_WIDTH, height: 6 }
/** A finger that moves less than this has tapped. */
const TAP_PIXELS = 8

export function sizeSlotByPane(terminal: Terminal, slot: HTMLElement): void {
  terminal.onRender(() => {
    const { width = 0, height = 0 } = terminal.dimensions?.css.canvas ?? {}
    slot.style.minWidth = `${width + MARGIN.width}px`
    slot.style.minHeight = `${height + MARGIN.height}px`
  })
}

function blankRowsAtEnd({ buffer: { active }, rows }: Terminal): number {
  let last = rows - 1
  while (last > active.cursorY && !active.getLine(active.viewportY + last)?.translateToString(true))
    last--
  return rows - 1 - last
}

/**
 * A swipe moves the box while that has room, and is otherwise the terminal's own. A tap is for typing.
 * Until the box is moved, it shows the last row that has text.
 */
export function steerBox(terminal: Terminal, box: HTMLElement, signal: AbortSignal): void {
  let at = { x: 0, y: 0 }
  let swipeIsFor: 'box' | 'terminal' | null = null
  let followsText = true

  const showText = (): void => {
    const { height = 0 } = terminal.dimensions?.css.cell ?? {}
    const below = box.scrollHeight - (terminal.rows - blankRowsAtEnd(terminal)) * height
    // The box is a reversed column, which counts from its end.
    if (followsText) box.scrollTop = MARGIN.height - below
  }
  const onStart = ({ touches: [touch] }: TouchEvent): void => {
    if (touch) at = { x: touch.clientX, y: touch.clientY }
    swipeIsFor = null
  }
  const onMove = (event: TouchEvent): void => {
    const [touch] = event.touches
    if (!touch || swipeIsFor === 'terminal') return
    const [left, top] = [at.x - touch.clientX, at.y - touch.clientY]
    if (!swipeIsFor && Math.hypot(left, top) < TAP_PIXELS) {
      event.stopPropagation()
      return
    }
    at = { x: touch.clientX, y: touch.clientY }
    const before = box.scrollTop
    box.scrollBy(left, top)
    swipeIsFor ??= Math.abs(left) > Math.abs(top) || box.scrollTop !== before ? 'box' : 'terminal'
    if (swipeIsFor === 'terminal') return
    followsText = false
    event.stopPropagation()
  }
  const onEnd = (): void => {
    if (swipeIsFor || terminal.options.disableStdin) return
    terminal.focus()
    followsText = true
  }

  terminal.onRender(showText)
  // The keyboard takes half of the screen.
  const resizes = new ResizeObserver(showText)
  resizes.observe(box)
  signal.addEventListener('abort', () => resizes.disconnect())
  box.addEventListener('touchstart', onStart, { signal })
  box.addEventListener('touchmove', onMove, { signal })
  box.addEventListener('touchend', onEnd, { signal })
  box.addEventListener(
    'wheel',
    () => {
      followsText = false
    },
    { signal, capture: true, passive: true },
  )
}
