// All the remotes of the local host. Each has its own link and queue, so none waits for another.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { HostError } from '../../shared/protocol/messages'
import type { Params } from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { Progress } from '../../shared/protocol/remote'
import {
  type Layout,
  LOCAL_HOST,
  type Notice,
  type RestoreCause,
} from '../../shared/protocol/state'
import type { Log } from '../base/log'
import type { LocalMachine } from '../machine/local-machine'
import type { StoredRemote } from '../machine/store/stored-remote'
import type { TerminalColours } from '../machine/terminal/contract'
import type { HostParts } from '../server/host-parts'
import { removeWorkspace } from '../server/layout/layout'
import type { Hub } from './hub'
import { LastLists } from './last-lists'
import type { Link } from './link-contract'
import { Prompts } from './prompts'
import { Remote } from './remote'
import { listSshHosts } from './ssh/config-hosts'
import { parseDestination } from './ssh/destination'
import { openLink } from './ssh/link'

const CLOCK_CHECK_MS = 2000
/** A timer this late means that the machine slept. A headless host has no other notice of that. */
const SLEPT_MS = 10_000

export class Remotes implements Hub {
  readonly prompts: Prompts
  readonly lastLists: LastLists
  readonly log: Log
  private readonly remotes = new Map<string, Remote>()
  private themeColours: TerminalColours | null = null
  private isStaged = false
  private clock?: NodeJS.Timeout

  constructor(
    private readonly host: HostParts,
    private readonly local: LocalMachine,
  ) {
    this.log = host.log
    this.lastLists = new LastLists(host.paths.lastLists)
    this.prompts = new Prompts(host.feed)
  }

  /** Shows the stored panes and starts connecting, without waiting for any remote. */
  start(): void {
    for (const stored of this.host.store.loaded.remotes)
      this.remotes.set(stored.name, new Remote(stored, this))
    for (const remote of this.all()) remote.keeper.connect()
    this.host.onSettingsChange(() => {
      for (const remote of this.all()) void remote.defineAgents()
    })
    let checkedAt = Date.now()
    this.clock = setInterval(() => {
      if (Date.now() - checkedAt > SLEPT_MS) this.wake()
      checkedAt = Date.now()
    }, CLOCK_CHECK_MS)
  }

  /** Ends the links. The remotes' agents run on. */
  stop(): void {
    clearInterval(this.clock)
    for (const remote of this.all()) remote.keeper.stop('Reprise is stopping here.')
  }

  all(): Remote[] {
    return [...this.remotes.values()]
  }

  named(name: string): Remote {
    const remote = this.remotes.get(name)
    if (remote) return remote
    throw new HostError('not-found', `There is no host "${name}". See "reprise remote list".`)
  }

  candidates(): ReturnType<typeof listSshHosts> {
    return listSshHosts(homedir())
  }

  add({ name, destination, sshArgs = [] }: Params<'remote.add'>): void {
    parseDestination(destination)
    const known = this.remotes.get(name)
    if (known?.reaches(destination, sshArgs)) {
      if (!known.keeper.live) known.keeper.connect()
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
    const remote = new Remote(stored, this)
    this.remotes.set(name, remote)
    this.stage(stored)
    remote.keeper.connect()
  }

  remove(name: string): void {
    const remote = this.named(name)
    remote.keeper.stop('Removed.')
    this.remotes.delete(name)
    this.lastLists.forget(name)
    this.host.store.stageRemote(name, null)
    this.isStaged = true
    const own = this.layout().workspaces.filter(({ host }) => host === name)
    const layout = own.reduce((rest, { id }) => removeWorkspace(rest, id), this.layout())
    const removed = remote.panes.open().map(({ view }) => view.id)
    remote.panes.copies.clear()
    remote.panes.isDirty = false
    this.show({ open: [], layout, removed })
    for (const { id } of this.host.feed.state.notices) {
      if (id.startsWith(`${name}/`)) this.host.feed.withdraw(id)
    }
  }

  wake(): void {
    for (const remote of this.all()) void remote.keeper.wake()
  }

  setColours(colours: TerminalColours): void {
    this.themeColours = colours
    // One that is out of reach gets them when it returns.
    for (const remote of this.all()) remote.call('terminal.setColours', colours).catch(() => {})
  }

  colours(): TerminalColours | null {
    return this.themeColours
  }

  layout(): Layout {
    return this.host.places.layout
  }

  hasPane(paneId: PaneId): boolean {
    const { panes, closedPanes } = this.host.feed.state
    return Object.hasOwn(panes, paneId) || closedPanes.some(({ id }) => id === paneId)
  }

  asksFirst(): boolean {
    return this.host.settings().restore === 'ask'
  }

  customAgents(): object {
    return this.host.settings().customAgents
  }

  async openLink(
    { name, destination, sshArgs }: StoredRemote,
    signal: AbortSignal,
    progress: (progress: Progress) => void,
  ): Promise<Link> {
    const { paths, login } = this.host
    return openLink({
      destination,
      sshArgs,
      env: await login.base(),
      bundleDir: this.host.bundleDir,
      cacheDir: join(paths.home, 'downloads'),
      runtimeDir: paths.runtime,
      nodeMirror: this.host.settings().nodeMirror,
      ask: (prompt, asked) =>
        this.prompts.ask({ ...prompt, host: name }, AbortSignal.any([signal, asked])),
      progress,
      signal,
    })
  }

  stage(remote: StoredRemote): void {
    this.host.store.stageRemote(remote.name, remote)
    this.isStaged = true
  }

  show({ open, layout, removed }: { open: Pane[]; layout: Layout; removed: PaneId[] }): void {
    const { feed, store } = this.host
    const isMoved = layout !== this.layout()
    if (isMoved) store.stageLayout(layout)
    if (isMoved || this.isStaged) store.commit('synced')
    this.isStaged = false
    for (const pane of open) feed.setPane(pane)
    feed.set('layout', layout)
    for (const paneId of removed) feed.removePane(paneId)
    feed.set(
      'remotes',
      this.all().map((remote) => remote.describe()),
    )
    this.local.showClosedElsewhere(this.all().flatMap((remote) => remote.panes.closed()))
  }

  showNotices(host: string, notices: Notice[], before: Notice[]): void {
    const { feed } = this.host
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
    this.local.reportElsewhere(host, cause, paneIds)
  }
}
