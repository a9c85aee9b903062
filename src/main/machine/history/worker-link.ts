// Starts History's thread when it is needed, and ends it when it is not, to give its memory back.
import { setTimeout as delay } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import type {
  SessionKey,
  SessionList,
  SessionSummary,
  TranscriptPage,
} from '../../../shared/protocol/history'
import { type ErrorCode, HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { within } from '../../base/async'
import type { LibrarySetup } from './index/library'
import type { PageRequest } from './index/pages'

export type Shelf = 'kept' | 'trash'
export type WorkerPaths = Record<Shelf | 'index', string>

export interface Jobs {
  list(request: Params<'history.list'>): SessionList
  find(key: SessionKey): SessionSummary | null
  isInStore(key: SessionKey): boolean
  read(key: SessionKey, page: PageRequest): TranscriptPage
  copy(shelf: Shelf, key: SessionKey, title: string | null, from?: string): void
  putBack(shelf: Shelf, key: SessionKey): void
  discard(shelf: Shelf, key: SessionKey): void
  isWorking(): boolean
  close(): void
}

export interface WorkerRequest {
  id: number
  job: keyof Jobs
  args: unknown[]
  setup?: LibrarySetup
}

export type WorkerReply = { id: number } & (
  | { value: unknown }
  | { code: ErrorCode; message: string }
)

const IDLE_MS = 60_000
const CLOSE_LIMIT_MS = 2000
/** A job fails as `disconnected` when the thread dies, or another process is writing the index. */
const TRIES = 8
const RETRY_MS = 100

interface Running {
  worker: Worker
  setup: LibrarySetup | null
  pending: Map<number, PromiseWithResolvers<unknown>>
}

export class WorkerLink {
  setup: LibrarySetup | null = null
  private running: Running | null = null
  private nextId = 1
  private idleTimer?: NodeJS.Timeout
  private isStopped = false

  constructor(
    private readonly file: string,
    private readonly paths: WorkerPaths,
  ) {}

  async run<J extends keyof Jobs>(
    job: J,
    ...args: Parameters<Jobs[J]>
  ): Promise<ReturnType<Jobs[J]>> {
    for (let tries = 1; ; tries++) {
      if (this.isStopped) throw new HostError('failed', 'The host is stopping.')
      this.running ??= this.start()
      try {
        return (await this.post(this.running, job, args)) as ReturnType<Jobs[J]>
      } catch (error) {
        if (!(error instanceof HostError) || error.code !== 'disconnected') throw error
        if (tries === TRIES) throw new HostError('failed', error.message)
        await delay(RETRY_MS * tries)
      } finally {
        this.endWhenIdle()
      }
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true
    await this.end()
  }

  private post(running: Running, job: keyof Jobs, args: unknown[]): Promise<unknown> {
    const id = this.nextId++
    const setup = running.setup === this.setup ? undefined : (this.setup ?? undefined)
    const answer = Promise.withResolvers<unknown>()
    running.setup = this.setup
    running.pending.set(id, answer)
    running.worker.postMessage({ id, job, args, setup } satisfies WorkerRequest)
    return answer.promise
  }

  private start(): Running {
    const worker = new Worker(this.file, { workerData: this.paths })
    const running: Running = { worker, setup: null, pending: new Map() }
    let cause = 'it ended'
    worker.on('message', (reply: WorkerReply) => {
      const answer = running.pending.get(reply.id)
      running.pending.delete(reply.id)
      if ('code' in reply) answer?.reject(new HostError(reply.code, reply.message))
      else answer?.resolve(reply.value)
    })
    worker.on('error', (error) => {
      cause = messageOf(error)
    })
    worker.on('exit', () => {
      if (this.running === running) this.running = null
      const error = new HostError('disconnected', `History's worker stopped: ${cause}`)
      for (const answer of running.pending.values()) answer.reject(error)
    })
    return running
  }

  private endWhenIdle(): void {
    clearTimeout(this.idleTimer)
    const timer = setTimeout(async () => {
      const { running } = this
      if (!running) return
      const isWorking = await this.post(running, 'isWorking', []).catch(() => false)
      if (this.idleTimer !== timer) return
      if (isWorking || running.pending.size > 0) this.endWhenIdle()
      else await this.end()
    }, IDLE_MS).unref()
    this.idleTimer = timer
  }

  private async end(): Promise<void> {
    const { running } = this
    clearTimeout(this.idleTimer)
    this.running = null
    if (!running) return
    await within(
      CLOSE_LIMIT_MS,
      this.post(running, 'close', []).catch(() => {}),
      null,
    )
    // Not awaited: a thread that is stuck on a dead mount must not hold up a stop.
    void running.worker.terminate()
  }
}
