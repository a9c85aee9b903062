// Runs jobs in helper processes, so that a place that hangs delays only the jobs that use it.
//
// One helper normally serves everything, a job at a time. When a job is slow, the jobs of other
// lanes go to another helper. At the job's time limit its helper is killed. A lane has at most one
// helper at a time, even one that is killed and has yet to go, so polling piles up nothing.
import { HostError } from '../../../../shared/protocol/messages'
import { HelperProcess, type HelperProgram, REST_MS } from './helper-process'
import type { JobTable, ParamsOf, ResultOf } from './messages'

/** Jobs that would hang together. They run one at a time, in the order given. */
export interface Lane {
  key: string
  /** What hangs, worded to come before "does not answer". */
  subject: string
  /** How long a job may run. */
  limitMs: number
}

export interface PoolTiming {
  /** Other lanes wait this long behind a job. Less would start helpers whenever the machine is busy. */
  patienceMs: number
  /** How long an unused helper stays. Null keeps it for good. */
  restMs: number | null
}

export class NoAnswerError extends HostError {
  constructor(subject: string) {
    super('failed', `${subject} does not answer.`)
  }
}

const USUAL_TIMING: PoolTiming = { patienceMs: 1000, restMs: REST_MS }
/** A killed helper that is still there after this long is being held by its mount. */
const KILL_LIMIT_MS = 3000
/** Lanes that have hung before are tried again only while fewer jobs than this are running. */
const MAX_RUNNING = 8

interface Task<Jobs extends JobTable<Jobs>> {
  lane: Lane
  send(helper: HelperProcess<Jobs>): Promise<unknown>
  answer: PromiseWithResolvers<unknown>
}

interface Attempt<Jobs extends JobTable<Jobs>> {
  helper: HelperProcess<Jobs>
  /** `killed`: past its limit. `held`: killed, and kept from ending by the mount. */
  state: 'quick' | 'slow' | 'killed' | 'held'
}

export class HelperPool<Jobs extends JobTable<Jobs>> {
  private readonly waiting = new Set<Task<Jobs>>()
  /** By the lane's key. */
  private readonly attempts = new Map<string, Attempt<Jobs>>()
  /** Keys of the lanes whose last job ran out of time. */
  private readonly hungLanes = new Set<string>()
  /** Each with the timer that ends it. The helper that was used last comes last. */
  private readonly resting = new Map<HelperProcess<Jobs>, NodeJS.Timeout | undefined>()
  private readonly timing: PoolTiming
  private stopping: HostError | null = null

  constructor(
    private readonly program: HelperProgram,
    timing: Partial<PoolTiming> = {},
  ) {
    this.timing = { ...USUAL_TIMING, ...timing }
  }

  /** Rejects with `NoAnswerError` if this job hangs, or a job ahead of it that started after this call. */
  run<Name extends keyof Jobs & string>(
    lane: Lane,
    job: Name,
    params: ParamsOf<Jobs[Name]>,
  ): Promise<ResultOf<Jobs[Name]>> {
    if (this.stopping) return Promise.reject(this.stopping)
    const answer = Promise.withResolvers<unknown>()
    this.waiting.add({ lane, answer, send: async (helper) => helper.call(job, params) })
    this.dispatch()
    return answer.promise as Promise<ResultOf<Jobs[Name]>>
  }

  dispose(): void {
    this.stopping = new HostError('failed', 'The host is stopping.')
    for (const task of this.waiting) this.fail(task, this.stopping)
    for (const { helper } of this.attempts.values()) helper.kill(this.stopping)
    for (const helper of this.resting.keys()) this.wake(helper).kill()
  }

  private dispatch(): void {
    for (const task of this.waiting) {
      const current = this.attempts.get(task.lane.key)
      if (current?.state === 'held') this.fail(task, new NoAnswerError(task.lane.subject))
      if (current) continue
      try {
        const attempt = this.attemptFor(task.lane)
        if (attempt) void this.start(task, attempt)
      } catch (error) {
        this.fail(task, error)
      }
    }
  }

  /** Null while the lane has to wait. Throws if no process can be started. */
  private attemptFor({ key }: Lane): Attempt<Jobs> | null {
    const running = [...this.attempts.values()].filter(({ helper }) => !helper.hasEnded)
    // A lane that is likely to hang again gets a new helper, and no other lane waits for it.
    if (this.hungLanes.has(key)) {
      if (running.length >= MAX_RUNNING) return null
      return { helper: new HelperProcess(this.program), state: 'slow' }
    }
    if (running.some(({ state }) => state === 'quick')) return null
    const rested = [...this.resting.keys()].findLast((helper) => !helper.hasEnded)
    return { helper: rested ? this.wake(rested) : new HelperProcess(this.program), state: 'quick' }
  }

  private async start(task: Task<Jobs>, attempt: Attempt<Jobs>): Promise<void> {
    const { lane, answer } = task
    const { helper } = attempt
    this.waiting.delete(task)
    this.attempts.set(lane.key, attempt)
    // Jobs that come later get an attempt of their own, since the place may be back by then.
    const behind = [...this.waiting].filter((other) => other.lane.key === lane.key)
    const limit = setTimeout(() => {
      attempt.state = 'killed'
      helper.kill(new NoAnswerError(lane.subject))
      for (const other of behind) this.fail(other, new NoAnswerError(other.lane.subject))
    }, lane.limitMs)
    let patience: NodeJS.Timeout | undefined
    void helper.ready.then(() => {
      if (attempt.state === 'quick' && helper.isBusy)
        patience = this.markAfter(this.timing.patienceMs, attempt, 'slow')
    })

    await task.send(helper).then(answer.resolve, answer.reject)
    clearTimeout(limit)
    clearTimeout(patience)
    if (attempt.state === 'killed') {
      this.hungLanes.add(lane.key)
      this.dispatch()
      const held = this.markAfter(KILL_LIMIT_MS, attempt, 'held')
      await helper.gone
      clearTimeout(held)
    } else {
      this.hungLanes.delete(lane.key)
      this.rest(helper)
    }
    this.attempts.delete(lane.key)
    this.dispatch()
  }

  private markAfter(ms: number, attempt: Attempt<Jobs>, state: 'slow' | 'held'): NodeJS.Timeout {
    return setTimeout(() => {
      attempt.state = state
      this.dispatch()
    }, ms)
  }

  private fail(task: Task<Jobs>, error: unknown): void {
    this.waiting.delete(task)
    task.answer.reject(error)
  }

  private rest(helper: HelperProcess<Jobs>): void {
    if (helper.hasEnded) return
    const { restMs } = this.timing
    const end = (): void => this.wake(helper).kill()
    this.resting.set(helper, restMs === null ? undefined : setTimeout(end, restMs).unref())
  }

  private wake(helper: HelperProcess<Jobs>): HelperProcess<Jobs> {
    clearTimeout(this.resting.get(helper))
    this.resting.delete(helper)
    return helper
  }
}
