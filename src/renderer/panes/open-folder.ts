// Opening a folder as a workspace, and the folders that have lately been open.
import type { Workspace } from '../../shared/protocol/state'
import { repositoryOfTask } from '../../shared/protocol/task-folders'
import { askHost, callHost } from '../host/connection'
import { useHostStore } from '../host/store'
import { isDialogShown, openDialog } from '../ui/view-store'

type Folder = Pick<Workspace, 'host' | 'cwd' | 'name'>

const RECENT_KEY = 'recent-folders'
const REMEMBERED = 20

/** A workspace that is new is offered its repository's layout. */
export async function openFolder(host: string, cwd: string): Promise<void> {
  const known = (await callHost('state.get', {}))?.layout.workspaces.map(({ id }) => id) ?? []
  const workspace = await callHost('workspace.open', { host, cwd })
  if (!workspace) forgetFolder(host, cwd)
  if (!workspace || known.includes(workspace.id)) return
  // It may be no repository. A fault in the file is told when the layout is asked for by name.
  const plan = await askHost('git.layout', { host, cwd: workspace.cwd }).catch(() => null)
  if (plan?.panes.length && !isDialogShown()) openDialog({ kind: 'layout', workspace })
}

/** The latest first. */
export function recentFolders(): Folder[] {
  return JSON.parse(localStorage.getItem(RECENT_KEY) ?? '[]')
}

function forgetFolder(host: string, cwd: string): void {
  const others = recentFolders().filter((one) => one.host !== host || one.cwd !== cwd)
  localStorage.setItem(RECENT_KEY, JSON.stringify(others))
}

export function noteRecentFolders(): void {
  useHostStore.subscribe(({ state }, before) => {
    const { workspaces = [], activeWorkspaceId } = state?.layout ?? {}
    if (activeWorkspaceId === before.state?.layout.activeWorkspaceId) return
    const { host, cwd, name } = workspaces.find(({ id }) => id === activeWorkspaceId) ?? {}
    if (!host || !cwd || repositoryOfTask(cwd)) return
    const others = recentFolders().filter((one) => one.host !== host || one.cwd !== cwd)
    localStorage.setItem(
      RECENT_KEY,
      JSON.stringify([{ host, cwd, name }, ...others].slice(0, REMEMBERED)),
    )
  })
}
