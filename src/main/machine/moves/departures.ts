// The source's part in a move. Until `release` it owns the pane, and can resume it at any time.
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { type PaneId, randomId } from '../../../shared/protocol/pane'
import type { LivePane } from '../pane/live-pane'
import { isAtRest } from '../pane/state/moving'
import { type Belongings, keptOf } from './manifest'
import type { MoveNeeds } from './needs'
import { requirePane, sessionKeyOf } from './packing'

type OfMove = Params<'move.release'>

/** How long one call waits for the turn to end. The caller asks again. */
const WAIT_MS = 2000
/** The host that runs a move may be lost, and the pane must not stay held for it. */
const LEASE_MS = 60_000

interface Hold {
  move: string
  lease: NodeJS.Timeout
  /** Its agent was stopped for the move, and is started again if that is given up. */
  wasStopped: boolean
}

export class Departures {
  private readonly holds = new Map<PaneId, Hold>()

  constructor(private readonly needs: MoveNeeds) {}

  async hold({ paneId, move, to, isFirst }: Params<'move.hold'>): Promise<{ isStopped: boolean }> {
    const pane = requirePane(this.needs, paneId)
    if (isFirst) {
      if (pane.state.leaving)
        throw new HostError('failed', `That pane is already moving to ${pane.state.leaving.to}.`)
      clearTimeout(this.holds.get(paneId)?.lease)
      const lease = setTimeout(() => this.withdraw({ paneId, move }), LEASE_MS).unref()
      this.holds.set(paneId, { move, lease, wasStopped: false })
      pane.dispatch({ kind: 'leaving-set', leaving: { move, to } })
    }
    this.requireHeld(pane, move).lease.refresh()
    await pane.until(() => isAtRest(pane.state), WAIT_MS)
    const hold = this.requireHeld(pane, move)
    if (!isAtRest(pane.state)) return { isStopped: false }
    if (pane.agent) {
      // An agent's last write can trail its last hook.
      await this.needs.settleTurns(pane)
      if (!isAtRest(pane.state) || pane.state.leaving?.move !== move) return { isStopped: false }
      hold.wasStopped = true
      await pane.run({
        kind: 'sleep',
        message: `Moving to ${to}. Resuming it here calls that off.`,
      })
    }
    return { isStopped: pane.agent === null }
  }

  async release({ paneId, move }: OfMove): Promise<Belongings> {
    const { panes, berths, history } = this.needs
    const pane = requirePane(this.needs, paneId)
    const key = await sessionKeyOf(this.needs, pane)
    this.requireHeld(pane, move)
    const peer = pane.state.leaving?.to ?? ''
    if (pane.agent) throw new HostError('failed', 'An agent was started in that pane meanwhile.')
    if (!pane.dispatch({ kind: 'transit-set', transit: { move, side: 'left', peer } })) {
      pane.dispatch({ kind: 'transit-set', transit: undefined })
      throw new HostError('failed', 'The machine that has the pane cannot write to its disk.')
    }
    this.endHold(paneId)
    panes.followTransit(pane)
    berths.change(paneId, { movedTo: peer })
    if (key) await history.note(key, { movedTo: peer })
    return belongingsOf(pane)
  }

  withdraw({ paneId, move }: OfMove): Belongings | null {
    const pane = this.needs.panes.get(paneId)
    const { transit } = pane?.record ?? {}
    if (pane && transit?.move === move && transit.side === 'left') return belongingsOf(pane)
    const hold = this.holds.get(paneId)
    if (hold?.move !== move) return null
    this.endHold(paneId)
    if (pane?.state.leaving?.move !== move) return null
    pane.dispatch({ kind: 'leaving-set', leaving: null })
    if (hold.wasStopped) pane.run({ kind: 'retry' }).catch(() => {})
    return null
  }

  async end({ paneId, move, takesBack }: Params<'move.end'>): Promise<void> {
    const { panes, berths, history } = this.needs
    const pane = panes.get(paneId)
    const { transit } = pane?.record ?? {}
    if (!pane || transit?.move !== move || transit.side !== 'left') return
    berths.change(paneId, { movedTo: takesBack ? null : transit.peer })
    const key = await sessionKeyOf(this.needs, pane)
    if (key) await history.note(key, { movedTo: takesBack ? undefined : transit.peer })
    if (!takesBack) return panes.erase(pane)
    pane.dispatch({ kind: 'leaving-set', leaving: null })
    pane.dispatch({ kind: 'transit-set', transit: undefined })
    panes.followTransit(pane)
    await pane.run({ kind: 'retry' })
  }

  /**
   * For a pane that a standby has taken over: it goes, or with `keptAs` stays asleep as a line of its own,
   * under a new id so that both can be shown. Call it only for a pane that is at rest or has yet to start.
   */
  async yieldTo(paneId: PaneId, host: string, keptAs: string | null): Promise<void> {
    const { panes, berths, history } = this.needs
    const pane = requirePane(this.needs, paneId)
    const key = await sessionKeyOf(this.needs, pane)
    const { record, state } = pane
    if (keptAs) {
      const doubt = { message: keptAs, sessionId: record.session?.id ?? null }
      const copy = {
        ...record,
        id: randomId('p'),
        name: null,
        run: null,
        process: null,
        asleep: true,
        // The standby may have sent these.
        ...(state.queue.length > 0 && { queuePause: 'user' as const }),
        doubt,
      }
      const kept = await panes.addWhole(copy, state, await pane.terminal.save(), {
        split: { pane: paneId, direction: 'row' },
      })
      void kept.run({ kind: 'give-shell' }).catch(() => {})
    } else if (key) await history.note(key, { movedTo: host })
    berths.change(paneId, { movedTo: host })
    pane.dispatch({ kind: 'transit-set', transit: { move: 'takeover', side: 'left', peer: host } })
    panes.followTransit(pane)
    void panes
      .erase(pane)
      .catch((error: unknown) => this.needs.log(`Ending ${paneId} failed: ${error}`))
  }

  stop(): void {
    for (const paneId of this.holds.keys()) this.endHold(paneId)
  }

  private requireHeld({ id, state }: LivePane, move: string): Hold {
    const hold = this.holds.get(id)
    if (hold?.move === move && state.leaving?.move === move && state.life !== 'closed') return hold
    throw new HostError(
      'failed',
      'The pane was resumed or closed where it was, which called the move off.',
    )
  }

  private endHold(paneId: PaneId): void {
    clearTimeout(this.holds.get(paneId)?.lease)
    this.holds.delete(paneId)
  }
}

function belongingsOf({ record, state }: LivePane): Belongings {
  return { record: keptOf(record), queue: [...state.queue], heldText: state.held.line.text }
}
