import { ChevronDown, ChevronRight, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { markOf, needsYou } from '../../shared/protocol/needs'
import type { PaneId } from '../../shared/protocol/pane'
import type { Workspace } from '../../shared/protocol/state'
import { GitLine } from '../git/git-line'
import { showChanges } from '../git/show-changes'
import { callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { shortFolder } from '../host/per-host'
import { isTask } from '../host/repositories'
import {
  agentName,
  focusedPaneId,
  paneIdsIn,
  paneLabel,
  paneTitle,
  urgentMark,
} from '../host/selectors'
import { useHost } from '../host/store'
import { GuestChip } from '../moves/chips'
import { closeWorkspace } from '../panes/closing'
import { draggable, workspaceReceiver } from '../panes/dragging'
import { StatusMark } from '../panes/status-mark'
import { launchEntries, paneEntries } from '../stage/pane-menus'
import { focusTerminalIfFree } from '../terminal/focus'
import { IconButton } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'
import { ButtonMenu, type MenuEntry, RightClickMenu } from '../ui/menu'
import { RenameField } from '../ui/rename-field'
import { openDialog, setRenaming, useView } from '../ui/view-store'

function PaneRow({ paneId }: { paneId: PaneId }): ReactNode {
  const label = useHost((state) => paneLabel(state, paneId))
  const title = useHost(({ panes }) => panes[paneId] && paneTitle(panes[paneId]))
  const agent = useHost((state) => agentName(state, state.panes[paneId]?.agent ?? null))
  const status = useHost(({ panes }) => panes[paneId] && markOf(panes[paneId]))
  const isFocused = useHost((state) => focusedPaneId(state) === paneId)
  const isUnread = useHost(({ panes }) => Boolean(panes[paneId] && needsYou(panes[paneId])))
  const host = useHost(({ panes }) => panes[paneId]?.host)
  if (!status) return null
  return (
    <li>
      <RightClickMenu entries={() => paneEntries(paneId)}>
        <button
          type="button"
          className="sidebar-row pane-row"
          title={label}
          aria-current={isFocused}
          {...(host && draggable({ kind: 'pane', id: paneId, host }))}
          data-unread={isUnread}
          onClick={() => callHost('pane.focus', { pane: paneId }).then(focusTerminalIfFree)}
        >
          <StatusMark status={status} />
          <span className="pane-row-words">
            <span className="clip">{title}</span>
            {agent !== title && <span className="pane-row-agent">{agent}</span>}
          </span>
          <GuestChip paneId={paneId} />
        </button>
      </RightClickMenu>
    </li>
  )
}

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
        {paneIdsIn(tabs).map((paneId) => (
          <PaneRow key={paneId} paneId={paneId} />
        ))}
        {tabs.length === 0 && <li className="pane-row-empty">No panes. Add one with +.</li>}
      </ul>
    </li>
  )
}
