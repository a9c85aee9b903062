// Tells each turn of each pane once, in order. Turns that no state has shown come from the pane's ledger.
import type { Pane, PaneId, Turn } from '../../../shared/protocol/pane'
import { type ScriptEvent, turnEvent } from './events-between'

export type ReadTurns = (paneId: PaneId) => Promise<Turn[]>

/** A ledger that could not be read is asked again after this long, or when its pane changes. */
const ASK_AGAIN_MS = 2000
/** Far more than can be reopened. */
const CLOSED_KEPT = 1000

interface Place {
  pane: Pane
  /** The latest turn that has been told, or is old. Null until the pane has been seen in reach. */
  told: number | null
  isReading: boolean
}

export class TurnFollower {
  /** Those of closed panes too, since a pane that is reopened brings its turns back. */
  private readonly places = new Map<PaneId, Place>()
  private open: Record<PaneId, Pane>

  /** @param start when the watching began, in epoch milliseconds */
  constructor(
    panes: Record<PaneId, Pane>,
    private readonly start: number,
    private readonly readTurns: ReadTurns,
    private readonly tell: (event: ScriptEvent) => void,
  ) {
    this.open = panes
    for (const pane of Object.values(panes)) {
      // The stored copy of a remote's pane may be behind, so its count cannot say what is old.
      const told = pane.offline ? null : (pane.turnsEnded ?? null)
      this.places.set(pane.id, { pane, told, isReading: false })
    }
  }

  follow(panes: Record<PaneId, Pane>): void {
    this.open = panes
    for (const pane of Object.values(panes)) {
      const place = this.places.get(pane.id)
      if (place?.pane === pane) continue
      const next = Object.assign(place ?? { told: null, isReading: false }, { pane })
      // The map's order is that of the last change.
      this.places.delete(pane.id)
      this.places.set(pane.id, next)
      this.advance(next)
    }
    const surplus = this.places.size - Object.keys(panes).length - CLOSED_KEPT
    if (surplus <= 0) return
    const closed = [...this.places.keys()].filter((id) => !panes[id])
    for (const id of closed.slice(0, surplus)) this.places.delete(id)
  }

  private advance(place: Place): void {
    const { pane, told, isReading } = place
    const { turnsEnded, lastTurn, offline } = pane
    if (isReading || offline || turnsEnded === undefined || !this.open[pane.id]) return
    const last = lastTurn?.turn === turnsEnded ? lastTurn : null
    // The count falls when a remote has lost its ledger.
    const hasNoNews =
      told === null ? turnsEnded === 0 || (last && last.at < this.start) : turnsEnded <= told
    if (hasNoNews) place.told = turnsEnded
    else if (last && turnsEnded === (told ?? 0) + 1) {
      place.told = turnsEnded
      this.tell(turnEvent(pane, last))
    } else void this.catchUp(place, turnsEnded)
  }

  private async catchUp(place: Place, upTo: number): Promise<void> {
    place.isReading = true
    const turns = await this.readTurns(place.pane.id).catch(() => null)
    place.isReading = false
    if (!turns) {
      setTimeout(() => this.advance(place), ASK_AGAIN_MS).unref()
      return
    }
    const { told, pane } = place
    const isNew = ({ turn, at }: Turn): boolean =>
      turn <= upTo && (told === null ? at >= this.start : turn > told)
    place.told = upTo
    for (const turn of turns.filter(isNew)) this.tell(turnEvent(pane, turn))
    this.advance(place)
  }
}
