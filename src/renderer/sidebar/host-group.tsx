import { FolderPlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { LOCAL_HOST, type Workspace } from '../../shared/protocol/state'
import { LooseWorktrees } from '../git/loose-worktrees'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { remoteNamed } from '../host/per-host'
import { membershipOf, useRepositories, withTasks } from '../host/repositories'
import { workspacesOn } from '../host/selectors'
import { useHost } from '../host/store'
import { hostReceiver } from '../panes/dragging'
import { LinkMark } from '../remote/link-mark'
import { IconButton } from '../ui/button'
import { type MenuEntry, RightClickMenu } from '../ui/menu'
import { openDialog } from '../ui/view-store'
import { WorkspaceItem } from './workspace-item'

/** Follows its remote by itself, so that news of a link redraws no workspace. */
function RemoteHead({ host }: { host: string }): ReactNode {
  const remote = useHost((state) => remoteNamed(state, host))
  if (!remote) return null
  const { destination, state, message } = remote
  const openFolder = (): void => openDialog({ kind: 'connect', host })
  const showHosts = (): void => openDialog({ kind: 'hosts' })
  const entries = (): MenuEntry[] => [
    { label: 'Open folder…', run: openFolder },
    ...(bridge.desktop
      ? [{ label: 'Forward a port…', run: () => openDialog({ kind: 'ports', host }) }]
      : []),
    { label: 'Standby…', run: () => openDialog({ kind: 'standby' }) },
    { label: 'Hosts…', run: showHosts },
    'separator',
    { label: 'Reconnect', run: () => callHost('remote.reconnect', { host }) },
    {
      label: 'Disconnect',
      disabled: state === 'stopped' ? 'Not connected' : undefined,
      run: () => callHost('remote.disconnect', { host }),
    },
  ]
  return (
    <RightClickMenu entries={entries}>
      <div className="host-head">
        <button
          type="button"
          className="sidebar-row host-row"
          title={`${host}\n${message ?? destination}`}
          onClick={showHosts}
        >
          <h3 className="clip">{host}</h3>
          <LinkMark state={state} withWords={state !== 'connected'} />
        </button>
        <IconButton icon={FolderPlus} label={`Open a folder on ${host}`} onClick={openFolder} />
      </div>
    </RightClickMenu>
  )
}

/** `isAlone` drops the heading: with no remotes there is nothing to tell this machine from. */
export function HostGroup({ host, isAlone }: { host: string; isAlone: boolean }): ReactNode {
  const workspaces = useHost(useShallow((state) => workspacesOn(state, host)))
  const activeId = useHost((state) => state.layout.activeWorkspaceId)
  const isRemote = useHost((state) => Boolean(remoteNamed(state, host)))
  const label = host === LOCAL_HOST ? 'This machine' : host
  const known = useRepositories()
  const repositoryOf = ({ id }: Workspace): string | undefined => known.memberships[id]?.repository
  const listed = new Set<string>()
  const rowsOf = (group: [Workspace, ...Workspace[]]): ReactNode[] => {
    const rows = group.map((workspace, index) => (
      <WorkspaceItem
        key={workspace.id}
        workspace={workspace}
        isActive={workspace.id === activeId}
        isNested={index > 0}
      />
    ))
    const repository = repositoryOf(group[0])
    if (!repository || listed.has(repository)) return rows
    listed.add(repository)
    const others = workspaces.filter(
      (one) => one !== group[0] && membershipOf(one, known).repository === repository,
    )
    return [
      ...rows,
      <LooseWorktrees key={repository} repository={repository} members={[group[0], ...others]} />,
    ]
  }
  return (
    <section aria-label={label} {...hostReceiver(host)}>
      {isRemote && <RemoteHead host={host} />}
      {!isRemote && !isAlone && (
        <div className="host-head">
          <h3 className="clip">{label}</h3>
        </div>
      )}
      {workspaces.length === 0 && (
        <p className="sidebar-empty">
          {isAlone ? 'Each folder you open is listed here with its panes.' : 'No folder is open.'}
        </p>
      )}
      <ul className="workspaces">{withTasks(workspaces, known).flatMap(rowsOf)}</ul>
    </section>
  )
}
