// The state that a host shows its clients. state-schemas.ts describes each field.
import type * as z from 'zod'
import type { Pane, PaneId } from './pane'
import type { hostStateSchema } from './state-schemas'

export const LOCAL_HOST = 'local'

/** How long a planned stop waits for turns to end, unless it is given another limit. */
export const STOP_TIMEOUT_SECONDS = 35
/** What `host.keepWaiting` adds to a stop's deadline. */
export const KEEP_WAITING_MINUTES = 5

export type HostState = z.infer<typeof hostStateSchema>
export type HostInfo = HostState['info']
export type Layout = HostState['layout']
export type Workspace = Layout['workspaces'][number]
export type Tab = Workspace['tabs'][number]
export type ChangesPane = NonNullable<Layout['changesPanes']>[string]
export type ClosedPane = HostState['closedPanes'][number]
export type AgentInfo = HostState['agents'][number]
export type HookState = AgentInfo['hooks']
export type RestoreReport = NonNullable<HostState['report']>
export type RestoreCause = RestoreReport['cause']
export type ReportedPane = RestoreReport['panes'][number]
export type Notice = HostState['notices'][number]
export type StopProgress = NonNullable<HostState['stopping']>
export type Appearance = HostState['appearance']
export type Preferences = HostState['preferences']

type Viewed = Pick<HostState, 'layout'>

export function activeWorkspace({ layout }: Viewed): Workspace | undefined {
  return layout.workspaces.find((workspace) => workspace.id === layout.activeWorkspaceId)
}

export function activeTab(state: Viewed): Tab | undefined {
  const workspace = activeWorkspace(state)
  return workspace?.tabs.find((tab) => tab.id === workspace.activeTabId)
}

export function focusedPaneId(state: Viewed): PaneId | undefined {
  return activeTab(state)?.focusedPaneId
}

export function changesPaneOf(
  { layout }: Viewed,
  leafId: string | undefined,
): ChangesPane | undefined {
  const { changesPanes = {} } = layout
  return leafId && Object.hasOwn(changesPanes, leafId) ? changesPanes[leafId] : undefined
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
