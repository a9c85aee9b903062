// Keeps the worker's mirrors, and parks those that are not in use.

import type { TerminalColours } from '../contract'
import type { LinkCommand, MirrorCommand, OpenCommand, Outcome } from '../mirror-protocol'
import { collectGarbage } from './garbage'
import { Mirror } from './mirror'
import { ShallowMirror } from './shallow-mirror'

/** Long enough that a pane in use is rarely parked; waking a full one takes a tenth of a second. */
const PARK_AFTER_MS = 30_000
/** With more large mirrors awake than this, as in a restore, a short rest is enough. */
const CROWD = 8
const PARK_IN_CROWD_AFTER_MS = 1000
const TIDY_EVERY_MS = 1000
/** A full mirror each: about 100 MiB. */
const COLLECT_AFTER_FREEING = 4

interface Entry {
  open: OpenCommand
  /** Made when first needed, so that a restore does not have every saved screen awake at once. */
  mirror?: Mirror
  /** Stands in for it until then, where the saved screen is long. */
  shallow?: ShallowMirror
  /** What either is to be told once it is made. */
  untold: MirrorCommand[]
  usedAt: number
  /** Grows with each parking, so that a pane with a ticking clock is not parked for every tick. */
  restInCrowdMs: number
}

export class MirrorPool {
  private readonly entries = new Map<number, Entry>()
  private freed = 0
  private timer?: NodeJS.Timeout

  constructor(
    private readonly colours: () => TerminalColours,
    private readonly hasWork: (mirrorId: number) => boolean,
  ) {}

  /** Whether its next command may take long, however small it is. */
  isCold(mirrorId: number): boolean {
    const entry = this.entries.get(mirrorId)
    return entry?.mirror?.isParked ?? (entry?.open.saved !== undefined && !entry.shallow)
  }

  run(mirrorId: number, command: LinkCommand): Outcome {
    this.timer ??= setTimeout(() => this.tidy(), TIDY_EVERY_MS)
    if (command.type === 'open') {
      const restInCrowdMs = PARK_IN_CROWD_AFTER_MS
      this.entries.set(mirrorId, { open: command, untold: [], usedAt: 0, restInCrowdMs })
      return {}
    }
    const entry = this.entries.get(mirrorId)
    if (!entry) throw new Error('The terminal is not open.')
    if (command.type === 'close') {
      if (entry.mirror?.isWorthParking) this.freed++
      entry.mirror?.dispose()
      entry.shallow?.dispose()
      this.entries.delete(mirrorId)
      return {}
    }
    if (command.type === 'sync') return {}
    if (!entry.mirror && !entry.shallow && command.type === 'guard') {
      entry.untold.push(command)
      return {}
    }
    for (const earlier of entry.untold.splice(0)) this.tell(entry, earlier)
    return this.tell(entry, command)
  }

  /** @returns whether the mirror took this output as part of a flood; if not, it needs a `write` */
  putOff(mirrorId: number, data: Uint8Array): boolean {
    const entry = this.entries.get(mirrorId)
    if (!entry?.mirror?.putOff(data)) return false
    entry.usedAt = performance.now()
    return true
  }

  private tell(entry: Entry, command: MirrorCommand): Outcome {
    if (!entry.mirror) entry.shallow ??= ShallowMirror.of(entry.open, this.colours)
    const shallowOutcome = entry.shallow?.run(command)
    if (shallowOutcome) return shallowOutcome
    const willWake = entry.mirror?.isParked ?? entry.open.saved !== undefined
    if (willWake && command.type === 'write') this.parkOne()
    entry.mirror ??= entry.shallow?.whole() ?? new Mirror(entry.open, this.colours)
    entry.shallow = undefined
    const outcome = entry.mirror.run(command)
    entry.usedAt = performance.now()
    return outcome
  }

  private large(): [number, Entry][] {
    return [...this.entries].filter(([, { mirror }]) => mirror?.isWorthParking)
  }

  /** @returns whether any was due */
  private parkOne(): boolean {
    const large = this.large()
    const isDue = ([id, { usedAt, restInCrowdMs }]: [number, Entry]): boolean =>
      !this.hasWork(id) &&
      performance.now() - usedAt > (large.length > CROWD ? restInCrowdMs : PARK_AFTER_MS)
    const [, entry] = large.find(isDue) ?? []
    if (entry) {
      entry.mirror?.park()
      entry.restInCrowdMs = Math.min(entry.restInCrowdMs * 4, PARK_AFTER_MS)
      if (++this.freed >= COLLECT_AFTER_FREEING) this.collect()
    }
    return entry !== undefined
  }

  private collect(): void {
    if (this.freed > 0) collectGarbage()
    this.freed = 0
  }

  /** One mirror at a time, so that waiting output gets its turn in between. */
  private tidy(): void {
    const hasParked = this.parkOne()
    if (!hasParked) this.collect()
    const isDone = !hasParked && this.large().length === 0
    this.timer = isDone ? undefined : setTimeout(() => this.tidy(), hasParked ? 0 : TIDY_EVERY_MS)
  }
}
