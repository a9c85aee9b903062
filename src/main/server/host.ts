// Starts a host on a state folder, and takes it down again.

import { existsSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ClientChannel } from '../../shared/protocol/client'
import {
  type ClientMessage,
  type HostMessage,
  PROTOCOL_VERSION,
} from '../../shared/protocol/messages'
import type { HostInfo, HostState } from '../../shared/protocol/state'
import { makePrivateFolder } from '../base/files'
import { createLog } from '../base/log'
import { channelPair } from '../base/transport/channel-pair'
import { LoginEnvironment } from '../machine/environment/login-environment'
import { StateFeed } from '../machine/host/state-feed'
import { CAPABILITIES, VERSION } from '../machine/host/version'
import { openLocalMachine } from '../machine/local-machine'
import { acquireHostLock } from '../machine/store/lock'
import { Store } from '../machine/store/store'
import { EMPTY_STATE } from '../machine/store/stored-state'
import { makeRuntimeFolder, type StatePaths } from '../platform/paths'
import { listenForClients } from '../platform/socket'
import { Remotes } from '../remote/remotes'
import { serveConnection } from './connection'
import type { HostParts } from './host-parts'
import { LayoutKeeper } from './layout/layout-keeper'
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

function createContext(options: HostOptions): HostParts {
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
  return {
    paths,
    bundleDir,
    store,
    feed,
    log,
    places: new LayoutKeeper(store, feed),
    login: new LoginEnvironment(process.env, (message) => warn('login', message)),
    settings: () => settings.current(),
    onSettingsChange: (listener) => void settingsListeners.push(listener),
  }
}

async function run(
  options: HostOptions,
  runtimeSurvived: boolean,
  unlock: () => void,
): Promise<Host> {
  const { paths } = options
  const host = createContext(options)
  const { log, store, feed } = host
  const machine = await openLocalMachine({ ...host, runtimeSurvived })
  const remotes = new Remotes(host, machine)
  const { promise: stopped, resolve: markStopped } = Promise.withResolvers<void>()
  let shutDown: Promise<void> | undefined
  const stop = (timeoutSeconds?: number): Promise<void> => {
    const drained = machine.stopPanes(timeoutSeconds)
    shutDown ??= drained.then(async () => {
      remotes.stop()
      await machine.dispose()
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
  const served = servedHost(host, machine, remotes, stop)

  host.onSettingsChange(machine.settingsChanged)
  machine.load()
  remotes.start()
  await machine.restore()
  const stopListening = await listenForClients(paths, (channel) => serveConnection(channel, served))
  log(`Started ${VERSION} as ${process.pid}, with ${Object.keys(feed.state.panes).length} panes.`)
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
