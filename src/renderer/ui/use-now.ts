import { useEffect, useState } from 'react'

const TICK_MS = 250

/** The time, for a countdown or an age. */
export function useNow(tickMs = TICK_MS): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMs)
    return () => clearInterval(timer)
  }, [tickMs])
  return now
}
