// This computer as a machine: builds the parts that run its panes, and takes them down again.

import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { callTo } from '../../shared/protocol/methods'
import type { PaneId } from '../../shared/protocol/pane'
import type { ClosedPane, RestoreCause } from '../../shared/protocol/state'
import type { Log } from '../base/log'
import { sessionWarnings } from '../platform/login-session'
import type { StatePaths } from '../platform/paths'
import { processTable } from '../platform/processes'
import { changeHostSetup } from '../platform/service/host-setup'
import { AgentStores } from './agent-stores/agent-stores'
import { consentMethods } from './agent-stores/consent-methods'
import { checkLive } from './check/disk-check'
import { TurnCheckpoints } from './checkpoints/turn-checkpoints'
import type { LoginEnvironment } from './environment/login-environment'
import { gitMethods } from './git/git-methods'
import { Repositories } from './git/repositories'
import { Asks } from './history/ask'
import { CopySchedule } from './history/copy-schedule'
import { History } from './history/history'
import { SessionNotes } from './history/notes'
import { tokensOf } from './history/tokens'
import { TurnKeeper } from './history/turn-keeper'
import type { Places } from './host/places'
import type { StateFeed } from './host/state-feed'
import { Integration } from './launch/integration'
import type { Machine, MachineMethod } from './machine'
import { publishAgents, refreshAgents } from './methods/agent-list'
import { fileMethods } from './methods/file-methods'
import { historyMethods } from './methods/history-methods'
import { moveParts } from './methods/move-methods'
import { paneMethods } from './methods/pane-methods'
import { promptMethods } from './methods/prompt-methods'
import { resumeRecord } from './methods/resume-record'
import { reviewMethods, turnGuard } from './methods/review-methods'
import { runSelftestCommand } from './methods/selftest'
import type { Departures } from './moves/departures'
import type { LivePane } from './pane/live-pane'
import { withFailedResumes } from './pane/state/failed-resume'
import { openPaneParts } from './pane-parts'
import { PlannedStop } from './restore/planned-stop'
import { changeReport, reportElsewhere } from './restore/report'
import { Restorer } from './restore/restorer'
import type { ReadSettings } from './settings/machine-settings'
import type { Store } from './store/store'
import type { Ledgers } from './store/turns'
import { keepColours } from './terminal/last-colours'
import { portsOf } from './watch/ports'
import { stayAwakeWhileWorking } from './watch/stay-awake'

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

export interface LocalMachine extends Machine {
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
  /**
   * Begins the restore, which goes on in the background.
   * @param mayResume what a pane must wait for, if anything, before its agent is started
   */
  restore(mayResume?: (paneId: PaneId) => Promise<unknown> | null): Promise<void>
  yieldTo: Departures['yieldTo']
  /**
   * The planned stop of every pane. Calling again can only bring the deadline forward.
   * @returns why some panes did not stop
   */
  stopPanes(timeoutSeconds?: number): Promise<string[]>
  /** Frees timers, threads and the hook listener. After `restore`, call `stopPanes` first. */
  dispose(): Promise<void>
}

