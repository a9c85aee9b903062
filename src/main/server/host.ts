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
import type { Role } from '../../shared/protocol/roles'
import { DISK_NOTICE, savingProblem } from '../../shared/protocol/saving'
import { type HostInfo, type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { pollUntil } from '../base/async'
import { makePrivateFolder } from '../base/files'
import { createLog, type Log } from '../base/log'
import { channelPair } from '../base/transport/channel-pair'
import { LoginEnvironment } from '../machine/environment/login-environment'
import { StateFeed } from '../machine/host/state-feed'
import { CAPABILITIES, VERSION } from '../machine/host/version'
import { openLocalMachine } from '../machine/local-machine'
import { acquireHostLock } from '../machine/store/lock'
import { noteStateVolume, requireStateVolume } from '../machine/store/state-volume'
import { Store } from '../machine/store/store'
import { EMPTY_STATE } from '../machine/store/stored-state'
import { makeRuntimeFolder, type StatePaths } from '../platform/paths'
import { listenForClients, type ServerChannel } from '../platform/socket'
import { remoteMethods } from '../remote/remote-methods'
import { Remotes } from '../remote/remotes'
import { type ServedHost, serveConnection } from './connection'
import { EventCommand } from './events/event-command'
import { followEvents } from './events/follow-events'
import { hostMethods } from './host-methods'
import { SharedLayout } from './layout/shared-layout'
import { layoutMethods } from './layout-methods'
import { Hosts } from './moves/hosts'
import { Journal } from './moves/journal'
import { moveMethods } from './moves/move-methods'
import { Mover } from './moves/mover'
import { Standby } from './moves/standby'
import { StandbyChoice } from './moves/standby-choice'
import { Router } from './router'
import { LiveSettings } from './settings/live-settings'
import { DEFAULT_SETTINGS, type Settings, shownSettings } from './settings/settings'
import { taskMethods } from './task-methods'
import { Teardown } from './teardown'
import { Typing } from './typing'
import { WebAccess } from './web/web-access'
import { webMethods } from './web/web-methods'

/** A client that has stopped reading holds up the host's exit no longer than this. */
const LAST_ANSWERS_LIMIT_MS = 2000

export interface HostOptions {
  paths: StatePaths
  /** The folder of `reprise.cjs`, with its worker and resources. */
  bundleDir: string
  mode: HostInfo['mode']
}

export interface Host {
  connect(role?: Role): ClientChannel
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
    moves: [],
    standby: null,
    prompts: [],
    ...shownSettings(DEFAULT_SETTINGS),
  }
}

/** Shows a problem as a notice and logs it, or with null withdraws the notice. */
type Warn = (id: string, message: string | null, isLasting?: boolean) => void

function warner(feed: StateFeed, log: Log): Warn {
  return (id, message, isLasting = false) => {
    if (message === null) return feed.withdraw(id)
    if (!feed.state.notices.some((notice) => notice.message === message)) log(message)
    feed.notify({ id, level: isLasting ? 'error' : 'warning', message, dismissable: !isLasting })
  }
}

function openStore(paths: StatePaths, warn: Warn): Store {
  return new Store(paths, {
    recovered: (message) => warn('recovered', message),
    writeProblem: (problem) => warn(DISK_NOTICE, problem, true),
  })
}

interface Start extends HostOptions {
  log: Log
  teardown: Teardown
  runtimeSurvived: boolean
}

