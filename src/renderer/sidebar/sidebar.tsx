import './sidebar.css'
import { FolderPlus, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { keysOf } from '../commands/entries'
import { runCommand } from '../commands/run-command'
import { hostNames } from '../host/selectors'
import { useHost } from '../host/store'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { IconButton } from '../ui/button'
import { HostGroup } from './host-group'

export function Sidebar(): ReactNode {
  const hosts = useHost(useShallow(hostNames))
  return (
    <nav
      className="sidebar"
      aria-label="Workspaces"
      data-area
      onKeyDown={arrowKeysAmong('.sidebar-row', 'vertical')}
    >
      <header>
        <h2 className="grow clip">Workspaces</h2>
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
      <div className="host-groups">
        {hosts.map((host) => (
          <HostGroup key={host} host={host} isAlone={hosts.length === 1} />
        ))}
      </div>
    </nav>
  )
}
