// What only this window knows. All that must survive a reboot belongs to the host.
import { create } from 'zustand'
import type { SessionSummary } from '../../shared/protocol/history'
import type { Workspace } from '../../shared/protocol/state'

export type SidebarTab = 'workspaces' | 'history'

export type OpenDialog =
  | {
      kind:
        | 'shortcuts'
        | 'agents'
        | 'start-agent'
        | 'report'
        | 'readiness'
        | 'hosts'
        | 'adopt'
        | 'quit'
    }
  | { kind: 'rename-session' | 'delete-session'; session: SessionSummary }
  /** `start` is set when the question came up on the way to starting the agent. */
  | { kind: 'consent'; host: string; agent: string; start?: () => void }
  | { kind: 'confirm-close'; what: string; paneIds: string[]; close(): void }
  /** With `host`, it starts at that remote instead of the list. */
  | { kind: 'connect'; host?: string }
  | { kind: 'help' | 'about' | 'palette' | 'settings' | 'devices' | 'broadcast' | 'standby' }
  /** With `to`, that host is chosen already. */
  | { kind: 'move' | 'handover'; paneId: string; to?: string }
  | { kind: 'task' | 'layout'; workspace: Workspace }
  | { kind: 'remove-worktree'; place: Pick<Workspace, 'host' | 'cwd' | 'name'> }
  | { kind: 'ports'; host: string }
  | { kind: 'remote-folder'; host: string; choose(folder: string): Promise<unknown> }

interface ViewStore {
  dialog: OpenDialog | null
  /** A question from ssh is on screen, over any dialog. */
  isPrompting: boolean
  /** The id of the workspace, tab or pane whose name is being edited. */
  renaming: string | null
  /** A new object for each request, so that asking again takes the focus again. */
  finding: { paneId: string } | null
  /** The pane whose queue is open. */
  composing: string | null
  /** The Changes pane whose timeline is wanted. A new object for each request. */
  timeline: { paneId: string } | null
  isAfterPrefix: boolean
  sidebarShown: boolean
  sidebarTab: SidebarTab
}

const SIDEBAR_KEY = 'sidebar'

export const useView = create<ViewStore>(() => ({
  dialog: null,
  isPrompting: false,
  renaming: null,
  finding: null,
  composing: null,
  timeline: null,
  isAfterPrefix: false,
  sidebarShown: localStorage.getItem(SIDEBAR_KEY) !== 'hidden',
  sidebarTab: 'workspaces',
}))

export function openDialog(dialog: OpenDialog): void {
  useView.setState({ dialog })
}

export function closeDialog(): void {
  useView.setState({ dialog: null })
}

export function isDialogShown(): boolean {
  const { dialog, isPrompting } = useView.getState()
  return dialog !== null || isPrompting
}

export function setRenaming(id: string | null): void {
  useView.setState({ renaming: id })
}

export function setComposing(paneId: string | null): void {
  useView.setState({ composing: paneId })
}

export function toggleSidebar(): void {
  const sidebarShown = !useView.getState().sidebarShown
  localStorage.setItem(SIDEBAR_KEY, sidebarShown ? 'shown' : 'hidden')
  useView.setState({ sidebarShown })
}

export function showSidebarTab(sidebarTab: SidebarTab): void {
  if (!useView.getState().sidebarShown) toggleSidebar()
  useView.setState({ sidebarTab })
}
