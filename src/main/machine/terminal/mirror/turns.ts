// Shares the worker among mirrors. Some output takes a thousand times longer to parse than text.
import { messageOf } from '../../../../shared/protocol/messages'
import type { LinkCommand, Outcome } from '../mirror-protocol'
import type { MirrorPool } from './pool'

const SLICE_BYTES = 4 * 1024
const TURN_MS = 5
/** So that a flood cannot keep a cold mirror waiting for good. Well above the time of one waking. */
const COLD_WAIT_MS = 1500

interface Job {
  /** For a write, what is left of it. */
  command: LinkCommand
  outcome: Outcome
}

function merged(before: Outcome, next: Outcome): Outcome {
  return {
    ...before,
    ...next,
    replies: (before.replies ?? '') + (next.replies ?? ''),
    events: (before.events ?? []).concat(next.events ?? []),
    diverged: before.diverged || next.diverged,
    tookMs: (before.tookMs ?? 0) + (next.tookMs ?? 0),
  }
}

/** Each mirror's commands run in order, and mirrors take turns. */
export class Turns {
  private readonly waiting = new Map<number, Job[]>()
  private coldTurnAt = 0

  constructor(
    private readonly pool: Pick<MirrorPool, 'run' | 'putOff' | 'isCold'>,
    private readonly answer: (mirrorId: number, outcome: Outcome) => void,
  ) {}

  hasWork(mirrorId: number): boolean {
    return this.waiting.has(mirrorId)
  }

  add(mirrorId: number, command: LinkCommand): void {
    if (this.waiting.size === 0) setImmediate(() => this.takeTurn())
    const jobs = this.waiting.get(mirrorId) ?? []
    jobs.push({ command, outcome: {} })
    this.waiting.set(mirrorId, jobs)
  }

  /** A restore queues hundreds of cold mirrors. Mirrors that are awake or watched go first. */
  private next(): [number, Job[]] | undefined {
    const isUrgent = ([mirrorId, jobs]: [number, Job[]]): boolean =>
      !this.pool.isCold(mirrorId) || jobs.some(({ command }) => command.type === 'snapshot')
    const all = [...this.waiting]
    const isColdDue = performance.now() - this.coldTurnAt > COLD_WAIT_MS
    const urgent = isColdDue ? undefined : all.find(isUrgent)
    if (!urgent) this.coldTurnAt = performance.now()
    return urgent ?? (isColdDue ? all.find((one) => !isUrgent(one)) : undefined) ?? all[0]
  }

  private takeTurn(): void {
    const first = this.next()
    if (!first) return
    const [mirrorId, jobs] = first
    const endsAt = performance.now() + TURN_MS
    for (let job = jobs[0]; job && performance.now() < endsAt; job = jobs[0]) {
      if (!this.advance(mirrorId, job)) continue
      jobs.shift()
      this.answer(mirrorId, job.outcome)
    }
    this.waiting.delete(mirrorId)
    if (jobs.length > 0) this.waiting.set(mirrorId, jobs)
    if (this.waiting.size > 0) setImmediate(() => this.takeTurn())
  }

  /** @returns whether the job is done */
  private advance(mirrorId: number, job: Job): boolean {
    const { command } = job
    try {
      if (command.type !== 'write') {
        job.outcome = this.pool.run(mirrorId, command)
        return true
      }
      const startedAt = performance.now()
      const isUnbegun = job.outcome.tookMs === undefined
      if (isUnbegun && this.pool.putOff(mirrorId, command.data)) {
        job.outcome = { tookMs: performance.now() - startedAt }
        return true
      }
      const outcome = this.pool.run(mirrorId, {
        ...command,
        data: command.data.subarray(0, SLICE_BYTES),
      })
      job.outcome = merged(job.outcome, { ...outcome, tookMs: performance.now() - startedAt })
      job.command = { ...command, data: command.data.subarray(SLICE_BYTES) }
      return command.data.length <= SLICE_BYTES
    } catch (error) {
      job.outcome = { error: messageOf(error) }
      return true
    }
  }
}