export async function openLocalMachine(needs: LocalMachineNeeds): Promise<LocalMachine> {
  const { paths, bundleDir, store, feed, places, login, settings, log, runtimeSurvived } = needs
  // An id that matches no other boot's, so that no stored pid is trusted.
  const bootId = await processTable.bootId().catch((error: unknown) => {
    log(`This boot could not be told from others: ${error}`)
    return `unknown-${randomUUID()}`
  })
  const boot = { bootId, runtimeSurvived }
  const stores = new AgentStores(paths, bundleDir)
  const sources = { login, stores, settings }
  const integration = new Integration(paths.integration, bundleDir)
  const open = new Map<PaneId, LivePane>()
  const notes = new SessionNotes(store.loaded.notes, (note, durability) => {
    // What a full disk refuses stays staged, and the store has told the user.
    store.stageNote(note)
    store.commit(durability)
  })
  const ledgers = (): Ledgers => panes.allLedgers()
  const history = new History({ ...sources, paths, bundleDir, panes: open, ledgers }, notes)
  const repositories = new Repositories(paths, login)
  const allPanes = (): LivePane[] => panes.all()
  const checkpoints = new TurnCheckpoints({ bundleDir, repositories, settings, allPanes, log })
  const parts = await openPaneParts({
    ...{ paths, bundleDir, store, feed, places, log, sources, integration, open },
    putBack: (session) => history.putBack(session),
    keep: (pane, request) => keeper.keep(pane, request),
    changed: (pane) => checkpoints.tend(pane),
  })
  const copies = new CopySchedule({ panes: open, login, stores, feed, log }, history)
  const keeper = new TurnKeeper({ stores, login, copies, log })
  /** Settles once the turns that have ended are on the disk, in stores, repositories and the ledger. */
  const settleTurns = (pane?: LivePane): Promise<void> =>
    Promise.all([keeper.settle(pane), checkpoints.settle(pane)]).then(() => store.synced())
  const { panes, creator, tracker, chores, terminals } = parts
  // The helper then loads while the login's environment is being read.
  if (store.loaded.panes.some(({ launch, closed }) => launch && !closed)) stores.warmUp()
  const asks = new Asks(history)
  const restorer = new Restorer({ panes, sources, store, feed, places, log }, boot)
  const plannedStop = new PlannedStop({
    panes,
    feed,
    markPlanned: () => restorer.markStopping(),
  })
  const uploads = join(paths.home, 'uploads')
  const moves = moveParts({
    paths,
    sources,
    panes,
    creator,
    repositories,
    history,
    uploads,
    settleTurns,
    log,
  })
  const stopStayingAwake = stayAwakeWhileWorking(feed)
  const agentList = { ...sources, feed, integration }
  publishAgents(agentList, login.inherited)
  void refreshAgents(agentList)

  return {
    call: callTo<MachineMethod>({
      ...paneMethods(panes, creator, store, settings, settleTurns),
      ...promptMethods(panes, sources),
      'pane.tokens': async ({ pane: name }) => {
        const pane = panes.find(name)
        // The agent's write of its last turn may trail that turn's end.
        await settleTurns(pane)
        return tokensOf(sources, pane.record)
      },
      'pane.ports': ({ panes: ids }) => portsOf(ids.flatMap((id) => panes.get(id) ?? [])),
      ...fileMethods(panes, uploads, { login, settings, log }),
      ...consentMethods(stores, login, () => refreshAgents(agentList)),
      ...gitMethods(repositories, turnGuard(panes)),
      ...reviewMethods({ panes, repositories, stores, checkpoints, store, feed }, settleTurns),
      ...historyMethods(history, asks, panes, () => chores.forecastAll()),
      ...moves.methods,
      'records.resume': (params) => resumeRecord(panes, restorer, moves.berths, params),
      'restore.run': ({ paneIds }) => restorer.answer(paneIds),
      'restore.dismiss': () => changeReport(feed, { dismissed: true }),
      'restore.check': async () => {
        login.forget()
        await settleTurns()
        const [check] = await Promise.all([
          checkLive({ paths, sources, panes, store, feed }),
          chores.forecastAll(),
        ])
        return withFailedResumes(check, (id) => panes.get(id)?.state)
      },
      'agents.list': () => refreshAgents(agentList),
      'host.keepWaiting': () => plannedStop.keepWaiting(),
      'host.selftest': ({ timeoutSeconds }) => runSelftestCommand(bundleDir, timeoutSeconds),
      'host.setUp': async ({ command, service }) => {
        const context = { paths, bundleDir, loginEnv: await login.base() }
        const setup = await changeHostSetup(context, { command, service })
        return { ...setup, warnings: [...setup.warnings, ...(await sessionWarnings())] }
      },
      'notice.dismiss': ({ noticeId }) => feed.withdraw(noticeId),
      'terminal.setColours': (colours) => {
        terminals.setColours(colours)
        keepColours(paths.lastColours, colours)
      },
    }),
    attach: (paneId, send) => panes.find(paneId).terminal.attach(send),
    recordOf: (paneId) => panes.get(paneId)?.record,
    settingsChanged: () => void refreshAgents(agentList),
    agentsDefined: () => void publishAgents(agentList, login.inherited),
    showClosedElsewhere: (closed) => panes.showClosedElsewhere(closed),
    reportElsewhere: (host, cause, paneIds) => reportElsewhere(feed, host, cause, paneIds),
    load: () => panes.load(),
    yieldTo: (...args) => moves.departures.yieldTo(...args),
    async restore(mayResume) {
      await tracker.drainSpool()
      for (const pane of panes.all()) {
        const wait = mayResume?.(pane.id)
        if (wait) pane.hold(() => wait).catch(() => {})
      }
      restorer.begin()
    },
    stopPanes: (timeoutSeconds) => plannedStop.request(timeoutSeconds),
    async dispose() {
      await panes.finishClosing()
      restorer.dispose()
      moves.departures.stop()
      stopStayingAwake()
      asks.cancelAll()
      copies.stop()
      await Promise.all([keeper.stop(), checkpoints.stop()])
      await history.stop()
      await Promise.all([parts.dispose(), stores.dispose()])
    },
  }
}
