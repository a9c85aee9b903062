import './restore.css'
import type { ReactNode } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { Button } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'

async function copy(pane: PaneId): Promise<void> {
  const text = await callHost('pane.heldText', { pane })
  if (text) await copyAndSay(text, 'Text')
}

async function discard(pane: PaneId): Promise<void> {
  await callHost('pane.dropHeldText', { pane })
  focusTerminalIfFree()
}

/** What was typed for an agent that has not got it yet. It lies over the terminal, which so keeps its size. */
export function HeldKeys({ paneId }: { paneId: PaneId }): ReactNode {
  const keys = useHost(({ panes }) => (panes[paneId]?.offline ? null : panes[paneId]?.keys))
  if (!keys?.text) return null
  const { route, message, text, isCut } = keys
  const isTaking = route === 'held' || route === 'wakes'
  return (
    <aside className="held-keys" aria-label="Held keys" data-area>
      <p className={isTaking ? 'held-text taking' : 'held-text'}>
        <span>{isCut ? `…${text}` : text}</span>
      </p>
      <div className="line">
        <p className="grow prose" role="status">
          {route === 'refused' || route === 'shell'
            ? 'Not sent. It is kept for the next try, but not over a restart.'
            : message}
        </p>
        <Button onClick={() => copy(paneId)}>Copy</Button>
        <Button onClick={() => discard(paneId)}>Discard</Button>
      </div>
    </aside>
  )
}
