import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import { paneIdsOf } from '../../shared/protocol/split-tree'
import { changesPaneOf } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { callHost } from '../host/connection'
import { activeTab, focusedPaneId } from '../host/selectors'
import { useHost } from '../host/store'
import { boxStyle } from '../panes/box-style'
import { draggable, PaneReceiver } from '../panes/dragging'
import { focusTerminalIfFree } from '../terminal/focus'
import { Controls } from './pane-header'
import type { PaneViewProps } from './pane-view'

type ReviewCode = typeof import('../review/review')

let loaded: ReviewCode | undefined

/** Not `lazy`: React holds back what has suspended for 300 ms, however soon it arrives. */
function useReviewCode(): ReviewCode | undefined {
  const [code, setCode] = useState(loaded)
  useEffect(() => {
    import('../review/review').then(
      (arrived) => {
        loaded = arrived
        setCode(arrived)
      },
      (error) => showError(messageOf(error)),
    )
  }, [])
  return code
}

/** A leaf that shows a checkout's changes. The diff's code loads on first use. */
export function ChangesPaneView({ paneId: id, box, mode, hidden }: PaneViewProps): ReactNode {
  const Review = useReviewCode()?.Review
  const shown = useHost((state) => changesPaneOf(state, id))
  const isFocused = useHost((state) => focusedPaneId(state) === id)
  const isInActiveTab = useHost((state) => {
    const tab = activeTab(state)
    return tab !== undefined && paneIdsOf(tab.root).includes(id)
  })
  useLayoutEffect(() => {
    if (isFocused) focusTerminalIfFree()
  }, [isFocused])
  if (!shown) return null
  const claimFocus = (): void => {
    if (!isFocused) void callHost('pane.focus', { pane: id })
  }
  return (
    <section
      className="pane"
      style={boxStyle(box)}
      hidden={hidden}
      tabIndex={-1}
      aria-label="Changes"
      aria-current={isFocused}
      data-changes={id}
      data-mode={mode}
      onPointerDownCapture={claimFocus}
    >
      {Review && (
        <Review
          {...shown}
          id={id}
          isShown={isInActiveTab && !hidden}
          onChoice={(choice) => callHost('changes.set', { id, ...choice })}
          handle={draggable({ kind: 'pane', id, host: shown.host })}
          controls={<Controls paneId={id} mode={mode} />}
        />
      )}
      <PaneReceiver paneId={id} />
    </section>
  )
}
