import { Fragment, type ReactNode, useEffect, useRef } from 'react'
import { markOf, needsYou } from '../../shared/protocol/needs'
import type { PaneId } from '../../shared/protocol/pane'
import type { Tab } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import {
  agentName,
  focusedPaneId,
  paneIdsIn,
  paneLabel,
  paneTitle,
  tabTitle,
} from '../host/selectors'
import { useHost } from '../host/store'
import { GuestChip } from '../moves/chips'
import { AgentMark } from '../panes/agent-mark'
import { draggable } from '../panes/dragging'
import { StatusMark } from '../panes/status-mark'
import { paneEntries } from '../stage/pane-menus'
import { focusTerminalIfFree } from '../terminal/focus'
import { RightClickMenu } from '../ui/menu'

function PaneRow({ paneId }: { paneId: PaneId }): ReactNode {
  const pane = useHost(({ panes }) => panes[paneId])
  const label = useHost((state) => paneLabel(state, paneId))
  const name = useHost((state) => agentName(state, pane?.agent ?? null))
  const isFocused = useHost((state) => focusedPaneId(state) === paneId)
  const row = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isFocused) row.current?.scrollIntoView({ block: 'nearest' })
  }, [isFocused])
  if (!pane) return null
  const { agent, host, lastProgram } = pane
  return (
    <li ref={row}>
      <RightClickMenu entries={() => paneEntries(paneId)}>
        <button
          type="button"
          className="sidebar-row pane-row"
          title={label}
          aria-current={isFocused}
          {...draggable({ kind: 'pane', id: paneId, host })}
          data-unread={needsYou(pane)}
          onClick={() => callHost('pane.focus', { pane: paneId }).then(focusTerminalIfFree)}
        >
          <StatusMark status={markOf(pane)} />
          <span className="clip grow">{paneTitle(pane)}</span>
          <GuestChip paneId={paneId} />
          {agent ? (
            <AgentMark agent={agent} name={name} />
          ) : (
            lastProgram && <span className="pane-row-program clip">{lastProgram}</span>
          )}
        </button>
      </RightClickMenu>
    </li>
  )
}

function TabHeading({ tab }: { tab: Tab }): ReactNode {
  return <li className="tab-row clip">{useHost((state) => tabTitle(state, tab))}</li>
}

/** A workspace's panes. A tab gets a heading where its panes' rows alone would not show it. */
export function PaneRows({ tabs }: { tabs: Tab[] }): ReactNode {
  const hasHeadings = tabs.some(
    ({ name, root }) => name !== null || (tabs.length > 1 && root.kind === 'split'),
  )
  return tabs.map((tab) => (
    <Fragment key={tab.id}>
      {hasHeadings && <TabHeading tab={tab} />}
      {paneIdsIn([tab]).map((paneId) => (
        <PaneRow key={paneId} paneId={paneId} />
      ))}
    </Fragment>
  ))
}
