import './tabs.css'
import { ChevronDown, PanelLeft, Plus, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Tab, Workspace } from '../../shared/protocol/state'
import { AppMenu } from '../commands/app-menu'
import { commandEntry } from '../commands/entries'
import { callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { activeWorkspace, tabTitle, urgentMark } from '../host/selectors'
import { useHost } from '../host/store'
import { closeTab } from '../panes/closing'
import { startShell } from '../panes/create-pane'
import { draggable, workspaceReceiver } from '../panes/dragging'
import { StatusMark } from '../panes/status-mark'
import { launchEntries } from '../stage/pane-menus'
import { focusTerminalIfFree } from '../terminal/focus'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { IconButton } from '../ui/button'
import { ButtonMenu, type MenuEntry, RightClickMenu } from '../ui/menu'
import { RenameField } from '../ui/rename-field'
import { setRenaming, toggleSidebar, useView } from '../ui/view-store'

const MIDDLE_BUTTON = 1

function TabButton({ tab, workspace }: { tab: Tab; workspace: Workspace }): ReactNode {
  const isActive = tab.id === workspace.activeTabId
  const label = useHost((state) => tabTitle(state, tab))
  const status = useHost((state) => urgentMark(state, [tab]))
  const isRenaming = useView((view) => view.renaming === tab.id)
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (isActive) element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [isActive])

  const entries = (): MenuEntry[] => [
    { label: 'Rename tab', keys: keysOf('tab.rename'), run: () => setRenaming(tab.id) },
    commandEntry('pane.reopen'),
    'separator',
    { label: 'Close tab', keys: keysOf('tab.close'), run: () => closeTab(tab) },
  ]
  return (
    <RightClickMenu entries={entries}>
      <div
        ref={element}
        className="tab"
        data-active={isActive}
        {...(!isRenaming && draggable({ kind: 'tab', id: tab.id, host: workspace.host }))}
        {...workspaceReceiver(workspace, workspace.tabs.indexOf(tab))}
      >
        {isRenaming ? (
          <RenameField
            label="Tab name"
            name={label}
            onRename={(name) => callHost('tab.rename', { tabId: tab.id, name })}
          />
        ) : (
          <button
            type="button"
            role="tab"
            id={tab.id}
            title={label}
            aria-selected={isActive}
            tabIndex={isActive ? 0 : -1}
            onClick={() => callHost('tab.activate', { tabId: tab.id }).then(focusTerminalIfFree)}
            onDoubleClick={() => setRenaming(tab.id)}
            onAuxClick={(event) => event.button === MIDDLE_BUTTON && closeTab(tab)}
          >
            {status && <StatusMark status={status} />}
            <span className="clip">{label}</span>
          </button>
        )}
        {/* A list of tabs may hold nothing else. Keys and the menu close a tab too. */}
        <IconButton
          icon={X}
          label="Close tab"
          aria-hidden
          tabIndex={-1}
          onClick={() => closeTab(tab)}
        />
      </div>
    </RightClickMenu>
  )
}

export function TabBar(): ReactNode {
  const workspace = useHost(activeWorkspace)
  const sidebarShown = useView((view) => view.sidebarShown)
  return (
    <div className="tab-bar" data-area {...(workspace && workspaceReceiver(workspace))}>
      <IconButton
        icon={PanelLeft}
        label={sidebarShown ? 'Hide sidebar' : 'Show sidebar'}
        keys={keysOf('view.sidebar')}
        onClick={toggleSidebar}
      />
      {!sidebarShown && workspace && <span className="tab-bar-name clip">{workspace.name}</span>}
      <div
        className="tab-list"
        role="tablist"
        aria-label="Tabs"
        onKeyDown={arrowKeysAmong('[role="tab"]', 'horizontal')}
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
      >
        {workspace?.tabs.map((tab) => (
          <TabButton key={tab.id} tab={tab} workspace={workspace} />
        ))}
      </div>
      <div className="new-tab">
        <IconButton
          icon={Plus}
          label="New tab"
          keys={keysOf('tab.new')}
          onClick={() => startShell({})}
        />
        <ButtonMenu entries={() => launchEntries({}, 'tab.new')}>
          <IconButton icon={ChevronDown} label="New tab with an agent" />
        </ButtonMenu>
      </div>
      <AppMenu />
    </div>
  )
}
