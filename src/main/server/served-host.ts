// The whole Host interface, put together from the parts that do the work.
import { LOCAL_HOST } from '../../shared/protocol/state'
import { customAgentsSchema } from '../agents/custom/definition'
import { publishAgents } from '../machine/agent-list'
import type { HostContext } from '../machine/context'
import { gitMethods } from '../machine/git/git-methods'
import { findPane } from '../machine/host/find-pane'
import { historyMethods } from '../machine/methods/history-methods'
import { machineMethods } from '../machine/methods/machine-methods'
import { resumeRecord } from '../machine/methods/resume-record'
import type { Services } from '../machine/services'
import { routeGit } from '../remote/git-routing'
import { routeHistory } from '../remote/history-routing'
import { remoteMethods } from '../remote/remote-methods'
import { routeMethods } from '../remote/routing'
import type { ServedHost } from './connection'
import { layoutMethods } from './layout/layout-methods'
import { addClientAgents } from './settings/client-agents'
import { changeSetting } from './settings/settings-file'
import { taskMethods } from './task-methods'

export function servedHost(
  host: HostContext,
  services: Services,
  stop: (timeoutSeconds?: number) => Promise<void>,
): ServedHost {
  const { feed, log } = host
  const { panes, remotes, restorer } = services
  const machines = routeMethods(machineMethods(host, services), remotes, feed)
  const parts = {
    ...machines,
    ...layoutMethods(feed, panes, machines),
    ...routeGit(gitMethods(host), remotes),
  }
  return {
    feed,
    log,
    recordOf: (paneId) => host.panes.get(paneId)?.record,
    attach(paneId, send) {
      const pane = findPane(feed.state, paneId)
      if (pane.host === LOCAL_HOST) return panes.find(pane.id).terminal.attach(send)
      return remotes.named(pane.host).attach(pane.id, send)
    },
    methods: {
      ...parts,
      ...taskMethods(feed, parts),
      ...remoteMethods(remotes),
      ...routeHistory(historyMethods(host, services), remotes, feed),
      'agents.define': ({ agents }) => {
        addClientAgents(host.paths.clientAgents, customAgentsSchema.parse(agents))
        publishAgents(host, host.login.inherited)
      },
      'settings.set': ({ path, value }) => {
        changeSetting(host.paths.settingsFile, path, value)
        host.settings()
      },
      'host.info': () => feed.state.info,
      'host.ping': () => ({ clock: performance.now() }),
      'host.stop': ({ timeoutSeconds }) => stop(timeoutSeconds),
      'state.get': () => feed.state,
      'records.resume': (params) => resumeRecord(host, services, params),
      'restore.run': ({ paneIds }) => restorer.run(paneIds),
      'restore.report': () => feed.state.report,
      'restore.dismiss': () => restorer.changeReport({ dismissed: true }),
    },
  }
}
