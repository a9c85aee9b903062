// The calls about this machine's own panes, agents and files.

import { join } from 'node:path'
import type { Handlers, Method } from '../../../shared/protocol/methods'
import type { Pane } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { changeHostSetup } from '../../platform/service/host-setup'
import type { HostContext } from '../context'
import { listFolder, receivePiece } from '../files/browse-and-upload'
import { locateFile, openInEditor } from '../files/editor'
import { refreshAgents } from '../launch/agent-list'
import { refuseWhileStopping } from '../pane/create-pane'
import type { LivePane } from '../pane/live-pane'
import { viewOf } from '../pane/view'
import { checkRecords } from '../plan/readiness'
import type { Services } from '../services'
import { folderOf } from '../store/record-labels'

/** Calls about what runs on one machine, as opposed to the layout. */
export type MachineMethod = Exclude<
  Extract<
    Method,
    | `${'pane' | 'hooks' | 'folder' | 'file' | 'agents'}.${string}`
    | 'host.setUp'
    | 'restore.check'
    | 'notice.dismiss'
    | 'terminal.setColours'
  >,
  'pane.focus' | 'pane.zoom' | 'pane.move' | 'pane.toTab' | 'agents.define'
>

export function machineMethods(
  host: HostContext,
  services: Services,
): Handlers<Exclude<MachineMethod, `hooks.${string}`>> {
  const { panes, actions, creator, resumer, tracker, upkeep } = services
  const { paths, bundleDir } = host
  const view = (pane: LivePane): Pane => viewOf(pane, LOCAL_HOST)
  const viewAfter = async (id: string, act: (pane: LivePane) => Promise<void>): Promise<Pane> => {
    const pane = panes.find(id)
    await act(pane)
    return view(pane)
  }

  return {
    'pane.create': async (request) => view(await creator.create(request)),
    'pane.fork': async (request) => view(await creator.fork(request)),
    'pane.get': ({ pane }) => view(panes.find(pane)),
    'pane.seen': ({ pane }) => panes.find(pane).setAttention(null),
    'file.locate': ({ pane, paths: named }) => {
      const cwd = folderOf(panes.find(pane).record)
      return Promise.all(named.map(async (path) => (await locateFile(cwd, path)) !== null))
    },
    'file.open': (request) =>
      openInEditor(host, folderOf(panes.find(request.pane).record), request),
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
    'host.setUp': async ({ command, service }) =>
      changeHostSetup(
        { paths, bundleDir, loginEnv: await host.login.base() },
        { command, service },
      ),
    'folder.list': ({ path }) => listFolder(path),
    'file.upload': (piece) => receivePiece(join(paths.home, 'uploads'), piece),
    'notice.dismiss': ({ noticeId }) => host.feed.withdraw(noticeId),
    'terminal.setColours': (colours) => services.terminals.setColours(colours),
  }
}
