import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { fileReceivers } from '../files/insert-files'
import { readConversation } from '../history/read-conversation'
import { callHost } from '../host/connection'
import { agentName, focusedPaneId } from '../host/selectors'
import { hostState, useHost, useHostStore } from '../host/store'
import { boxStyle } from '../panes/box-style'
import { PaneReceiver } from '../panes/dragging'
import type { Box } from '../panes/geometry'
import { QueuePanel } from '../prompts/queue-panel'
import { QueueStrip } from '../prompts/queue-strip'
import { OfflineNote } from '../remote/offline-note'
import { HeldKeys } from '../restore/held-keys'
import { RestorePanel } from '../restore/restore-panel'
import { FindBar } from '../terminal/find-bar'
import { focusTerminalIfFree } from '../terminal/focus'
import { existingTerminal } from '../terminal/open-terminals'
import { terminalFor } from '../terminal/registry'
import { RightClickMenu } from '../ui/menu'
import { useView } from '../ui/view-store'
import { PaneHeader, type PaneMode } from './pane-header'
import { terminalEntries } from './pane-menus'

export interface PaneViewProps {
  paneId: PaneId
  box: Box
  mode: PaneMode
  hidden: boolean
}

export function PaneView({ paneId, box, mode, hidden }: PaneViewProps): ReactNode {
  const host = useHost((state) => state.panes[paneId]?.host)
  const isFocused = useHost((state) => focusedPaneId(state) === paneId)
  const agent = useHost((state) => agentName(state, state.panes[paneId]?.agent ?? null))
  const offlineHost = useHost(({ panes }) => (panes[paneId]?.offline ? panes[paneId].host : null))
  const hasSession = useHost(({ panes }) => Boolean(panes[paneId]?.sessionId))
  const isFinding = useView((view) => view.finding?.paneId === paneId)
  const isComposing = useView((view) => view.composing === paneId)
  const queueAnchor = useRef<HTMLDivElement>(null)
  const slot = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    if (host && slot.current) terminalFor(paneId).mountIn(slot.current)
  }, [host, paneId])
  useLayoutEffect(() => {
    if (host && isFocused) focusTerminalIfFree()
  }, [host, isFocused])

  const findInConversation = (text: string): void => {
    const pane = hostState().panes[paneId]
    useView.setState({ finding: null })
    if (pane) void readConversation(pane, text)
  }
  const claimFocus = (): void => {
    if (useHostStore.getState().client && focusedPaneId(hostState()) !== paneId) {
      void callHost('pane.focus', { pane: paneId })
    }
  }
  const onMouseDown = (event: MouseEvent<HTMLElement>): void => {
    const { target, currentTarget } = event
    // React also bubbles events from this pane's menus, which are drawn elsewhere.
    if (!(target instanceof Element) || !currentTarget.contains(target)) return
    if (target.closest('.pane-controls, .find-bar, input')) return
    claimFocus()
    // The header must get the press, or it could not be dragged. It hands the focus on at the click.
    if (target.closest('.xterm, .prose, code, [draggable]')) return
    event.preventDefault()
    existingTerminal(paneId)?.focus()
  }

  return (
    <>
      <RightClickMenu entries={() => terminalEntries(paneId)}>
        <section
          className="pane"
          style={boxStyle(box)}
          hidden={hidden}
          aria-label={`${agent} pane`}
          aria-current={isFocused}
          data-pane={paneId}
          data-mode={mode}
          data-offline={offlineHost !== null}
          {...fileReceivers(paneId)}
          onMouseDownCapture={onMouseDown}
        >
          <PaneHeader paneId={paneId} mode={mode} />
          <RestorePanel paneId={paneId} />
          <div className="terminal-slot" ref={slot} onFocusCapture={claimFocus}>
            {offlineHost && <OfflineNote host={offlineHost} />}
            <HeldKeys paneId={paneId} />
            {isFinding && (
              <FindBar
                paneId={paneId}
                findInConversation={hasSession ? findInConversation : undefined}
              />
            )}
          </div>
          <div className="queue-anchor" ref={queueAnchor}>
            <QueueStrip paneId={paneId} />
          </div>
          <PaneReceiver paneId={paneId} />
        </section>
      </RightClickMenu>
      {/* Outside the section, whose handlers give clicks and pastes to the terminal. */}
      {isComposing && isFocused && <QueuePanel paneId={paneId} anchor={queueAnchor} />}
    </>
  )
}
