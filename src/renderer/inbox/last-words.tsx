import '../history/reader.css'
import { type ReactNode, useEffect, useState } from 'react'
import { keyOf } from '../../shared/protocol/history'
import type { Pane } from '../../shared/protocol/pane'
import { Markdown } from '../history/markdown'
import { askHost } from '../host/connection'
import { Button } from '../ui/button'

/** An agent's write may trail the end of its turn, and History may still be starting. */
const TRIES = 5
const RETRY_MS = 1000
const FOLDED = { characters: 500, lines: 6 }

/** From the agent's own transcript. Null unless that ends with a message of the agent's. */
async function readLastWords(host: string, agent: string, named: string): Promise<string | null> {
  const list = await askHost('history.list', { host, agent, named, fresh: true })
  const session = list?.sessions[0]
  if (!session) return null
  const { entries } = await askHost('history.read', { host, session: keyOf(session) })
  const last = entries.findLast(({ role, tool }) => tool || role === 'user' || role === 'assistant')
  return last?.role === 'assistant' && !last.tool ? last.text : null
}

/** Give it a key that changes with each turn. */
export function LastWords({
  pane: { host, agent, sessionId, offline },
}: {
  pane: Pane
}): ReactNode {
  const [text, setText] = useState<string | null>(null)
  const [isOpen, setOpen] = useState(false)
  useEffect(() => {
    if (!agent || !sessionId || offline) return
    let isWanted = true
    const read = async (triesLeft: number): Promise<void> => {
      // The entry is of use without them, so a failure is not shown.
      const words = isWanted && (await readLastWords(host, agent, sessionId).catch(() => null))
      if (!isWanted) return
      if (words) setText(words)
      else if (triesLeft > 1) setTimeout(() => read(triesLeft - 1), RETRY_MS)
    }
    void read(TRIES)
    return () => {
      isWanted = false
    }
  }, [host, agent, sessionId, offline])
  if (!text) return null
  const isLong = text.length > FOLDED.characters || text.split('\n').length > FOLDED.lines
  return (
    <div className="last-words" data-folded={isLong && !isOpen}>
      <div className="message-text">
        <Markdown text={text} />
      </div>
      {isLong && (
        <Button variant="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </Button>
      )}
    </div>
  )
}
