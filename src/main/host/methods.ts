// The Host interface, mapped onto the parts that do the work.
import { type Pane, randomId } from '../../shared/pane'
import { HostError } from '../../shared/protocol'
import { type AgentInfo, LOCAL_HOST, type Tab, type Workspace } from '../../shared/state'
import { requireAgent } from '../agents/lookup'
import { listAgents } from './agent-list'
import type { HostMethods } from './connection'
import type { HostContext } from './context'
import * as layouts from './layout/layout'
import { refuseWhileStopping } from './panes/create-pane'
import { requireFolder } from './panes/folders'
import type { LivePane } from './panes/live-pane'
import { viewOf } from './panes/view'
import { checkRecords } from './restore/readiness'
import type { Services } from './services'

export async function refreshAgents(host: HostContext): Promise<AgentInfo[]> {
  host.feed.set('agents', listAgents(host, await host.login.base()))
  return host.feed.state.agents
}

export function hostMethods(
  host: HostContext,
  services: Services,
  stop: (timeoutSeconds?: number) => Promise<void>,
): HostMethods {
  const { feed } = host
  const { panes, actions, creator, restorer, resumer, tracker, upkeep } = services
  const view = (pane: LivePane): Pane => viewOf(pane, LOCAL_HOST)
  const tab = (tabId: string): Tab => {
    const found = layouts.allTabs(panes.layout).find(({ id }) => id === tabId)
    if (!found) throw new HostError('not-found', 'That tab has been closed.')
    return found
  }
  const workspace = (workspaceId: string): Workspace => {
    const found = panes.layout.workspaces.find(({ id }) => id === workspaceId)
    if (!found) throw new HostError('not-found', 'That workspace has been closed.')
    return found
  }
  const closeTabs = (tabs: Tab[]): Promise<unknown> =>
    Promise.all(layouts.panesOfTabs(tabs).map((paneId) => panes.close(panes.find(paneId))))
  const viewAfter = async (
    idOrName: string,
    act: (pane: LivePane) => Promise<void>,
  ): Promise<Pane> => {
    const pane = panes.find(idOrName)
    await act(pane)
    return view(pane)
  }

  return {
    'host.info': () => feed.state.info,
    'host.stop': ({ timeoutSeconds }) => stop(timeoutSeconds),
    'state.get': () => feed.state,
    'notice.dismiss': ({ noticeId }) => feed.withdraw(noticeId),

    'workspace.open': async (params) => {
      const cwd = await requireFolder(params.cwd)
      const known = panes.layout.workspaces.find(
        (one) => one.host === LOCAL_HOST && one.cwd === cwd,
      )
      const opened = known ?? layouts.newWorkspace(LOCAL_HOST, cwd)
      panes.setLayout({
        ...layouts.addWorkspace(panes.layout, opened),
        activeWorkspaceId: opened.id,
      })
      if (opened.tabs.length === 0 && !params.empty) {
        await creator.create({ id: randomId('p'), workspaceId: opened.id })
      }
      return workspace(opened.id)
    },
    'workspace.activate': ({ workspaceId }) =>
      panes.setLayout({ ...panes.layout, activeWorkspaceId: workspace(workspaceId).id }, 'written'),
    'workspace.rename': ({ workspaceId, name }) =>
      panes.setLayout(layouts.changeWorkspace(panes.layout, workspace(workspaceId).id, { name })),
    'workspace.close': async ({ workspaceId }) => {
      const closed = closeTabs(workspace(workspaceId).tabs)
      panes.setLayout(layouts.removeWorkspace(panes.layout, workspaceId))
      await closed
    },
    'tab.activate': ({ tabId }) =>
      panes.setLayout(layouts.focusPane(panes.layout, tab(tabId).focusedPaneId), 'written'),
    'tab.rename': ({ tabId, name }) =>
      panes.setLayout(layouts.changeTab(panes.layout, tab(tabId).id, { name })),
    'tab.close': async ({ tabId }) => void (await closeTabs([tab(tabId)])),
    'split.resize': ({ splitId, ratio }) =>
      panes.setLayout(layouts.setSplitRatio(panes.layout, splitId, ratio), 'written'),

    'pane.create': async (request) => view(await creator.create(request)),
    'pane.get': ({ pane }) => view(panes.find(pane)),
    'pane.focus': ({ pane }) =>
      panes.setLayout(layouts.focusPane(panes.layout, panes.find(pane).id), 'written'),
    'pane.zoom': ({ pane, zoomed }) => {
      const { id } = panes.find(pane)
      const focused = layouts.focusPane(panes.layout, id)
      const tabId = layouts.locatePane(focused, id)?.tab.id ?? ''
      panes.setLayout(layouts.changeTab(focused, tabId, { zoomed }), 'written')
    },
    'pane.rename': ({ pane, name }) => void panes.find(pane).update({ name }),
    'pane.close': ({ pane }) => panes.close(panes.find(pane)),
    'pane.reopen': async ({ paneId }) => {
      refuseWhileStopping(host)
      const pane = await panes.reopen(paneId)
      await pane.lifecycle.run(() => resumer.resume(pane, {}))
      return view(pane)
    },
    'pane.send': ({ pane, text, enter }) => actions.send(panes.find(pane), text, enter ?? false),
    'pane.read': ({ pane, lines }) => panes.find(pane).terminal.read(lines),
    'pane.history': ({ pane }) => host.store.sessionHistory(panes.find(pane).id),
    'pane.retry': ({ pane, ...options }) =>
      viewAfter(pane, (found) => actions.retry(found, options)),
    'pane.sleep': ({ pane }) => viewAfter(pane, (found) => actions.sleep(found)),
    'pane.startFresh': ({ pane }) => actions.startFresh(panes.find(pane)),
    'pane.keepSession': ({ pane }) => tracker.keepSession(panes.find(pane)),
    'pane.continue': ({ pane }) => actions.continueTurn(panes.find(pane)),
    'pane.runAgain': ({ pane }) => actions.runAgain(panes.find(pane)),
    'pane.dismiss': ({ pane }) => actions.dismiss(panes.find(pane)),

    'restore.run': ({ paneIds }) => restorer.run(paneIds),
    'restore.report': () => feed.state.report,
    'restore.dismiss': () => restorer.changeReport({ dismissed: true }),
    'restore.check': async () => {
      host.login.forget()
      await upkeep.forecastAll()
      return checkRecords(
        host,
        [...host.panes.values()].map(({ record }) => record),
        ({ id }) => Boolean(host.panes.get(id)?.agent),
      )
    },

    'agents.list': () => refreshAgents(host),
    'hooks.install': async ({ agent }) => {
      host.consent.install(requireAgent(agent), await host.login.base())
      await refreshAgents(host)
    },
    'hooks.remove': async ({ agent }) => {
      host.consent.remove(requireAgent(agent), await host.login.base())
      await refreshAgents(host)
    },

    'terminal.setColours': (colours) => services.terminals.setColours(colours),
  }
}
