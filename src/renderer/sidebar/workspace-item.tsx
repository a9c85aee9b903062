import { ChevronDown, ChevronRight, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Workspace } from '../../shared/protocol/state'
import { GitLine } from '../git/git-line'
import { showChanges } from '../git/show-changes'
import { callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { shortFolder } from '../host/per-host'
import { isTask } from '../host/repositories'
import { urgentMark } from '../host/selectors'
import { useHost } from '../host/store'
import { closeWorkspace } from '../panes/closing'
import { draggable, workspaceReceiver } from '../panes/dragging'
import { StatusMark } from '../panes/status-mark'
import { launchEntries } from '../stage/pane-menus'
import { focusTerminalIfFree } from '../terminal/focus'
import { IconButton } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'
import { ButtonMenu, type MenuEntry, RightClickMenu } from '../ui/menu'
import { RenameField } from '../ui/rename-field'
import { openDialog, setRenaming, useView } from '../ui/view-store'
import { PaneRows } from './pane-rows'

interface WorkspaceItemProps {
  workspace: Workspace
  isActive: boolean
  /** It is a task, under its repository. */
  isNested: boolean
}

export function WorkspaceItem({ workspace, isActive, isNested }: WorkspaceItemProps): ReactNode {
  const { id: workspaceId, name, cwd, tabs } = workspace
  const [isFolded, setFolded] = useState(false)
  const folder = useHost((state) => shortFolder(state, workspace))
  const status = useHost((state) => (isFolded || !isActive ? urgentMark(state, tabs) : null))
  const isRenaming = useView((view) => view.renaming === workspaceId)

  const activate = (): Promise<void> =>
    callHost('workspace.activate', { workspaceId }).then(focusTerminalIfFree)
  const rename = (typed: string | null): void => {
    if (typed) void callHost('workspace.rename', { workspaceId, name: typed })
  }
  const entries = (): MenuEntry[] => [
    { label: 'New tab', entries: launchEntries({ workspaceId }) },
    { label: 'New task…', run: () => openDialog({ kind: 'task', workspace }) },
    { label: 'Show changes', run: () => showChanges({ workspaceId }) },
    {
      label: "Open the repository's layout…",
      run: () => openDialog({ kind: 'layout', workspace }),
    },
    { label: 'Rename workspace', run: () => setRenaming(workspaceId) },
    { label: 'Copy folder path', run: () => copyAndSay(cwd, 'Path') },
    'separator',
    ...(isTask(workspace)
      ? [
          {
            label: 'Remove worktree…',
            run: () => openDialog({ kind: 'remove-worktree', place: workspace }),
          },
        ]
      : []),
    { label: 'Close workspace', run: () => closeWorkspace(workspace) },
  ]

  return (
    <li aria-label={name} className={isNested ? 'nested' : undefined}>
      <RightClickMenu entries={entries}>
        <div className="workspace-head" {...workspaceReceiver(workspace)}>
          <IconButton
            icon={isFolded ? ChevronRight : ChevronDown}
            label={isFolded ? 'Show panes' : 'Hide panes'}
            aria-expanded={!isFolded}
            onClick={() => setFolded(!isFolded)}
          />
          {isRenaming ? (
            <RenameField label="Workspace name" name={name} onRename={rename} />
          ) : (
            <button
              type="button"
              className="sidebar-row workspace-row"
              title={folder}
              aria-current={isActive}
              {...draggable({ kind: 'workspace', id: workspaceId, host: workspace.host })}
              onClick={activate}
              onDoubleClick={() => setRenaming(workspaceId)}
            >
              <span className="clip">{name}</span>
              {status && <StatusMark status={status} />}
            </button>
          )}
          <ButtonMenu
            entries={() => [
              {
                label: 'New task…',
                keys: keysOf('task.new'),
                run: () => openDialog({ kind: 'task', workspace }),
              },
              'separator',
              ...launchEntries({ workspaceId }),
            ]}
          >
            <IconButton icon={Plus} label={`Add to ${name}`} />
          </ButtonMenu>
        </div>
      </RightClickMenu>
      <GitLine workspace={workspace} />
      <ul hidden={isFolded}>
        <PaneRows tabs={tabs} />
        {tabs.length === 0 && <li className="pane-row-empty">No panes. Add one with +.</li>}
      </ul>
    </li>
  )
}
