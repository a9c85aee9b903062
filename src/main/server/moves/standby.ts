// Sends this machine's conversations to its standby after each turn, and gives way to a takeover there.

import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { Standby as Status } from '../../../shared/protocol/moves'
import { type Pane, type PaneId, randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { findAgent, whyUnmovable } from '../../agents/lookup'
import { pollUntil, within } from '../../base/async'
import { carry, discardParcel } from './courier'
import { type GivingWay, giveWay } from './give-way'
import type { StandbyChoice } from './standby-choice'
import { coveredPanes, panesBehind, stampOf, unwantedAmong } from './standby-coverage'

type Shelved = Result<'shelf.list'>[number]

/** Failures are tried again this often. */
const ROUND_EVERY_MS = 30_000
/** No event tells of a pane there whose id is taken here. Looking costs no call. */
const LOOK_FOR_TAKEOVER_EVERY_MS = 1000
/** How long a restore waits to hear of a takeover. With no answer the panes resume, and both lines are kept. */
const FIRST_ANSWER_LIMIT_MS = 10_000
const STATUS_LIMIT_MS = 5000
/** A smaller parcel is there before its progress could be read. */
const LONG_PARCEL_BYTES = 2 ** 21

interface StandbyNeeds extends GivingWay {
  choice: StandbyChoice
}

export class Standby {
  private readonly problems = new Map<PaneId, string>()
  /** The stamp with which a pane's copy last failed. It is not tried again before the next round is due. */
  private readonly failed = new Map<PaneId, string>()
  private readonly sendsWhole = new Set<PaneId>()
  private readonly firstAnswer = Promise.withResolvers<void>()
  private readonly unsubscribe: () => void
  private readonly timer: NodeJS.Timeout
  private readonly takeoverTimer: NodeJS.Timeout
  private round: Promise<void> | null = null
  private isDue = true
  private cancel = new AbortController()
  private fraction: number | null = null
  private wasInReach = false
  private unwanted = ''
  private doubled = ''

  constructor(private readonly needs: StandbyNeeds) {
    this.unsubscribe = needs.feed.subscribe((_seq, event) => {
      if (event.kind !== 'patch' || event.patch.remotes) queueMicrotask(() => this.tend())
    })
    this.timer = setInterval(() => {
      this.failed.clear()
      this.isDue = true
      this.tend()
    }, ROUND_EVERY_MS).unref()
    this.takeoverTimer = setInterval(
      () => this.lookForTakeover(),
      LOOK_FOR_TAKEOVER_EVERY_MS,
    ).unref()
  }

  async set({ to, only }: Params<'standby.set'>): Promise<void> {
    const { hosts, choice } = this.needs
    if (to === LOCAL_HOST) throw new HostError('invalid', 'A standby must be another machine.')
    const refusal = hosts.refusalOf(to, null)
    if (refusal) throw new HostError('failed', refusal.message)
    const { host, toClear, copied } = choice.current
    const earlier = [...toClear, ...(host ? [host] : [])].filter((one) => one !== to)
    choice.change({
      host: to,
      only: only ?? null,
      toClear: earlier,
      copied: host === to ? copied : {},
    })
    await this.beginAgain()
  }

  async off(): Promise<string[]> {
    const { choice } = this.needs
    const { host, toClear } = choice.current
    choice.change({
      host: null,
      only: null,
      toClear: [...toClear, ...(host ? [host] : [])],
      copied: {},
    })
    await this.beginAgain()
    await this.round
    return choice.current.toClear
  }

  async status(): Promise<Status | null> {
    await pollUntil(() => this.round === null, STATUS_LIMIT_MS)
    return this.needs.feed.state.standby ?? null
  }

  /** For the restore: a covered pane may have been taken over while this machine was away. */
  mayResume(paneId: PaneId): Promise<unknown> | null {
    const { hosts, choice } = this.needs
    const { host, copied } = choice.current
    if (!host || !Object.hasOwn(copied, paneId) || !hosts.exists(host)) return null
    const isOutOfReach = hosts
      .remote(host)
      ?.untilConnected()
      .then(
        () => this.firstAnswer.promise,
        () => {},
      )
    return within(FIRST_ANSWER_LIMIT_MS, isOutOfReach ?? Promise.resolve(), null)
  }

  stop(): void {
    this.unsubscribe()
    clearInterval(this.timer)
    clearInterval(this.takeoverTimer)
    this.cancel.abort()
  }

  /** Starts a round if one is wanted, and shows how things stand. */
  tend(): void {
    const { hosts, choice } = this.needs
    const { host, toClear, copied } = choice.current
    const isInReach = [host, ...toClear].some((one) => one && hosts.isInReach(one))
    this.isDue ||= isInReach && !this.wasInReach
    this.wasInReach = isInReach
    const unwanted = this.unwantedAmong(Object.keys(copied)).join()
    this.isDue ||= unwanted !== '' && unwanted !== this.unwanted
    this.unwanted = unwanted
    const isWanted =
      this.isDue || this.behind().some((pane) => this.failed.get(pane.id) !== stampOf(pane))
    if (isInReach && isWanted && !this.round && !this.cancel.signal.aborted) {
      this.isDue = false
      this.round = this.runRound().finally(() => {
        this.round = null
        this.tend()
      })
    }
    this.show()
  }

  private lookForTakeover(): void {
    const { hosts, choice, feed } = this.needs
    const { host, copied } = choice.current
    const remote = host && hosts.isInReach(host) ? hosts.remote(host) : null
    const doubled = Object.keys(copied)
      .filter((id) => feed.state.panes[id]?.host === LOCAL_HOST && remote?.announces(id))
      .join()
    if (doubled === this.doubled) return
    this.doubled = doubled
    this.isDue ||= doubled !== ''
    this.tend()
  }

  private async beginAgain(): Promise<void> {
    this.cancel.abort()
    await this.round
    this.cancel = new AbortController()
    for (const map of [this.problems, this.failed]) map.clear()
    this.isDue = true
    this.tend()
  }

  private unwantedAmong(paneIds: PaneId[]): PaneId[] {
    return unwantedAmong(paneIds, this.needs.choice.current, this.needs.feed.state)
  }

  private behind(): Pane[] {
    return panesBehind(this.needs.choice.current, this.needs.feed.state)
  }

  /** Never rejects. */
  private async runRound(): Promise<void> {
    const { hosts, choice } = this.needs
    const { host, machine, toClear } = choice.current
    try {
      for (const earlier of toClear.filter((one) => hosts.isInReach(one))) {
        await hosts.machine(earlier).call('shelf.remove', { machine, paneId: null })
        choice.change({ toClear: choice.current.toClear.filter((one) => one !== earlier) })
      }
      if (host && hosts.isInReach(host)) await this.bringUp(host, machine)
      this.problems.delete('')
    } catch (error) {
      this.problems.set('', messageOf(error))
    } finally {
      this.firstAnswer.resolve()
      // What is still behind with the stamp that it had has failed, and waits for the next round.
      if (this.problems.has('') || !host || !hosts.isInReach(host))
        for (const pane of this.behind()) this.failed.set(pane.id, stampOf(pane))
    }
  }

  private async bringUp(host: string, machine: string): Promise<void> {
    const { hosts, choice, feed } = this.needs
    const standby = hosts.machine(host)
    const shelved = await standby.call('shelf.list', { machine })
    const kept: Shelved[] = []
    for (const copy of shelved) {
      const { paneId, isTakenOver } = copy
      if (isTakenOver && !(await this.followTakeover(host, copy))) continue
      const isUnwanted = this.unwantedAmong([paneId]).length > 0
      if (isTakenOver || isUnwanted) await standby.call('shelf.remove', { machine, paneId })
      else kept.push(copy)
    }
    this.firstAnswer.resolve()
    if (choice.current.host !== host) return
    choice.change({
      copied: Object.fromEntries(kept.map(({ paneId, stamp, at }) => [paneId, { stamp, at }])),
    })

    for (const { id } of this.behind()) {
      const pane = feed.state.panes[id]
      if (!pane || this.cancel.signal.aborted || this.failed.get(id) === stampOf(pane)) continue
      try {
        await this.send(pane, host, kept.find(({ paneId }) => paneId === id)?.digest ?? null)
      } catch (error) {
        this.failed.set(id, stampOf(pane))
        this.problems.set(id, `"${pane.title}" is not copied. ${messageOf(error)}`)
      }
    }
  }

  private async send(pane: Pane, host: string, base: string | null): Promise<void> {
    const { hosts, choice, local } = this.needs
    const { machine } = choice.current
    const agent = findAgent(pane.agent ?? '')
    const refusal = (agent && whyUnmovable(agent)) ?? hosts.refusalOf(host, pane.agent)?.message
    if (refusal) throw new HostError('failed', refusal)
    const route = hosts.route(LOCAL_HOST, host, randomId('m'))
    const { parcel } = route
    const [paneId, stamp] = [pane.id, stampOf(pane)]
    try {
      const haves = await route.to.call('shelf.haves', { machine })
      const request = {
        paneId,
        parcel,
        purpose: 'standby' as const,
        haves,
        stamp,
        base: this.sendsWhole.has(paneId) ? null : base,
      }
      const { size, digest, warnings } = await local.call('parcel.pack', request)
      await carry({ ...route, size }, this.cancel.signal, (fraction) => {
        this.fraction = size > LONG_PARCEL_BYTES ? fraction : null
        this.show()
      })
      await route.to
        .call('shelf.put', { machine, paneId, parcel, size, digest })
        .catch((error: unknown) => {
          // Its copy there may be what is wrong, so the next parcel builds on nothing.
          if (hosts.isInReach(host)) this.sendsWhole.add(paneId)
          throw error
        })
      const [lack] = warnings
      const copy = { stamp: lack ? '' : stamp, at: Date.now() }
      if (choice.current.host === host)
        choice.change({ copied: { ...choice.current.copied, [paneId]: copy } })
      this.sendsWhole.delete(paneId)
      if (lack) {
        this.problems.set(paneId, lack)
        this.failed.set(paneId, stamp)
      } else this.problems.delete(paneId)
    } finally {
      this.fraction = null
      discardParcel(parcel, route.from, route.to)
    }
  }

  /** @returns false while the pane here is in the middle of a turn, which is left to end */
  private async followTakeover(host: string, { paneId, turns }: Shelved): Promise<boolean> {
    const pane = this.needs.feed.state.panes[paneId]
    if (pane?.host !== LOCAL_HOST) return true
    const isBusy = pane.status === 'working' || pane.status === 'waiting'
    if (isBusy) {
      this.failed.set(paneId, stampOf(pane))
      this.problems.set(
        paneId,
        `"${pane.title}" has been taken over on ${host}. It stops here when its turn ends.`,
      )
      return false
    }
    await giveWay(this.needs, pane, host, turns)
    this.problems.delete(paneId)
    return true
  }

  private show(): void {
    const { hosts, choice, feed } = this.needs
    const { host, only, copied } = choice.current
    const covered = coveredPanes(choice.current, feed.state)
    const times = covered.flatMap(({ id }) => copied[id]?.at ?? [])
    const own = [...this.problems].filter(
      ([id]) => id === '' || covered.some((pane) => pane.id === id),
    )
    const away =
      host && !hosts.exists(host)
        ? 'has been removed. Choose another standby, or turn it off'
        : 'is out of reach'
    const problems =
      host && !hosts.isInReach(host) ? [`${host} ${away}.`] : own.map(([, problem]) => problem)
    const counts = { panes: covered.length, behind: this.behind().length }
    feed.set(
      'standby',
      host
        ? {
            host,
            only,
            ...counts,
            copiedAt: times.length > 0 ? Math.max(...times) : null,
            fraction: this.fraction,
            problems,
          }
        : null,
    )
  }
}
