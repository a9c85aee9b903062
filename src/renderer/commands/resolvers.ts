import type { Pane } from '../../shared/protocol/pane'
import type { HostState, Tab, Workspace } from '../../shared/protocol/state'
import { activeTab, activeWorkspace } from '../host/selectors'

/** What a command would do now, or in a few words why it cannot. */
export type Outcome = (() => unknown) | string
export type Resolver = (state: HostState) => Outcome

export function inWorkspace(resolve: (workspace: Workspace) => Outcome): Resolver {
  return (state) => {
    const workspace = activeWorkspace(state)
    return workspace ? resolve(workspace) : 'No workspace is open'
  }
}

export function inTab(resolve: (tab: Tab, state: HostState) => Outcome): Resolver {
  return (state) => {
    const tab = activeTab(state)
    return tab ? resolve(tab, state) : 'No pane is open'
  }
}

export function inTerminal(resolve: (paneId: string) => Outcome): Resolver {
  return inTab(({ focusedPaneId }, { panes }) =>
    panes[focusedPaneId] ? resolve(focusedPaneId) : 'Only in a terminal',
  )
}

export function withAgent(resolve: (pane: Pane, state: HostState) => Outcome): Resolver {
  return inTab(({ focusedPaneId }, state) => {
    const pane = state.panes[focusedPaneId]
    return pane?.agent ? resolve(pane, state) : 'No agent in this pane'
  })
}

/** The id that many places on, going round at the ends. */
export function stepFrom(
  ids: string[],
  id: string | null | undefined,
  step: number,
): string | undefined {
  return ids.length < 2 ? undefined : ids.at((ids.indexOf(id ?? '') + step) % ids.length)
}
