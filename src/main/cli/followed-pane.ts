// A pane that a command keeps an eye on, and calls to it that outlast a dropped link.
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import type { Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { within } from '../base/async'
import { findPane } from '../machine/host/find-pane'
import { connectFor } from './remote-link'
import { Failure, warn } from './stderr'
import type { CommonOptions } from './support'

/** `--host` must not be taken for a pane of the same name elsewhere. */
export function requireOnHost(pane: Pane, { host }: CommonOptions): Pane {
  if (host === undefined || host === pane.host) return pane
  throw new HostError(
    'not-found',
    `Pane ${pane.name ?? pane.id} is on ${pane.host}, not on ${host}.`,
  )
}

export async function connectToPane(
  idOrName: string,
  options: CommonOptions,
): Promise<{ client: HostClient; pane: Pane }> {
  const client = await connectFor(options)
  return { client, pane: requireOnHost(await client.call('pane.get', { pane: idOrName }), options) }
}

export class FollowedPane {
  /** As last seen, also once it has been closed. */
  pane: Pane
  private isConnected = true
  private timesSeenOffline = 0
  private onChange = (): void => {}

  private constructor(
    readonly client: HostClient,
    private state: HostState,
    idOrName: string,
  ) {
    this.pane = findPane(state, idOrName)
    void client.closed.then(() => {
      this.isConnected = false
      this.onChange()
    })
  }

  static async open(idOrName: string, options: CommonOptions): Promise<FollowedPane> {
    const client = await connectFor(options)
    const early: HostState[] = []
    let followed: FollowedPane | undefined
    await client.subscribe((state) => (followed ? followed.take(state) : early.push(state)))
    followed = new FollowedPane(client, early.at(-1) as HostState, idOrName)
    requireOnHost(followed.pane, options)
    return followed
  }

  /** @param deadline by `performance.now()` @returns false if that came first */
  async until(condition: (pane: Pane) => boolean, deadline: number): Promise<boolean> {
    while (!condition(this.pane)) {
      if (!this.isConnected) throw new HostError('disconnected', 'The host stopped.')
      if (!this.state.panes[this.pane.id])
        throw new HostError('not-found', `Pane ${this.pane.id} was closed.`)
      if (performance.now() >= deadline) return false
      const changed = new Promise<void>((resolve) => {
        this.onChange = resolve
      })
      await beforeDeadline(deadline, changed)
    }
    return true
  }

  /** Makes a call that is safe to repeat, and again whenever the link has dropped under it. */
  async acrossLinks<T>(call: () => Promise<T>, deadline: number): Promise<T> {
    for (;;) {
      const before = this.timesSeenOffline
      try {
        return await call()
      } catch (error) {
        if (!(error instanceof HostError) || error.code !== 'failed') throw error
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

  private link(): HostState['remotes'][number] | undefined {
    return this.state.remotes.find(({ name }) => name === this.pane.host)
  }

  private take(state: HostState): void {
    this.state = state
    this.pane = state.panes[this.pane.id] ?? this.pane
    if (this.pane.offline) this.timesSeenOffline++
    this.onChange()
  }
}

/** Null if the deadline, by `performance.now()`, comes first. */
export function beforeDeadline<T>(deadline: number, promise: Promise<T>): Promise<T | null> {
  if (deadline === Infinity) return promise
  return within(Math.max(0, deadline - performance.now()), promise, null)
}
