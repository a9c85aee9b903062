// All the remotes of the local host. Each has its own link and queue, so none waits for another.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { HostError } from '../../shared/protocol/messages'
import type { MethodOn, Params, Result } from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { Progress } from '../../shared/protocol/remote'
import { LOCAL_HOST, type Notice, type RestoreCause } from '../../shared/protocol/state'
import type { Log } from '../base/log'
import type { LoginEnvironment } from '../machine/environment/login-environment'
import type { StateFeed } from '../machine/host/state-feed'
import type { LocalMachine } from '../machine/local-machine'
import type { Machine } from '../machine/machine'
import type { Store } from '../machine/store/store'
import type { StoredRemote } from '../machine/store/stored-remote'
import type { TerminalColours } from '../machine/terminal/contract'
import type { StatePaths } from '../platform/paths'
import { LastSessionList } from './last-session-list'
import type { Link } from './link-contract'
import { openLink } from './open-link'
import { Remote } from './remote'
import { machineOf } from './remote-machine'
import type { RemoteOwner } from './remote-owner'
import type { RemotePlaces } from './remote-places'
import { listSshHosts } from './ssh/config-hosts'
import { SshPrompts } from './ssh-prompts'
import { transportFor } from './transports'
import { listDistributions } from './wsl/program'

const CLOCK_CHECK_MS = 2000
/** A timer this late means that the machine slept. A headless host has no other notice of that. */
const SLEPT_MS = 10_000

export interface RemotesNeeds {
  paths: StatePaths
  /** The host bundle, to install on a remote. */
  bundleDir: string
  store: Pick<Store, 'loaded' | 'stageRemote' | 'commit'>
  feed: StateFeed
  log: Log
  login: LoginEnvironment
  /** The local machine keeps the list of closed panes and the restore report for all machines. */
  local: Pick<LocalMachine, 'showClosedElsewhere' | 'reportElsewhere'>
  settings(): { restore: 'auto' | 'ask'; customAgents: object; nodeMirror: string }
  placesOn(host: string): RemotePlaces
  isMoving(paneId: PaneId): boolean
}

/** A question's full text may hold a secret, so only its masked summary is stored. */
function withoutQuestionText(pane: Pane): Pane {
  const blank = { command: null, change: null, detail: null, canAnswer: false }
  return pane.question ? { ...pane, question: { ...pane.question, ...blank } } : pane
}

export class Remotes implements RemoteOwner {
  readonly sshPrompts: SshPrompts
  readonly log: Log
  private readonly remotes = new Map<string, Remote>()
  private themeColours: TerminalColours | null = null
  private isStaged = false
  private clock?: NodeJS.Timeout

  constructor(private readonly needs: RemotesNeeds) {
    this.log = needs.log
    this.sshPrompts = new SshPrompts(needs.feed)
  }

  /** Shows the stored panes and starts connecting, without waiting for any remote. */
  start(): void {
    for (const stored of this.needs.store.loaded.remotes) this.open(stored)
    for (const remote of this.all()) remote.link.connect()
    let checkedAt = Date.now()
    this.clock = setInterval(() => {
      if (Date.now() - checkedAt > SLEPT_MS) this.wake()
      checkedAt = Date.now()
    }, CLOCK_CHECK_MS)
  }

  /** Ends the links. The remotes' agents run on. */
  stop(): void {
    clearInterval(this.clock)
    for (const remote of this.all()) remote.link.stop('Reprise is stopping here.')
  }

  settingsChanged(): void {
    for (const remote of this.all()) void remote.defineAgents()
  }

  machine(name: string): Machine {
    return machineOf(this.named(name))
  }

  callEach<M extends MethodOn<'every-machine'>>(
    method: M,
    params: Params<M>,
  ): Promise<Result<M>>[] {
    // Kept for the remotes that connect later.
    if (method === 'terminal.setColours') this.themeColours = params as TerminalColours
    return this.all().map((remote) => machineOf(remote).call(method, params))
  }

  /** The remote that has this pane, open or closed. */
  hostOf(paneId: PaneId): string | undefined {
    return this.all().find(({ panes }) => panes.copies.has(paneId))?.name
  }

  named(name: string): Remote {
    const remote = this.remotes.get(name)
    if (remote) return remote
    throw new HostError('not-found', `There is no host "${name}". See "reprise remote list".`)
  }

  candidates(): ReturnType<typeof listSshHosts> {
    return listSshHosts(homedir())
  }

  async distributions(): Promise<string[]> {
    return listDistributions(await this.needs.login.base())
  }

