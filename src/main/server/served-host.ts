// The whole Host interface, put together from the parts that do the work.

import { LOCAL_HOST } from '../../shared/protocol/state'
import { customAgentsSchema } from '../agents/custom/definition'
import { findPane } from '../machine/host/find-pane'
import type { LocalMachine } from '../machine/local-machine'
import { routeGit } from '../remote/git-routing'
import { routeHistory } from '../remote/history-routing'
import { remoteMethods } from '../remote/remote-methods'
import type { Remotes } from '../remote/remotes'
import { routeMethods } from '../remote/routing'
import type { ServedHost } from './connection'
import type { HostParts } from './host-parts'
import { layoutMethods } from './layout/layout-methods'
import { addClientAgents } from './settings/client-agents'
import { changeSetting } from './settings/settings-file'
import { taskMethods } from './task-methods'

export function servedHost(
  host: HostParts,
  local: LocalMachine,
  remotes: Remotes,
  stop: (timeoutSeconds?: number) => Promise<void>,
): ServedHost {
  const { feed, log } = host
  const history = routeHistory(local.methods, remotes, feed)
  const machines = routeMethods(local.methods, remotes, feed)
  const parts = {
    ...machines,
    ...layoutMethods(feed, host.places, machines),
    ...routeGit(local.methods, remotes),
  }
  return {
    feed,
    log,
    recordOf: local.recordOf,
    attach(paneId, send) {
      const pane = findPane(feed.state, paneId)
      if (pane.host === LOCAL_HOST) return local.attach(pane.id, send)
      return remotes.named(pane.host).attach(pane.id, send)
    },
    methods: {
      ...parts,
      ...taskMethods(feed, parts),
      ...remoteMethods(remotes),
      ...history,
      'history.resume': async (params) => {
        const pane = await history['history.resume'](params)
        await parts['pane.focus']({ pane: pane.id })
        return pane
      },
      'agents.define': ({ agents }) => {
        addClientAgents(host.paths.clientAgents, customAgentsSchema.parse(agents))
        local.agentsDefined()
      },
      'settings.set': ({ path, value }) => {
        changeSetting(host.paths.settingsFile, path, value)
        host.settings()
      },
      'host.info': () => feed.state.info,
      'host.ping': () => ({ clock: performance.now() }),
      'host.stop': ({ timeoutSeconds }) => stop(timeoutSeconds),
      'state.get': () => feed.state,
      'records.resume': local.methods['records.resume'],
      'restore.run': local.methods['restore.run'],
      'restore.report': () => feed.state.report,
      'restore.dismiss': local.methods['restore.dismiss'],
    },
  }
}
