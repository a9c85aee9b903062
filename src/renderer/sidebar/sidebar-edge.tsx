// Drag it, or use the arrows on it, to change the sidebar's width. A double click sets that back.
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useLayoutEffect,
  useState,
} from 'react'

const WIDTH_KEY = 'sidebar-width'
const WIDTH = { least: 190, usual: 230, most: 560, step: 20 }
const STEPS: Record<string, number> = { ArrowLeft: -WIDTH.step, ArrowRight: WIDTH.step }

export function SidebarEdge(): ReactNode {
  const [width, setWidth] = useState(Number(localStorage.getItem(WIDTH_KEY)) || null)
  useLayoutEffect(() => {
    document.documentElement.style.setProperty('--sidebar-width', width ? `${width}px` : null)
    localStorage.setItem(WIDTH_KEY, String(width))
  }, [width])
  const resize = (wanted: number): void =>
    setWidth(Math.round(Math.min(WIDTH.most, Math.max(WIDTH.least, wanted))))
  const onPointerDown = (event: PointerEvent): void => {
    // The terminal keeps the keyboard.
    event.preventDefault()
    event.currentTarget.setPointerCapture(event.pointerId)
  }
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLElement>): void => {
    const step = STEPS[key]
    if (step) resize((currentTarget.parentElement?.offsetWidth ?? WIDTH.usual) + step)
  }
  return (
    <hr
      className="sidebar-edge"
      tabIndex={0}
      aria-label="Sidebar width"
      aria-orientation="vertical"
      aria-valuemin={WIDTH.least}
      aria-valuemax={WIDTH.most}
      aria-valuenow={width ?? WIDTH.usual}
      onPointerDown={onPointerDown}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) && resize(clientX)
      }
      onDoubleClick={() => setWidth(null)}
      onKeyDown={onKeyDown}
    />
  )
}
