import './sidebar.css'
import { FolderPlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { keysOf } from '../commands/entries'
import { runCommand } from '../commands/run-command'
import { useHost } from '../host/store'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { IconButton } from '../ui/button'
import { WorkspaceItem } from './workspace-item'

export function Sidebar(): ReactNode {
  const { workspaces, activeWorkspaceId } = useHost((state) => state.layout)
  return (
    <nav
      className="sidebar"
      aria-label="Workspaces"
      data-area
      onKeyDown={arrowKeysAmong('.sidebar-row', 'vertical')}
    >
      <header>
        <h2>Workspaces</h2>
        <IconButton
          icon={FolderPlus}
          label="Open folder"
          keys={keysOf('workspace.open')}
          onClick={() => runCommand('workspace.open')}
        />
      </header>
      {workspaces.length === 0 && (
        <p className="sidebar-empty">Each folder you open is listed here with its panes.</p>
      )}
      <ul className="workspaces">
        {workspaces.map((workspace) => (
          <WorkspaceItem
            key={workspace.id}
            workspace={workspace}
            isActive={workspace.id === activeWorkspaceId}
          />
        ))}
      </ul>
    </nav>
  )
}
