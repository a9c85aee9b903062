import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { MAX_LISTED, type SessionSummary } from '../../shared/protocol/history'
import { useNow } from '../ui/use-now'
import { identityOf, useHistory } from './history-store'
import { SessionRow } from './session-row'

const ROW_HEIGHT = 46
const CLOCK_MS = 30_000

export function SessionList({
  sessions,
  hasMore,
}: {
  sessions: SessionSummary[]
  hasMore: boolean
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const [unfolded, setUnfolded] = useState<string[]>([])
  const now = useNow(CLOCK_MS)
  const keys = sessions.map(identityOf)
  const virtualizer = useVirtualizer({
    count: sessions.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => keys[index] ?? index,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  })
  const items = virtualizer.getVirtualItems()
  const wantsMore = hasMore && items.at(-1)?.index === sessions.length - 1
  useEffect(() => {
    if (wantsMore) useHistory.setState({ limit: Math.min(MAX_LISTED, 2 * sessions.length) })
  }, [wantsMore, sessions.length])

  const toggle = (key: string): void =>
    setUnfolded(unfolded.includes(key) ? unfolded.filter((one) => one !== key) : [...unfolded, key])
  return (
    <div ref={scroller} className="session-list">
      <ul aria-label="Sessions" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const [session, key = ''] = [sessions[index], keys[index]]
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              style={{ top: start }}
            >
              {session && (
                <SessionRow
                  session={session}
                  now={now}
                  isUnfolded={unfolded.includes(key)}
                  toggleFold={() => toggle(key)}
                />
              )}
            </li>
          )
        })}
      </ul>
    </div>
  )
}
