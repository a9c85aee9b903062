// Keeps the worker's mirrors, and parks those that are not in use.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { TerminalColours } from '../contract'
import type { LinkCommand, Outcome } from '../mirror-protocol'
import { Mirror } from './mirror'

/** Long enough that a pane in use is rarely parked; waking a full one takes a tenth of a second. */
const PARK_AFTER_MS = 30_000
/** With more large mirrors awake than this, as in a restore, a short rest is enough. */
const CROWD = 16
const PARK_IN_CROWD_AFTER_MS = 1000
const TIDY_EVERY_MS = 1000
/** A full mirror each: about 100 MiB. */
const COLLECT_AFTER_FREEING = 6

/** An idle worker allocates nothing, so V8 would never get round to freeing what was parked. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
}

export class MirrorPool {
  private readonly mirrors = new Map<number, { mirror: Mirror; usedAt: number }>()
  private freed = 0
  private timer?: NodeJS.Timeout

  constructor(
    private readonly colours: () => TerminalColours,
    private readonly hasWork: (mirrorId: number) => boolean,
  ) {}

  run(mirrorId: number, command: LinkCommand): Outcome {
    this.timer ??= setTimeout(() => this.tidy(), TIDY_EVERY_MS)
    if (command.type === 'open') {
      const mirror = new Mirror(command, this.colours)
      this.mirrors.set(mirrorId, { mirror, usedAt: performance.now() })
      return {}
    }
    const entry = this.mirrors.get(mirrorId)
    if (!entry) throw new Error('The terminal is not open.')
    if (command.type === 'close') {
      if (entry.mirror.isWorthParking) this.freed++
      entry.mirror.dispose()
      this.mirrors.delete(mirrorId)
      return {}
    }
    entry.usedAt = performance.now()
    return entry.mirror.run(command)
  }

  /** Parks one mirror at most, so that waiting output gets its turn in between. */
  private tidy(): void {
    const large = [...this.mirrors].filter(([, { mirror }]) => mirror.isWorthParking)
    const rest = large.length > CROWD ? PARK_IN_CROWD_AFTER_MS : PARK_AFTER_MS
    const due = large.find(
      ([id, { usedAt }]) => performance.now() - usedAt > rest && !this.hasWork(id),
    )
    if (due) {
      due[1].mirror.park()
      this.freed++
    }
    if (this.freed >= (due ? COLLECT_AFTER_FREEING : 1)) {
      this.freed = 0
      collectGarbage()
    }
    const isDone = large.length === 0
    this.timer = isDone ? undefined : setTimeout(() => this.tidy(), due ? 0 : TIDY_EVERY_MS)
  }
}
