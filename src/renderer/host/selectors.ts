import { type Mark, worstMark } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { paneIdsOf } from '../../shared/protocol/split-tree'
import {
  activeWorkspace,
  type HostState,
  LOCAL_HOST,
  type Tab,
  type Workspace,
} from '../../shared/protocol/state'
import { withTasks } from './repositories'

export { activeTab, activeWorkspace, focusedPaneId } from '../../shared/protocol/state'

/** Where a new pane would run. */
export function activeHost(state: HostState): string {
  return activeWorkspace(state)?.host ?? LOCAL_HOST
}

/** This machine, then each remote. One that is no longer known still shows its workspaces. */
export function hostNames({ layout, remotes }: HostState): string[] {
  const inUse = layout.workspaces.map(({ host }) => host)
  return [...new Set([LOCAL_HOST, ...remotes.map(({ name }) => name), ...inUse])]
}

export function workspacesOn({ layout }: HostState, host: string): Workspace[] {
  return layout.workspaces.filter((workspace) => workspace.host === host)
}

/** In the order of the sidebar. */
export function allWorkspaces(state: HostState): Workspace[] {
  return hostNames(state).flatMap((host) => withTasks(workspacesOn(state, host)).flat())
}

export function paneIdsIn(tabs: Tab[]): PaneId[] {
  return tabs.flatMap((tab) => paneIdsOf(tab.root))
}

export function panesWithIds(state: HostState, ids: PaneId[]): Pane[] {
  return ids.flatMap((id) => state.panes[id] ?? [])
}

/** In the order of the sidebar. */
export function allPanes(state: HostState): Pane[] {
  return panesWithIds(state, paneIdsIn(allWorkspaces(state).flatMap(({ tabs }) => tabs)))
}

export function agentName(state: HostState, agent: string | null): string {
  if (agent === null) return 'Shell'
  const known = [state, ...state.remotes].flatMap(({ agents }) => agents)
  return known.find(({ id }) => id === agent)?.name ?? agent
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

/** What a tab or a folded workspace says for its panes. Null when none has anything to say. */
export function urgentMark(state: HostState, tabs: Tab[]): Mark | null {
  return worstMark(panesWithIds(state, paneIdsIn(tabs)))
}

/** It does not change with the focus: an unnamed tab is called after its first agent, or its first pane. */
export function tabTitle(state: HostState, tab: Tab): string {
  const panes = panesWithIds(state, paneIdsOf(tab.root))
  const lead = panes.find(({ agent }) => agent) ?? panes[0]
  return tab.name ?? (lead ? paneTitle(lead) : 'Changes')
}
