// Runs moves, and settles those that a crash or a cut link has left open.
//
//   source: hold ─ pack ─────────────── release ──────── end
//   target:               write ─ land ────────── accept
//
// `release` is the one step that decides. Before it only the source can resume the pane, and after it
// only the target. Every later step can be repeated, so settling asks the source and does the rest.
import { hostname } from 'node:os'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { MoveProgress } from '../../../shared/protocol/moves'
import { type Pane, type PaneId, randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { SerialQueue } from '../../base/async'
import type { Log } from '../../base/log'
import type { StateFeed } from '../../machine/host/state-feed'
import { locatePane, takePane } from '../layout/layout'
import type { SharedLayout } from '../layout/shared-layout'
import { carry, discardParcel, unlessAborted } from './courier'
import { afterMove } from './follow-pane'
import type { Hosts } from './hosts'
import type { Entry, Journal } from './journal'
import { type FullPlan, planMove, requirePossible } from './move-plan'

/** Well within the time after which a source lets a held pane go. */
const RENEW_EVERY_MS = 10_000
const SETTLE_EVERY_MS = 1000

interface MoverNeeds {
  hosts: Hosts
  journal: Journal
  feed: StateFeed
  layout: SharedLayout
  log: Log
}

/** How the other machine should name this one: `local` would mean itself there. */
function nameOf(host: string): string {
  return host === LOCAL_HOST ? hostname() : host
}

function labelOf(host: string): string {
  return host === LOCAL_HOST ? 'this machine' : host
}

export class Mover {
  private readonly running = new Map<PaneId, AbortController>()
  private readonly settling = new SerialQueue()
  private readonly timer: NodeJS.Timeout
  private isSettling = false

  constructor(private readonly needs: MoverNeeds) {
    this.timer = setInterval(() => void this.settleAll(), SETTLE_EVERY_MS).unref()
  }

  async move(
    pane: Pane,
    { to, cwd, approve }: Params<'pane.moveTo'>,
  ): Promise<Result<'pane.moveTo'>> {
    const { hosts, journal, feed, layout } = this.needs
    await this.settleAll()
    if (this.running.has(pane.id) || layout.pinned.has(pane.id))
      throw new HostError('failed', 'That pane is already being moved.')
    const cancel = new AbortController()
    this.running.set(pane.id, cancel)
    const entry: Entry = {
      move: randomId('m'),
      paneId: pane.id,
      title: pane.title,
      from: pane.host,
      to,
      stage: 'open',
    }
    let warnings: string[] = []
    let failure: unknown = null
    try {
      this.show(entry, `Looking at ${labelOf(to)}`, null)
      const plan = await unlessAborted(planMove(hosts, pane, to, cwd), cancel.signal)
      const { args } = requirePossible(plan)
      const isUnseen = plan.needsApproval && approve !== plan.command
      const unseen = `It was started as "${plan.command}" on ${pane.host}. You have not approved those flags, so it runs without them.`
      journal.put(entry)
      layout.pinned.add(pane.id)
      const landed = await this.send(
        entry,
        plan,
        { cwd, args: isUnseen ? null : args },
        cancel.signal,
      )
      warnings = [...(isUnseen ? [unseen] : []), ...plan.warnings, ...landed]
    } catch (error) {
      failure = error
    }
    const isBegun = journal.all.includes(entry)
    if (isBegun)
      await this.settling
        .run(() => this.settle(entry))
        .catch((error: unknown) => (failure ??= error))
    this.running.delete(pane.id)
    this.showOpen(entry)

    const now = feed.state.panes[pane.id]
    const isOpen = layout.pinned.has(pane.id)
    if (now?.host === to && !isOpen) return { ...now, warnings }
    if (!isBegun) throw failure
    if (!isOpen && feed.state.closedPanes.some(({ id }) => id === pane.id))
      throw new HostError(
        'failed',
        `The pane was closed, which called the move off. Reopening it brings it back on ${labelOf(pane.host)}.`,
      )
    const outcome = isOpen
      ? 'Reprise finishes or undoes the move once both machines are in reach. Nothing is lost.'
      : `The pane stays on ${labelOf(pane.host)}.`
    throw new HostError(
      'failed',
      `${messageOf(failure ?? `The pane was not kept on ${labelOf(to)}.`)}\n${outcome}`,
    )
  }

  cancel(paneId: PaneId): void {
    const move = this.running.get(paneId)
    if (!move) throw new HostError('not-found', 'That pane is not being moved.')
    move.abort(new HostError('failed', 'The move was cancelled.'))
  }

  stop(): void {
    clearInterval(this.timer)
    for (const move of this.running.values())
      move.abort(new HostError('failed', 'Reprise is stopping.'))
  }

  /** All steps up to the release. @returns the target's warnings */
  private async send(
    entry: Entry,
    { haves }: FullPlan,
    landing: { cwd?: string; args: string[] | null },
    signal: AbortSignal,
  ): Promise<string[]> {
    const { hosts, feed } = this.needs
    const { paneId, move, to } = entry
    const [source, target] = [hosts.machine(entry.from), hosts.machine(to)]
    const hold = (isFirst: boolean): Promise<Result<'move.hold'>> =>
      source.call('move.hold', { paneId, move, to: nameOf(to), isFirst })
    const step = <T>(label: string, work: Promise<T>): Promise<T> => {
      this.show(entry, label, null)
      return unlessAborted(work, signal)
    }
    let { isStopped } = await step('Stopping the agent', hold(true))
    const awaited = (): string =>
      feed.state.panes[paneId]?.status === 'waiting'
        ? 'The agent is asking something. Answer it in its pane, and the move goes on.'
        : 'Waiting for the turn to end'
    while (!isStopped) ({ isStopped } = await step(awaited(), hold(false)))
    const renewal = setInterval(() => hold(false).catch(() => {}), RENEW_EVERY_MS)
    const parcel = move
    try {
      const packing = source.call('parcel.pack', {
        paneId,
        parcel,
        purpose: 'move',
        haves,
        base: null,
        stamp: '',
      })
      const { size, digest } = await step('Packing', packing)
      const label = `Sending ${size < 2 ** 20 ? `${Math.ceil(size / 1024)} KiB` : `${Math.round(size / 2 ** 20)} MiB`}`
      await unlessAborted(
        carry(
          { ...hosts.route(entry.from, to, parcel), size },
          signal,
          (fraction) => signal.aborted || this.show(entry, label, fraction),
        ),
        signal,
      )
      const request = {
        paneId,
        move,
        parcel,
        size,
        digest,
        from: nameOf(entry.from),
        folders: hosts.foldersOn(to),
        ...landing,
      }
      const { warnings } = await step(
        `Resuming on ${labelOf(to)}`,
        target.call('move.land', request),
      )
      signal.throwIfAborted()
      await source.call('move.release', { paneId, move })
      return warnings
    } finally {
      clearInterval(renewal)
      discardParcel(parcel, source, target)
    }
  }

  /** Rejects while a machine that it needs is out of reach. A host that has been removed is past asking. */
  private async settle(given: Entry): Promise<void> {
    const { hosts, journal } = this.needs
    const { paneId, move, from, to } = given
    let entry = given
    if (entry.stage === 'open') {
      // With the source gone for good, whatever has landed is all there is.
      const lastResort = { record: { name: null, cutOff: false }, queue: [], heldText: '' }
      const belongings = hosts.exists(from)
        ? await hosts.machine(from).call('move.withdraw', { paneId, move })
        : lastResort
      if (belongings) hosts.disown(from, paneId)
      const isAccepted =
        belongings &&
        hosts.exists(to) &&
        (await hosts.machine(to).call('move.accept', { paneId, move, belongings }))
      if (belongings && !isAccepted && hosts.exists(from))
        await hosts.machine(from).call('move.end', { paneId, move, takesBack: true })
      if (isAccepted) hosts.remote(to)?.lookAgain()
      entry = journal.put({ ...entry, stage: isAccepted ? 'accepted' : 'given-up' })
      this.unpin(entry)
    }
    const tidy = async (): Promise<void> => {
      if (entry.stage === 'given-up' && hosts.exists(to))
        await hosts.machine(to).call('move.drop', { paneId, move })
      if (entry.stage === 'accepted' && hosts.exists(from))
        await hosts.machine(from).call('move.end', { paneId, move, takesBack: false })
      journal.remove(entry)
    }
    // The outcome stands, whenever the other machine hears of it.
    await tidy().catch((error: unknown) => given.stage !== 'open' && Promise.reject(error))
  }

  private async settleAll(): Promise<void> {
    const { journal, hosts, log } = this.needs
    const isDue = ({ stage, from, to, paneId }: Entry): boolean => {
      const needed = stage === 'given-up' ? to : from
      return !this.running.has(paneId) && (hosts.isInReach(needed) || !hosts.exists(needed))
    }
    for (const entry of journal.all) if (!this.running.has(entry.paneId)) this.showOpen(entry)
    if (this.isSettling || !journal.all.some(isDue)) return
    this.isSettling = true
    await this.settling.run(async () => {
      for (const entry of journal.all.filter(isDue)) {
        await this.settle(entry).catch((error: unknown) => {
          if (hosts.isInReach(entry.from) && hosts.isInReach(entry.to))
            log(`A move of ${entry.paneId} is not settled: ${messageOf(error)}`)
        })
        this.showOpen(entry)
      }
    })
    this.isSettling = false
  }

  private unpin({ paneId, stage }: Entry): void {
    const { layout, feed } = this.needs
    layout.pinned.delete(paneId)
    const pane = feed.state.panes[paneId]
    if (!locatePane(layout.layout, paneId)) return
    if (!pane) layout.rearrange(takePane(layout.layout, paneId).layout)
    else if (stage === 'accepted') layout.rearrange(afterMove(layout.layout, pane))
  }

  /** For a move that nobody runs any longer. */
  private showOpen(entry: Entry): void {
    const { hosts, layout } = this.needs
    const awaited = [entry.from, entry.to].find((host) => !hosts.isInReach(host))
    const label = `The move of "${entry.title}" waits for ${awaited ?? 'both machines'}. Nothing is lost.`
    this.show(entry, layout.pinned.has(entry.paneId) ? label : null, null)
  }

  private show({ paneId: pane, to }: Entry, label: string | null, fraction: number | null): void {
    const { feed } = this.needs
    const others = feed.state.moves?.filter((one) => one.pane !== pane) ?? []
    const shown: MoveProgress[] = label
      ? [{ pane, to, label, fraction, canCancel: this.running.has(pane) }]
      : []
    feed.set('moves', [...others, ...shown])
  }
}
