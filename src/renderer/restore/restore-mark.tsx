import { Check, Clock } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { hostState } from '../host/store'
import { Hint } from '../ui/button'
import { outcomeWords } from './wording'

const STRIP_MS = 6000
/** A window opened later than this after a restore has no news to bring. */
const NEWS_MS = 120_000

function Confirmed({ isNews }: { isNews: boolean }): ReactNode {
  const [showsStrip, setShowsStrip] = useState(isNews)
  useEffect(() => {
    const timer = setTimeout(() => setShowsStrip(false), STRIP_MS)
    return () => clearTimeout(timer)
  }, [])
  return (
    <Hint text="When it resumed, the agent confirmed that it had the same conversation.">
      <span className={showsStrip ? 'chip success' : 'chip'} role="status" aria-label="Restored">
        <Check className="tone-success" />
        {showsStrip && <span className="chip-words clip">Session restored</span>}
      </span>
    </Hint>
  )
}

/** Lives in the pane's header, so it covers no output and leaves the terminal's size alone. */
export function RestoreMark({ pane: { restore } }: { pane: Pane }): ReactNode {
  const isConfirmed = restore.state === 'confirmed'
  const [isNews, setNews] = useState(() => Date.now() - (hostState().report?.at ?? 0) < NEWS_MS)
  if (!isConfirmed && !isNews) setNews(true)

  if (isConfirmed) return <Confirmed isNews={isNews} />
  const isQueued = restore.state === 'pending' && restore.actions.length === 0
  if (restore.state !== 'launched' && !isQueued) return null
  const words = isQueued ? 'Queued' : outcomeWords(restore)
  return (
    <Hint text={restore.message ?? words}>
      <span className="chip" role="status" aria-label={words}>
        <Clock />
        <span className="chip-words clip">{words}</span>
      </span>
    </Hint>
  )
}
