import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react'
import { boxStyle } from '../panes/box-style'
import { clampRatio, halvesOf, type PlacedSplit, RESIZE_STEP } from '../panes/geometry'

interface DividerProps extends PlacedSplit {
  /** The ratio under the pointer, which the host is not told yet. */
  onDrag(ratio: number): void
  onResize(ratio: number): void
}

export function Divider({ split, box, onDrag, onResize }: DividerProps): ReactNode {
  const isRow = split.direction === 'row'
  const draggedTo = useRef<number>(null)
  const [, second] = halvesOf(split, box)
  const { left, top, width, height } = boxStyle(second)

  const onPointerDown = (event: PointerEvent<HTMLElement>): void => {
    if (event.button !== 0) return
    // The terminal keeps the keyboard.
    event.preventDefault()
    event.currentTarget.setPointerCapture(event.pointerId)
  }
  const onPointerMove = (event: PointerEvent<HTMLElement>): void => {
    const tab = event.currentTarget.parentElement?.getBoundingClientRect()
    if (!tab || !event.currentTarget.hasPointerCapture(event.pointerId)) return
    draggedTo.current = clampRatio(
      isRow
        ? ((event.clientX - tab.left) / tab.width - box.left) / box.width
        : ((event.clientY - tab.top) / tab.height - box.top) / box.height,
    )
    onDrag(draggedTo.current)
  }
  const onRelease = (): void => {
    if (draggedTo.current !== null) onResize(draggedTo.current)
    draggedTo.current = null
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const [back, forward] = isRow ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown']
    if (event.key === back) onResize(clampRatio(split.ratio - RESIZE_STEP))
    if (event.key === forward) onResize(clampRatio(split.ratio + RESIZE_STEP))
  }

  return (
    <hr
      className={`divider ${split.direction}`}
      style={isRow ? { left, top, height } : { left, top, width }}
      tabIndex={0}
      aria-label="Resize panes"
      aria-orientation={isRow ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(split.ratio * 100)}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onLostPointerCapture={onRelease}
      onDoubleClick={() => onResize(0.5)}
      onKeyDown={onKeyDown}
    />
  )
}
