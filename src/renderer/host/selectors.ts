import type { Pane, PaneId, PaneStatus } from '../../shared/protocol/pane'
import { paneIdsOf } from '../../shared/protocol/split-tree'
import {
  activeWorkspace,
  type HostState,
  LOCAL_HOST,
  type Tab,
  type Workspace,
} from '../../shared/protocol/state'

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
  return hostNames(state).flatMap((host) => workspacesOn(state, host))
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

/** A pane's status, unless a lost link, a failed restore or an unread answer matters more. */
export type ShownStatus = PaneStatus | 'finished' | 'failed' | 'partial' | 'trouble' | 'offline'

export function shownStatus({ offline, restore, status, attention }: Pane): ShownStatus {
  if (offline) return 'offline'
  if (status === 'idle' && attention && restore.state !== 'mismatch')
    return attention.kind === 'failed' ? 'failed' : 'finished'
  if (status === 'idle' && restore.state === 'partial') return 'partial'
  return restore.state === 'blocked' || restore.state === 'mismatch' ? 'trouble' : status
}

const BY_URGENCY: ShownStatus[] = [
  'waiting',
  'trouble',
  'partial',
  'failed',
  'offline',
  'finished',
  'working',
]

/** What a tab or a folded workspace says for its panes. Null when none has anything to say. */
export function urgentStatus(state: HostState, tabs: Tab[]): ShownStatus | null {
  const statuses = panesWithIds(state, paneIdsIn(tabs)).map(shownStatus)
  return BY_URGENCY.find((status) => statuses.includes(status)) ?? null
}
