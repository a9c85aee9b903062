import { Worker } from 'node:worker_threads'
import { messageOf } from '../../../shared/protocol/messages'
import { DEFAULT_COLOURS } from './colours'
import type { TerminalColours } from './contract'
import type { LinkCommand, Outcome, WorkerRequest, WorkerResponse } from './mirror-protocol'

/** Left alone, V8 answers a flood by growing the worker's young generation by tens of MiB. */
const YOUNG_GENERATION_MB = 8
/** The wait doubles with each crash, until a worker outlives the maximum. */
const RESTART_MS = { min: 25, max: 10_000 }

export interface ThreadClient {
  receive(outcome: Outcome): void
  /** A new, empty worker has replaced one that crashed. */
  rebuild(): void
}

/** Runs the worker that all mirrors share, and replaces it when it dies. */
export class MirrorThread {
  private readonly clients = new Map<number, ThreadClient>()
  private nextMirrorId = 1
  private worker?: Worker
  private restartTimer?: NodeJS.Timeout
  private restartMs = RESTART_MS.min
  private isStopped = false
  private currentColours = DEFAULT_COLOURS

  constructor(
    private readonly workerFile: string,
    readonly log: (message: string) => void,
  ) {
    this.start()
  }

  get colours(): TerminalColours {
    return this.currentColours
  }

  setColours(colours: TerminalColours): void {
    this.currentColours = colours
    this.worker?.postMessage({ colours } satisfies WorkerRequest)
  }

  register(client: ThreadClient): number {
    this.clients.set(this.nextMirrorId, client)
    return this.nextMirrorId++
  }

  unregister(mirrorId: number): void {
    this.clients.delete(mirrorId)
  }

  /** Dropped between two workers; the client sends it again in `rebuild`. */
  post(mirrorId: number, command: LinkCommand): void {
    this.worker?.postMessage({ mirrorId, command } satisfies WorkerRequest)
  }

  async stop(): Promise<void> {
    this.isStopped = true
    clearTimeout(this.restartTimer)
    await this.worker?.terminate()
  }

  private start(): void {
    const startedAt = performance.now()
    let cause: string | undefined
    this.worker = new Worker(this.workerFile, {
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    })
    this.worker.on('message', ({ mirrorId, outcome }: WorkerResponse) => {
      this.clients.get(mirrorId)?.receive(outcome)
    })
    this.worker.on('error', (error) => {
      cause = messageOf(error)
    })
    this.worker.on('exit', (code) => {
      this.worker = undefined
      if (this.isStopped) return
      this.log(`The terminal worker stopped (${cause ?? `exit code ${code}`}). Starting another.`)
      if (performance.now() - startedAt > RESTART_MS.max) this.restartMs = RESTART_MS.min
      this.restartTimer = setTimeout(() => this.start(), this.restartMs)
      this.restartMs = Math.min(this.restartMs * 2, RESTART_MS.max)
    })
    this.setColours(this.currentColours)
    for (const client of [...this.clients.values()]) client.rebuild()
  }
}