/** Builds the parts and begins the restore. Each part's undoing is noted as soon as it exists. */
async function startParts(start: Start): Promise<{ served: ServedHost } & Omit<Host, 'connect'>> {
  const { paths, bundleDir, log, teardown, runtimeSurvived } = start
  const feed = new StateFeed(initialState(start))
  const warn = warner(feed, log)
  const store = openStore(paths, warn)
  /** What the stop could not save, or could not end. */
  const stopProblems: string[] = []
  teardown.add('close the database', () => {
    const problem = store.close() ?? savingProblem(feed.state.notices)
    if (problem) stopProblems.push(problem)
  })
  warn('lost', store.lost)

  const liveSettings = new LiveSettings(paths, feed)
  const settings = (): Settings => liveSettings.current()
  const login = new LoginEnvironment(process.env, (message) => warn('login', message))
  const layout = new SharedLayout(store, feed)
  const journal = new Journal(join(paths.moves, 'journal.json'))
  for (const { paneId, stage } of journal.all) if (stage === 'open') layout.pinned.add(paneId)
  const common = { paths, bundleDir, store, feed, log, login, settings }
  const places = layout.placesOn(LOCAL_HOST)
  const local = await openLocalMachine({ ...common, places, runtimeSurvived })
  teardown.add("free this machine's threads and timers", () => local.dispose())
  local.load()

  const remotes = new Remotes({
    ...common,
    local,
    placesOn: (host) => layout.placesOn(host),
    isMoving: (paneId) => layout.pinned.has(paneId),
  })
  teardown.add('end the links to remotes', () => remotes.stop())
  remotes.start()
  const stopFollowingSettings = liveSettings.onChange(() => {
    local.settingsChanged()
    remotes.settingsChanged()
  })
  teardown.add('stop following the settings', stopFollowingSettings)

  const onEvent = new EventCommand({
    command: () => settings().onEvent,
    environment: () => login.base(),
    warn,
  })
  teardown.add('end the onEvent command', () => onEvent.stop())
  const follow = followEvents(
    async (pane) => {
      const host = remotes.hostOf(pane)
      return (host ? remotes.machine(host) : local).call('pane.turns', { pane })
    },
    (event) => onEvent.add(event),
  )
  follow(feed.state)
  teardown.add(
    'stop following events',
    feed.subscribe(() => follow(feed.state)),
  )

  /** Set by a planned stop. After a failed start, the panes are stopped without waiting. */
  let drained: Promise<string[]> | undefined
  teardown.add('stop the panes', async () =>
    stopProblems.push(...(await (drained ?? local.stopPanes(0)))),
  )
  const typing = new Typing()
  const hosts = new Hosts(local, remotes, () => feed.state, typing)
  const mover = new Mover({ hosts, journal, feed, layout, log })
  teardown.add('stop moves', () => mover.stop())
  const choice = new StandbyChoice(join(paths.moves, 'standby.json'))
  const standby = new Standby({ hosts, choice, feed, layout, local })
  teardown.add('stop copying to the standby', () => standby.stop())
  standby.tend()
  await local.restore((paneId) => standby.mayResume(paneId))

  const { promise: stopped, resolve: markStopped } = Promise.withResolvers<void>()
  let shutDown: Promise<void> | undefined
  const stop = (timeoutSeconds?: number): Promise<void> => {
    drained = (async () => local.stopPanes(timeoutSeconds))()
    shutDown ??= teardown.run().then(() => {
      log(['Stopped.', ...stopProblems].join(' '))
      // Whoever asked gets their answer before the process may exit.
      setImmediate(markStopped)
    })
    return shutDown
  }
  const stopAndTell = (timeoutSeconds?: number): Promise<string[]> =>
    stop(timeoutSeconds).then(() => stopProblems)
  const agentsDefined = (): void => local.agentsDefined()
  const web = new WebAccess({
    ...{ stateFolder: paths.home, bundleDir, feed },
    serve: (channel, role) => serveConnection(channel, served, role, { hasOwnView: true }),
    warn: (message) => warn('web', message),
  })
  teardown.add('stop serving browsers', () => web.dispose())
  const handlers = {
    ...webMethods(web, remotes),
    ...hostMethods({ paths, feed, stop: stopAndTell, agentsDefined, refreshSettings: settings }),
    ...layoutMethods(feed, layout),
    ...taskMethods(feed, layout),
    ...moveMethods(feed, hosts, mover, standby),
    ...remoteMethods(remotes),
  }
  const router = new Router({ feed, layout, local, remotes, handlers })
  log(`Started ${VERSION} as ${process.pid}, with ${Object.keys(feed.state.panes).length} panes.`)
  const served: ServedHost = {
    feed,
    layout,
    router,
    typing,
    log,
    recordOf: (id) => local.recordOf(id),
  }
  await web.resume()
  return { served, stop, stopped }
}

/**
 * Rejects with `HostLockedError` when the state folder already has a host. After any failure,
 * nothing that it started is left running.
 */
export async function startHost(options: HostOptions): Promise<Host> {
  const { paths } = options
  requireStateVolume(paths)
  const runtimeSurvived = existsSync(join(paths.runtime, 'host.lock'))
  makeRuntimeFolder(paths)
  makePrivateFolder(paths.home)
  const log = createLog(paths.logFile)
  const teardown = new Teardown(log)
  const lock = acquireHostLock(paths)
  teardown.add('release the lock', lock.release)
  try {
    noteStateVolume(paths)
  } catch (error) {
    log(`The state folder's volume could not be noted: ${messageOf(error)}`)
  }

  let served: ServedHost | undefined
  teardown.add('remove the runtime folder', () => {
    // The next host tells a crash from a reboot by this folder, so a failed start leaves it as found.
    if (!served && runtimeSurvived) return
    // Windows deletes no file that is open.
    lock.releaseRuntimeFile()
    rmSync(paths.runtime, { recursive: true, force: true })
  })
  /** Clients that come early wait, unread, until the panes are loaded and marked as pending. */
  const clients = new Set<ServerChannel>()
  const accept = (channel: ServerChannel): void => {
    clients.add(channel)
    channel.onClose(() => clients.delete(channel))
    if (served) serveConnection(channel, served, 'everything')
  }
  const sendClientsAway = (): void => {
    for (const channel of clients) channel.close()
  }
  try {
    // First, so that a host that nobody could reach starts no agent.
    const stopListening = await listenForClients(paths, accept)
    teardown.add('stop listening', stopListening)
    const {
      stop,
      stopped,
      served: ready,
    } = await startParts({ ...options, log, teardown, runtimeSurvived })
    served = ready
    for (const channel of clients) serveConnection(channel, ready, 'everything')
    return {
      stop,
      stopped: stopped.then(async () => {
        sendClientsAway()
        // Writes to a Windows pipe take several turns, and an exit would drop the last answers.
        await pollUntil(() => clients.size === 0, LAST_ANSWERS_LIMIT_MS)
      }),
      connect(role = 'everything') {
        const [client, server] = channelPair<HostMessage, ClientMessage>()
        serveConnection(server, ready, role)
        return client
      },
    }
  } catch (error) {
    log(`The host could not start: ${messageOf(error)}`)
    await teardown.run()
    sendClientsAway()
    throw error
  }
}
