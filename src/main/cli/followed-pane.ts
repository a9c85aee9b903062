// A pane that a command keeps an eye on, and calls to it that outlast a dropped link.
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import type { Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { within } from '../base/async'
import { findPane } from '../machine/host/find-pane'
import { connectFor, onChosenHost } from './remote-link'
import { Failure, warn } from './stderr'
import type { CommonOptions } from './support'

/** With `--host`, only that host's panes count, so that a name that two hosts have can be used. */
function findOnHost(state: HostState, idOrName: string, options: CommonOptions): Pane {
  const chosen = onChosenHost(options, Object.values(state.panes))
  if (chosen.some(({ id, name }) => id === idOrName || name === idOrName))
    return findPane(
      { ...state, panes: Object.fromEntries(chosen.map((pane) => [pane.id, pane])) },
      idOrName,
    )
  const { host } = findPane(state, idOrName)
  throw new HostError('not-found', `Pane "${idOrName}" is on ${host}, not on ${options.host}.`)
}

export async function connectToPane(
  idOrName: string,
  options: CommonOptions,
): Promise<{ client: HostClient; pane: Pane }> {
  const client = await connectFor(options)
  return { client, pane: findOnHost(await client.call('state.get', {}), idOrName, options) }
}

type Watcher = (pane: Pane, state: HostState) => void

export class FollowedPane {
  private isConnected = true
  private timesSeenOffline = 0
  private watcher?: Watcher
  private onChange = (): void => {}

  /** @param pane as last seen, also once it has been closed */
  private constructor(
    readonly client: HostClient,
    private state: HostState,
    public pane: Pane,
  ) {
    void client.closed.then(() => {
      this.isConnected = false
      this.onChange()
    })
  }

  static async openAll<const Names extends string[]>(
    idsOrNames: Names,
    options: CommonOptions,
  ): Promise<{ [At in keyof Names]: FollowedPane }> {
    const client = await connectFor(options)
    const followed: FollowedPane[] = []
    let latest!: HostState
    await client.subscribe((state) => {
      latest = state
      for (const one of followed) one.take(state)
    })
    for (const idOrName of idsOrNames)
      followed.push(new FollowedPane(client, latest, findOnHost(latest, idOrName, options)))
    return followed as { [At in keyof Names]: FollowedPane }
  }

  /** Calls `watcher` now, and with every later state. */
  watch(watcher: Watcher): void {
    this.watcher = watcher
    watcher(this.pane, this.state)
  }

  /** @param deadline by `performance.now()` @returns false if that came first */
  async until(condition: (pane: Pane) => boolean, deadline: number): Promise<boolean> {
    while (!condition(this.pane)) {
      if (!this.isConnected) throw new HostError('disconnected', 'The host stopped.')
      if (!this.state.panes[this.pane.id] && !this.isMoving())
        throw new HostError('not-found', `Pane ${this.pane.id} was closed.`)
      if (performance.now() >= deadline) return false
      const changed = new Promise<void>((resolve) => {
        this.onChange = resolve
      })
      await beforeDeadline(deadline, changed)
    }
    return true
  }

  /** Makes a call that is safe to repeat, and again whenever the link has dropped, or the pane moved, under it. */
  async acrossLinks<T>(call: () => Promise<T>, deadline: number): Promise<T> {
    for (;;) {
      const before = this.timesSeenOffline
      const { host } = this.pane
      try {
        return await call()
      } catch (error) {
        if (!(error instanceof HostError)) throw error
        if (error.code === 'not-found' && (await this.hasLeft(host, deadline))) continue
        if (error.code !== 'failed') throw error
        // The answer comes after the news of a link that has dropped.
        const { offline } = await this.client.call('pane.get', { pane: this.pane.id })
        if (!offline && this.timesSeenOffline === before) throw error
      }
      warn(`The link to ${this.pane.host} is down. Waiting for it to return.`)
      await this.untilInReach(deadline)
    }
  }

  /** Throws once the deadline has passed, or no further try will be made. */
  async untilInReach(deadline: number): Promise<void> {
    await this.until(({ offline }) => !offline || this.link()?.state === 'stopped', deadline)
    if (this.pane.offline) throw this.outOfReach()
  }

  /** Waits out the try that is under way, and no further one. */
  async requireInReach(): Promise<void> {
    await this.until(() => this.link()?.state !== 'connecting', Infinity)
    if (this.pane.offline) throw this.outOfReach()
  }

  outOfReach(): Failure {
    const why = this.link()?.message ?? 'It has stopped answering.'
    return new Failure('unreachable', `${this.pane.host} is out of reach. ${why}`)
  }

  /** For a moment of its move, a pane is on neither machine. */
  private isMoving(): boolean {
    return this.state.moves?.some(({ pane }) => pane === this.pane.id) ?? false
  }

  private async hasLeft(host: string, deadline: number): Promise<boolean> {
    if (this.isMoving()) await this.until(() => !this.isMoving(), deadline)
    return this.pane.host !== host && Object.hasOwn(this.state.panes, this.pane.id)
  }

  private link(): HostState['remotes'][number] | undefined {
    return this.state.remotes.find(({ name }) => name === this.pane.host)
  }

  private take(state: HostState): void {
    this.state = state
    this.pane = state.panes[this.pane.id] ?? this.pane
    if (this.pane.offline) this.timesSeenOffline++
    this.watcher?.(this.pane, state)
    this.onChange()
  }
}

/** Null if the deadline, by `performance.now()`, comes first. */
export function beforeDeadline<T>(deadline: number, promise: Promise<T>): Promise<T | null> {
  if (deadline === Infinity) return promise
  return within(Math.max(0, deadline - performance.now()), promise, null)
}
