// This computer as a machine: builds the parts that run its panes, and takes them down again.
import { join } from 'node:path'
import { messageOf, type TerminalMessage } from '../../shared/protocol/messages'
import type { Handlers } from '../../shared/protocol/methods'
import type { PaneId } from '../../shared/protocol/pane'
import type { ClosedPane, RestoreCause } from '../../shared/protocol/state'
import { makePrivateFolder } from '../base/files'
import type { Log } from '../base/log'
import type { StatePaths } from '../platform/paths'
import { processTable } from '../platform/processes'
import { AgentStores } from './agent-stores/agent-stores'
import { consentMethods } from './agent-stores/consent-methods'
import type { HostContext } from './context'
import type { LoginEnvironment } from './environment/login-environment'
import { type GitMethod, gitMethods } from './git/git-methods'
import { startHookListener } from './hooks/listener'
import type { Places } from './host/places'
import type { StateFeed } from './host/state-feed'
import { publishAgents, refreshAgents } from './launch/agent-list'
import { Integration } from './launch/integration'
import { type HistoryMethod, historyMethods } from './methods/history-methods'
import { type MachineMethod, machineMethods } from './methods/machine-methods'
import { resumeRecord } from './methods/resume-record'
import { PlannedStop } from './restore/planned-stop'
import { createServices } from './services'
import type { ReadSettings } from './settings/machine-settings'
import type { Store } from './store/store'
import type { Viewer } from './terminal/contract'
import { createTerminals } from './terminal/terminals'

export interface LocalMachineNeeds {
  paths: StatePaths
  /** The folder of `reprise.cjs`, with its workers and resources. */
  bundleDir: string
  store: Store
  feed: StateFeed
  places: Places
  login: LoginEnvironment
  settings: ReadSettings
  log: Log
  /** The last host's runtime folder is still there; a reboot would have removed it. */
  runtimeSurvived: boolean
}

export interface LocalMachine {
  methods: Handlers<
    MachineMethod | GitMethod | HistoryMethod | 'records.resume' | 'restore.run' | 'restore.dismiss'
  >
  attach(paneId: PaneId, send: (message: TerminalMessage) => void): Viewer
  recordOf(paneId: PaneId): unknown
  /** Looks again for installed agents, after the settings have changed. */
  settingsChanged(): void
  /** Puts a client's custom agents in the handshake at once. */
  agentsDefined(): void
  /** Lists other machines' closed panes with this machine's own. */
  showClosedElsewhere(panes: ClosedPane[]): void
  /** Adds another machine's restored panes to the restore report. */
  reportElsewhere(host: string, cause: RestoreCause, paneIds: PaneId[]): void
  /** Opens the stored panes with their saved screens, and starts no process. */
  load(): void
  /** Begins the restore, which goes on in the background. */
  restore(): Promise<void>
  /** The planned stop of every pane. Calling again can only bring the deadline forward. */
  stopPanes(timeoutSeconds?: number): Promise<void>
  /** Frees timers, threads and the hook listener. After `restore`, call `stopPanes` first. */
  dispose(): Promise<void>
}

/** @returns a promise that shells should wait for */
function installIntegration(host: HostContext): Promise<unknown> {
  let isFirst = false
  // Reading them is what makes custom agents known, and they get shims too.
  host.settings()
  try {
    makePrivateFolder(host.paths.spool)
    isFirst = host.integration.install()
  } catch (error) {
    host.log(`Hooks and shell integration could not be written: ${messageOf(error)}`)
  }
  const fromLogin = host.login.base().then(({ PATH }) => host.integration.shimAgentsOn(PATH))
  return isFirst ? fromLogin : Promise.resolve()
}

export async function openLocalMachine(needs: LocalMachineNeeds): Promise<LocalMachine> {
  const { paths, bundleDir, log, login, runtimeSurvived } = needs
  const boot = { bootId: await processTable.bootId(), runtimeSurvived }
  const stores = new AgentStores(paths, bundleDir)
  const integration = new Integration(paths.integration, bundleDir)
  const host: HostContext = {
    ...needs,
    stores,
    integration,
    panes: new Map(),
    hookUrl: '',
    stopping: false,
  }
  const terminals = createTerminals({ workerFile: join(bundleDir, 'mirror-worker.cjs'), log })
  const services = createServices(host, terminals, boot, installIntegration(host))
  const { panes, tracker, restorer } = services
  const listener = await startHookListener(
    { hook: tracker.route, launch: services.typedLaunches.route },
    log,
  )
  host.hookUrl = listener.url
  const plannedStop = new PlannedStop(host, {
    mark: () => restorer.markStopping(),
    saveScreen: (pane) => panes.saveScreen(pane),
  })
  publishAgents(host, login.inherited)
  void refreshAgents(host)

  return {
    methods: {
      ...machineMethods(host, services),
      ...consentMethods(stores, login, () => refreshAgents(host)),
      ...gitMethods(paths.approvals, login),
      ...historyMethods(host, services),
      'records.resume': (params) => resumeRecord(host, services, params),
      'restore.run': ({ paneIds }) => restorer.run(paneIds),
      'restore.dismiss': () => restorer.changeReport({ dismissed: true }),
    },
    attach: (paneId, send) => panes.find(paneId).terminal.attach(send),
    recordOf: (paneId) => host.panes.get(paneId)?.record,
    settingsChanged: () => void refreshAgents(host),
    agentsDefined: () => void publishAgents(host, login.inherited),
    showClosedElsewhere: (closed) => panes.showClosedElsewhere(closed),
    reportElsewhere: (...report) => restorer.reportElsewhere(...report),
    load: () => panes.load(),
    async restore() {
      await tracker.drainSpool()
      restorer.begin()
    },
    stopPanes: (timeoutSeconds) => plannedStop.request(timeoutSeconds),
    async dispose() {
      await panes.finishClosing()
      services.asks.cancelAll()
      await services.keeper.stop()
      await services.history.stop()
      services.upkeep.stop()
      listener.close()
      await Promise.all([terminals.dispose(), stores.dispose()])
    },
  }
}
