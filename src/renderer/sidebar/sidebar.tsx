import { SidebarEdge } from './sidebar-edge'
import './sidebar.css'
import { FolderPlus, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { runCommand } from '../commands/run-command'
import { HistoryPanel } from '../history/history-panel'
import { keysOf } from '../host/keys'
import { hostNames } from '../host/selectors'
import { useHost } from '../host/store'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { Hint, IconButton } from '../ui/button'
import { showSidebarTab, useView } from '../ui/view-store'
import { HostGroup } from './host-group'
import { InboxRow } from './inbox-row'

export function Sidebar(): ReactNode {
  const hosts = useHost(useShallow(hostNames))
  const isHistory = useView((view) => view.sidebarTab === 'history')
  return (
    <nav
      className="sidebar"
      aria-label={isHistory ? 'History' : 'Workspaces'}
      data-area
      data-history={isHistory}
      onKeyDown={isHistory ? undefined : arrowKeysAmong('.sidebar-row', 'vertical')}
    >
      <header>
        <div className="sidebar-tabs grow">
          <button
            type="button"
            aria-pressed={!isHistory}
            onClick={() => showSidebarTab('workspaces')}
          >
            Workspaces
          </button>
          <Hint text="Search history" keys={keysOf('history.search')}>
            <button
              type="button"
              aria-pressed={isHistory}
              onClick={() => runCommand('history.search')}
            >
              History
            </button>
          </Hint>
        </div>
        <IconButton
          icon={Server}
          label="Connect over SSH"
          keys={keysOf('remote.connect')}
          onClick={() => runCommand('remote.connect')}
        />
        <IconButton
          icon={FolderPlus}
          label="Open folder"
          keys={keysOf('workspace.open')}
          onClick={() => runCommand('workspace.open')}
        />
      </header>
      <InboxRow />
      {isHistory ? (
        <HistoryPanel />
      ) : (
        <div className="host-groups">
          {hosts.map((host) => (
            <HostGroup key={host} host={host} isAlone={hosts.length === 1} />
          ))}
        </div>
      )}
      <SidebarEdge />
    </nav>
  )
}