  add({ name, destination, sshArgs = [] }: Params<'remote.add'>): void {
    transportFor(destination).check({ destination, sshArgs })
    const known = this.remotes.get(name)
    if (known?.reaches(destination, sshArgs)) {
      if (!known.link.live) known.link.connect()
      return
    }
    if (known || name === LOCAL_HOST) {
      throw new HostError(
        'invalid',
        `There is already a host named "${name}". Choose another name, or remove that one.`,
      )
    }
    const stored: StoredRemote = {
      name,
      destination,
      sshArgs,
      info: null,
      reportedAt: null,
      panes: [],
    }
    const remote = this.open(stored)
    this.stage(stored)
    remote.link.connect()
  }

  remove(name: string): void {
    const remote = this.named(name)
    remote.link.stop('Removed.')
    this.remotes.delete(name)
    remote.lastSessions.forget()
    this.needs.store.stageRemote(name, null)
    this.isStaged = true
    const removed = remote.panes.open().map(({ view }) => view.id)
    for (const paneId of removed) remote.places.take(paneId)
    remote.places.clear()
    remote.panes.copies.clear()
    remote.panes.isDirty = false
    this.show({ open: [], places: remote.places, removed })
    for (const { id } of this.needs.feed.state.notices) {
      if (id.startsWith(`${name}/`)) this.needs.feed.withdraw(id)
    }
  }

  wake(): void {
    for (const remote of this.all()) void remote.link.wake()
  }

  colours(): TerminalColours | null {
    return this.themeColours
  }

  hasPane(paneId: PaneId): boolean {
    const { panes, closedPanes } = this.needs.feed.state
    return Object.hasOwn(panes, paneId) || closedPanes.some(({ id }) => id === paneId)
  }

  isMoving(paneId: PaneId): boolean {
    return this.needs.isMoving(paneId)
  }

  asksFirst(): boolean {
    return this.needs.settings().restore === 'ask'
  }

  customAgents(): object {
    return this.needs.settings().customAgents
  }

  async openLink(
    { name, destination, sshArgs }: StoredRemote,
    signal: AbortSignal,
    progress: (progress: Progress) => void,
  ): Promise<Link> {
    const { paths, login } = this.needs
    return openLink({
      destination,
      sshArgs,
      env: await login.base(),
      bundleDir: this.needs.bundleDir,
      cacheDir: join(paths.home, 'downloads'),
      runtimeDir: paths.runtime,
      nodeMirror: this.needs.settings().nodeMirror,
      ask: (prompt, asked) =>
        this.sshPrompts.ask({ ...prompt, host: name }, AbortSignal.any([signal, asked])),
      progress,
      signal,
    })
  }

  stage(remote: StoredRemote): void {
    const panes = remote.panes.map((copy) => ({ ...copy, view: withoutQuestionText(copy.view) }))
    this.needs.store.stageRemote(remote.name, { ...remote, panes })
    this.isStaged = true
  }

  show({ open, places, removed }: { open: Pane[]; places: RemotePlaces; removed: PaneId[] }): void {
    const { feed, store } = this.needs
    if (this.isStaged) store.commit('synced')
    this.isStaged = false
    for (const pane of open) feed.setPane(pane)
    places.commitIfChanged()
    for (const paneId of removed) feed.removePane(paneId)
    feed.set(
      'remotes',
      this.all().map((remote) => remote.describe()),
    )
    this.needs.local.showClosedElsewhere(this.all().flatMap((remote) => remote.panes.closed()))
  }

  showNotices(host: string, notices: Notice[], before: Notice[]): void {
    const { feed } = this.needs
    if (before.length > 0 && isDeepStrictEqual(notices, before)) return
    const own = notices.map((notice) => ({
      ...notice,
      id: `${host}/${notice.id}`,
      message: `${host}: ${notice.message}`,
    }))
    feed.set('notices', [
      ...feed.state.notices.filter(({ id }) => !id.startsWith(`${host}/`)),
      ...own,
    ])
  }

  report(host: string, cause: RestoreCause, paneIds: PaneId[]): void {
    this.needs.local.reportElsewhere(host, cause, paneIds)
  }

  private all(): Remote[] {
    return [...this.remotes.values()]
  }

  private open(stored: StoredRemote): Remote {
    const { name } = stored
    const listFile = join(this.needs.paths.lastLists, `${encodeURIComponent(name)}.json`)
    const remote = new Remote(
      stored,
      this,
      this.needs.placesOn(name),
      new LastSessionList(listFile),
    )
    this.remotes.set(name, remote)
    return remote
  }
}
