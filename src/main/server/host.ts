// Starts a host on a state folder, and takes it down again.
import { existsSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ClientChannel } from '../../shared/protocol/client'
import {
  type ClientMessage,
  type HostMessage,
  messageOf,
  PROTOCOL_VERSION,
} from '../../shared/protocol/messages'
import type { HostInfo, HostState } from '../../shared/protocol/state'
import { makePrivateFolder } from '../base/files'
import { createLog } from '../base/log'
import { channelPair } from '../base/transport/channel-pair'
import { publishAgents, refreshAgents } from '../machine/agent-list'
import { HookConsent } from '../machine/agent-stores/consent'
import { SessionCopies } from '../machine/agent-stores/copies'
import type { HostContext } from '../machine/context'
import { LoginEnvironment } from '../machine/environment/login-environment'
import { startHookListener } from '../machine/hooks/listener'
import { StateFeed } from '../machine/host/state-feed'
import { CAPABILITIES, VERSION } from '../machine/host/version'
import { Integration } from '../machine/launch/integration'
import { PlannedStop } from '../machine/restore/planned-stop'
import { createServices } from '../machine/services'
import { acquireHostLock } from '../machine/store/lock'
import { Store } from '../machine/store/store'
import { EMPTY_STATE } from '../machine/store/stored-state'
import { createTerminals } from '../machine/terminal/terminals'
import { makeRuntimeFolder, type StatePaths } from '../platform/paths'
import { processTable } from '../platform/processes'
import { listenForClients } from '../platform/socket'
import { serveConnection } from './connection'
import { servedHost } from './served-host'
import { LiveSettings } from './settings/live-settings'
import { DEFAULT_SETTINGS, shownSettings } from './settings/settings'

export interface HostOptions {
  paths: StatePaths
  /** The folder of `reprise.cjs`, with its worker and resources. */
  bundleDir: string
  mode: HostInfo['mode']
}

export interface Host {
  connect(): ClientChannel
  /** The planned stop. */
  stop(timeoutSeconds?: number): Promise<void>
  stopped: Promise<void>
}

function initialState({ paths, mode }: HostOptions): HostState {
  return {
    info: {
      pid: process.pid,
      version: VERSION,
      protocol: PROTOCOL_VERSION,
      capabilities: CAPABILITIES,
      mode,
      platform: process.platform,
      home: homedir(),
      settingsFile: paths.settingsFile,
    },
    layout: EMPTY_STATE.layout,
    panes: {},
    closedPanes: [],
    agents: [],
    report: null,
    notices: [],
    stopping: null,
    remotes: [],
    prompts: [],
    ...shownSettings(DEFAULT_SETTINGS),
  }
}

function createContext(options: HostOptions): HostContext {
  const { paths, bundleDir } = options
  const log = createLog(paths.logFile)
  const feed = new StateFeed(initialState(options))
  const warn = (id: string, message: string | null, lasting = false): void => {
    if (message === null) {
      feed.withdraw(id)
      return
    }
    if (!feed.state.notices.some((notice) => notice.message === message)) log(message)
    feed.notify({ id, level: lasting ? 'error' : 'warning', message, dismissable: !lasting })
  }
  const store = new Store(paths, {
    recovered: (message) => warn('recovered', message),
    writeProblem: (cause) =>
      warn(
        'disk',
        cause &&
          `Reprise cannot write to ${paths.home} (${cause}). Terminals keep working, but a reboot ` +
            'now would lose recent changes. Free some space or make it writable; saving resumes by itself.',
        true,
      ),
  })
  const settingsListeners: (() => void)[] = []
  const settings = new LiveSettings(paths, feed, () => {
    for (const listener of settingsListeners) listener()
  })
  const integration = new Integration(paths.integration, bundleDir)
  return {
    paths,
    bundleDir,
    store,
    feed,
    log,
    integration,
    login: new LoginEnvironment(process.env, (message) => warn('login', message)),
    consent: new HookConsent(paths.consentFile, integration.resources),
    kept: new SessionCopies(paths.kept),
    settings: () => settings.current(),
    onSettingsChange: (listener) => void settingsListeners.push(listener),
    panes: new Map(),
    hookUrl: '',
    stopping: false,
  }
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

async function run(
  options: HostOptions,
  runtimeSurvived: boolean,
  unlock: () => void,
): Promise<Host> {
  const { paths, bundleDir } = options
  const boot = { bootId: await processTable.bootId(), runtimeSurvived }
  const host = createContext(options)
  const { log, store } = host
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
  const { promise: stopped, resolve: markStopped } = Promise.withResolvers<void>()
  let shutDown: Promise<void> | undefined
  const stop = (timeoutSeconds?: number): Promise<void> => {
    const drained = plannedStop.request(timeoutSeconds)
    shutDown ??= drained.then(async () => {
      await panes.finishClosing()
      services.asks.cancelAll()
      await services.keeper.stop()
      await services.history.stop()
      services.remotes.stop()
      services.upkeep.stop()
      listener.close()
      await terminals.dispose()
      store.close()
      stopListening()
      rmSync(paths.runtime, { recursive: true, force: true })
      unlock()
      log('Stopped.')
      // Whoever asked gets their answer before the process may exit.
      setImmediate(markStopped)
    })
    return shutDown
  }
  const served = servedHost(host, services, stop)

  publishAgents(host, host.login.inherited)
  void refreshAgents(host)
  host.onSettingsChange(() => void refreshAgents(host))
  panes.load()
  services.remotes.start()
  await tracker.drainSpool()
  restorer.begin()
  const stopListening = await listenForClients(paths, (channel) => serveConnection(channel, served))
  log(`Started ${VERSION} as ${process.pid}, with ${host.panes.size} panes.`)
  return {
    stop,
    stopped,
    connect() {
      const [client, server] = channelPair<HostMessage, ClientMessage>()
      serveConnection(server, served)
      return client
    },
  }
}

/** Rejects with `HostLockedError` when the state folder already has a host. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { paths } = options
  const runtimeSurvived = existsSync(join(paths.runtime, 'host.lock'))
  makeRuntimeFolder(paths)
  makePrivateFolder(paths.home)
  const unlock = acquireHostLock(paths)
  try {
    return await run(options, runtimeSurvived, unlock)
  } catch (error) {
    unlock()
    throw error
  }
}
