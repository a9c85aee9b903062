import type { Pane, PaneId, PaneRestore } from './pane'
import type { RemoteInfo, SshPrompt } from './remote'
import type { SplitTree } from './split-tree'

export const LOCAL_HOST = 'local'

/** How long a planned stop waits for turns to end, unless it is given another limit. */
export const STOP_TIMEOUT_SECONDS = 35

export interface Tab {
  id: string
  /** Null until the user names it; a window then shows the focused pane's title. */
  name: string | null
  root: SplitTree
  focusedPaneId: PaneId
  /** The focused pane fills the tab. */
  zoomed: boolean
}

export interface Workspace {
  id: string
  host: string
  cwd: string
  name: string
  tabs: Tab[]
  activeTabId: string | null
}

export interface Layout {
  workspaces: Workspace[]
  activeWorkspaceId: string | null
}

export interface HostInfo {
  pid: number
  version: string
  protocol: number
  capabilities: string[]
  /** `app` runs inside a window's process and stops with it; `headless` runs by itself. */
  mode: 'app' | 'headless'
  platform: string
  /** The user's home folder, for showing paths with `~`. */
  home: string
  settingsFile: string
}

/** `per-launch` agents need nothing installed; the others need consent to a config change. */
export type HookState = 'per-launch' | 'installed' | 'not-installed'

export interface AgentInfo {
  id: string
  name: string
  /** Where its program was found. Null when it is not installed. */
  path: string | null
  installHint: string
  hooks: HookState
  /** What consenting would change, for agents whose config must change. */
  consent: string | null
  /** Why its conversations cannot be brought back, if they cannot. */
  notResumable: string | null
  canFork: boolean
  takesFirstPrompt: boolean
  /** The names of the launchers for it in the settings. */
  launchers: string[]
}

export type RestoreCause = 'planned' | 'crash' | 'reboot'

export interface ReportedPane {
  id: PaneId
  host: string
  title: string
  cwd: string
  agent: string | null
  sessionId: string | null
  restore: PaneRestore
}

/** The last restore. Its entries follow their panes until each has an outcome. */
export interface RestoreReport {
  cause: RestoreCause
  /** The host that went down. */
  host: string
  at: number
  /** Why agents wait for `restore.run`: the `restore` setting, or starts that died restoring. */
  asking: 'setting' | 'crash-loop' | null
  dismissed: boolean
  panes: ReportedPane[]
}

export interface Notice {
  id: string
  level: 'info' | 'warning' | 'error'
  message: string
  /** False while the cause lasts, as with a full disk. */
  dismissable: boolean
}

export interface StopProgress {
  /** When whatever still runs is forced, in epoch milliseconds. */
  deadline: number
  /** Panes whose agent is finishing its turn. */
  waitingFor: PaneId[]
}

export interface ClosedPane {
  id: PaneId
  title: string
  agent: string | null
  cwd: string
  closedAt: number
}

export interface Appearance {
  theme: 'system' | 'light' | 'dark'
  fontSize: number
  /** Tried before the bundled font. */
  fontFamily: string | null
  scrollback: number
}

/** The rest of the settings that a window shows or acts on. */
export interface Preferences {
  restore: 'auto' | 'ask'
  shell: string | null
  /** Commands are given as lines here. */
  editor: string | null
  agentCommands: Record<string, string>
  keepPermissionBypass: boolean
  sleepAfterMinutes: number | null
  notifications: boolean
  keepRunningAfterQuit: boolean
  startAtLogin: boolean
  menuBar: boolean
  prefixKey: string | null
  shortcuts: Record<string, string | null>
}

export interface HostState {
  info: HostInfo
  layout: Layout
  panes: Record<PaneId, Pane>
  /** Newest first. */
  closedPanes: ClosedPane[]
  agents: AgentInfo[]
  report: RestoreReport | null
  notices: Notice[]
  stopping: StopProgress | null
  appearance: Appearance
  preferences: Preferences
  remotes: RemoteInfo[]
  /** Oldest first. */
  prompts: SshPrompt[]
}

export function activeWorkspace({ layout }: HostState): Workspace | undefined {
  return layout.workspaces.find((workspace) => workspace.id === layout.activeWorkspaceId)
}

export function activeTab(state: HostState): Tab | undefined {
  const workspace = activeWorkspace(state)
  return workspace?.tabs.find((tab) => tab.id === workspace.activeTabId)
}

export function focusedPaneId(state: HostState): PaneId | undefined {
  return activeTab(state)?.focusedPaneId
}

export type StateEvent =
  | { kind: 'pane'; pane: Pane }
  | { kind: 'paneRemoved'; paneId: PaneId }
  | { kind: 'patch'; patch: Partial<Omit<HostState, 'panes'>> }

/** Leaves untouched parts identical, and ignores kinds that a newer host may send. */
export function applyEvent(state: HostState, event: StateEvent): HostState {
  switch (event.kind) {
    case 'pane':
      return { ...state, panes: { ...state.panes, [event.pane.id]: event.pane } }
    case 'paneRemoved': {
      const { [event.paneId]: _removed, ...panes } = state.panes
      return { ...state, panes }
    }
    case 'patch':
      return { ...state, ...event.patch }
    default:
      return state
  }
}
