// Starts the index's helper process when it is needed, and ends it after a rest to give its memory
// back. A helper that hangs on a store is replaced by a helper that skips the store.
import { setTimeout as delay } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import { within } from '../../base/async'
import { HelperPool, NoAnswerError } from '../agent-stores/helpers/helper-pool'
import {
  HelperEndedError,
  HelperProcess,
  type HelperProgram,
  REST_MS,
} from '../agent-stores/helpers/helper-process'
import type { ParamsOf, ResultOf } from '../agent-stores/helpers/messages'
import { LOOKUP_LIMIT_MS } from '../agent-stores/lanes'
import type { IndexJobs, IndexSetup } from './index/index-jobs'

type Request = 'list' | 'find' | 'isInStore' | 'read'
export type Sources = Omit<IndexSetup, 'skipped'>

const CLOSE_LIMIT_MS = 2000
/** A request is repeated when the helper dies, or another process is writing the index. */
const TRIES = 8
const RETRY_MS = 100
/** A skipped place gets this many times a visit's limit to answer, since it may only be slow. */
const TRY_FACTOR = 4

interface Running {
  helper: HelperProcess<IndexJobs>
  /** What the helper was last configured with. */
  sources: Sources | null
}

function isWorthRepeating(error: unknown): error is HostError {
  return (
    error instanceof HelperEndedError ||
    (error instanceof HostError && error.code === 'disconnected')
  )
}

export class IndexLink {
  private readonly program: HelperProgram
  /** Tries skipped places, away from the helper that answers requests. */
  private readonly scouts: HelperPool<IndexJobs>
  private readonly skipped = new Map<string, { isBeingTried: boolean }>()
  /** How long each place took when it answered again. Its visits get that much more time. */
  private readonly extraMs = new Map<string, number>()
  private running: Running | null = null
  private restTimer?: NodeJS.Timeout
  private isStopped = false

  /** @param visitLimitMs how long the index may spend in one place with no sign of progress */
  constructor(
    bundleDir: string,
    private readonly visitLimitMs: number = LOOKUP_LIMIT_MS,
  ) {
    this.program = { bundleDir, worker: 'history-worker.cjs' }
    this.scouts = new HelperPool(this.program, { restMs: 0 })
  }

  /** @param sources the same object until they change */
  async run<Name extends Request>(
    sources: Sources,
    request: Name,
    params: ParamsOf<IndexJobs[Name]>,
  ): Promise<ResultOf<IndexJobs[Name]>> {
    for (const place of this.skipped.keys()) void this.tryAgain(place, sources)
    for (let tries = 1; ; ) {
      if (this.isStopped) throw new HostError('failed', 'The host is stopping.')
      try {
        return await this.helperFor(sources).call(request, params)
      } catch (error) {
        if (error instanceof NoAnswerError) continue
        if (!isWorthRepeating(error)) throw error
        if (tries === TRIES) throw new HostError('failed', error.message)
        await delay(RETRY_MS * tries++)
      } finally {
        this.endAfterRest()
      }
    }
  }

  isSkipping(place: string): boolean {
    return this.skipped.has(place)
  }

  async stop(): Promise<void> {
    this.isStopped = true
    this.scouts.dispose()
    await this.end()
  }

  private helperFor(sources: Sources): HelperProcess<IndexJobs> {
    if (!this.running || this.running.helper.hasEnded)
      this.running = { helper: this.start(), sources: null }
    const { helper } = this.running
    if (this.running.sources !== sources) {
      // A failure here fails the request that follows too.
      helper.call('configure', { ...sources, skipped: [...this.skipped.keys()] }).catch(() => {})
      this.running.sources = sources
    }
    return helper
  }

  private start(): HelperProcess<IndexJobs> {
    let limit: NodeJS.Timeout | undefined
    const helper = new HelperProcess<IndexJobs>(this.program, (place) => {
      clearTimeout(limit)
      if (place === null) return
      limit = setTimeout(() => {
        if (helper.hasEnded) return
        this.skipped.set(place, { isBeingTried: false })
        helper.kill(new NoAnswerError(place))
      }, this.limitOf(place)).unref()
    })
    return helper
  }

  private limitOf(place: string): number {
    return this.visitLimitMs + (this.extraMs.get(place) ?? 0)
  }

  private async tryAgain(place: string, sources: Sources): Promise<void> {
    const state = this.skipped.get(place)
    if (!state || state.isBeingTried) return
    state.isBeingTried = true
    const startedAt = performance.now()
    const skipped = [...this.skipped.keys()].filter((other) => other !== place)
    const lane = { key: place, subject: place, limitMs: TRY_FACTOR * this.visitLimitMs }
    try {
      await this.scouts.run(lane, 'trySurvey', { ...sources, skipped })
      this.skipped.delete(place)
      this.extraMs.set(place, performance.now() - startedAt)
      if (this.running) this.running.sources = null
    } catch {
      // The place stays skipped, and the list goes on saying so.
      state.isBeingTried = false
    }
  }

  private endAfterRest(): void {
    clearTimeout(this.restTimer)
    const timer = setTimeout(async () => {
      const helper = this.running?.helper
      if (!helper) return
      const isWorking = await helper.call('isWorking', {}).catch(() => false)
      if (this.restTimer !== timer) return
      if (isWorking || helper.isBusy) this.endAfterRest()
      else await this.end()
    }, REST_MS).unref()
    this.restTimer = timer
  }

  private async end(): Promise<void> {
    const helper = this.running?.helper
    clearTimeout(this.restTimer)
    this.running = null
    if (!helper) return
    await within(
      CLOSE_LIMIT_MS,
      helper.call('close', {}).catch(() => {}),
      null,
    )
    helper.kill()
  }
}
