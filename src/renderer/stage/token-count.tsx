import { type ReactNode, useEffect, useState } from 'react'
import type { Pane, Tokens } from '../../shared/protocol/pane'
import { paneIdsOf } from '../../shared/protocol/split-tree'
import { activeTab, type HostState } from '../../shared/protocol/state'
import { askHost } from '../host/connection'
import { whyUnavailable } from '../host/per-host'
import { useHost } from '../host/store'
import { Hint } from '../ui/button'

const SHORT = new Intl.NumberFormat('en', { notation: 'compact' })

function canCount(state: HostState, { id, host, offline }: Pane): boolean {
  const tab = activeTab(state)
  const visible = !tab ? [] : tab.zoomed ? [tab.focusedPaneId] : paneIdsOf(tab.root)
  return visible.includes(id) && !offline && !whyUnavailable(state, host, 'tokens.v1')
}

function inFull({ input, output, cacheRead, cacheWrite }: Tokens): string {
  const [sent, written, read, kept] = [input, output, cacheRead, cacheWrite].map((count) =>
    count.toLocaleString(),
  )
  return `Tokens of this session: ${sent} input, ${written} output, ${read} read from the cache and ${kept} written to it.`
}

/** A count reads the whole transcript, so it is made once for each turn, and only in view. */
export function TokenCount({ pane }: { pane: Pane }): ReactNode {
  const { id, sessionId, lastTurn } = pane
  const isWanted = useHost((state) => canCount(state, pane))
  const [counted, setCounted] = useState<{
    sessionId: string
    turn: number | undefined
    tokens: Tokens | null
  } | null>(null)
  const turn = lastTurn?.turn
  const isCurrent = counted?.sessionId === sessionId && counted.turn === turn
  useEffect(() => {
    if (!isWanted || !sessionId || isCurrent) return
    let isLatest = true
    // With no count there is nothing to show, and the next turn asks again.
    void askHost('pane.tokens', { pane: id })
      .catch(() => null)
      .then((tokens) => isLatest && setCounted({ sessionId, turn, tokens }))
    return () => {
      isLatest = false
    }
  }, [id, sessionId, turn, isWanted, isCurrent])

  const tokens = counted?.sessionId === sessionId && counted.tokens
  if (!tokens) return null
  const total = tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite
  return (
    <Hint text={inFull(tokens)}>
      <span className="chip pane-tokens" role="img" aria-label={inFull(tokens)}>
        {SHORT.format(total)} tokens
      </span>
    </Hint>
  )
}
