import type { Pane, PaneId, PaneStatus } from '../../shared/pane'
import { paneIdsOf } from '../../shared/split-tree'
import type { HostState, Tab, Workspace } from '../../shared/state'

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

export function paneIdsIn(tabs: Tab[]): PaneId[] {
  return tabs.flatMap((tab) => paneIdsOf(tab.root))
}

export function panesWithIds(state: HostState, ids: PaneId[]): Pane[] {
  return ids.flatMap((id) => state.panes[id] ?? [])
}

/** In the order of the sidebar. */
export function allPanes(state: HostState): Pane[] {
  return panesWithIds(state, paneIdsIn(state.layout.workspaces.flatMap(({ tabs }) => tabs)))
}

export function agentName(state: HostState, agent: string | null): string {
  if (agent === null) return 'Shell'
  return state.agents.find(({ id }) => id === agent)?.name ?? agent
}

export function paneTitle(pane: Pane): string {
  return pane.name ?? pane.title
}

/** The agent and the title, without saying the same thing twice. */
export function describePane(state: HostState, agent: string | null, title: string): string {
  const name = agentName(state, agent)
  return !title || title === name ? name : `${name} · ${title}`
}

export function paneLabel(state: HostState, paneId: PaneId): string {
  const pane = state.panes[paneId]
  return pane ? describePane(state, pane.agent, paneTitle(pane)) : ''
}

/** A pane's status, unless a failed restore matters more. */
export type ShownStatus = PaneStatus | 'trouble'

export function shownStatus({ restore, status }: Pane): ShownStatus {
  return restore.state === 'blocked' || restore.state === 'mismatch' ? 'trouble' : status
}

const BY_URGENCY: ShownStatus[] = ['waiting', 'trouble', 'working']

/** What a tab or a folded workspace says for its panes. Null when none has anything to say. */
export function urgentStatus(state: HostState, tabs: Tab[]): ShownStatus | null {
  const statuses = panesWithIds(state, paneIdsIn(tabs)).map(shownStatus)
  return BY_URGENCY.find((status) => statuses.includes(status)) ?? null
}
