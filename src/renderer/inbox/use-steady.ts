import { type RefObject, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'

/** Longer than a double click, and than it takes to notice that something has moved. */
const STEADY_MS = 1000

/**
 * False for a moment after a list appears, changes or moves, so that a click or a key that was meant
 * for one entry cannot answer another.
 * @param contents changes when the entries or their order do
 */
export function useSteady(list: RefObject<HTMLElement | null>, contents: string): boolean {
  const [moves, setMoves] = useState(0)
  const [steadyAt, setSteadyAt] = useState<string | null>(null)
  const now = `${moves} ${contents}`
  // Contents that come back as they were have still moved in between.
  if (steadyAt !== null && steadyAt !== now) setSteadyAt(null)
  useEffect(() => {
    const timer = setTimeout(() => setSteadyAt(now), STEADY_MS)
    return () => clearTimeout(timer)
  }, [now])
  useEffect(() => {
    const observer = new ResizeObserver(() => flushSync(() => setMoves((count) => count + 1)))
    // The scrolling box changes size when a banner above it comes or goes.
    for (const element of [list.current, list.current?.parentElement])
      if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [list])
  return steadyAt === now
}
