// The host's handle on one helper process.
//
// Work on files that may hang needs a process, not a thread: a thread that is stuck in a system
// call cannot be ended, and `process.exit` waits for it. That is true of libuv's own threads too.
import { type ChildProcess, spawn } from 'node:child_process'
import { join, parse, resolve } from 'node:path'
import { HostError } from '../../../../shared/protocol/messages'
import { withoutPtys } from '../../../platform/pty'
import type { HelperMessage, JobRequest, JobTable, ParamsOf, ResultOf } from './messages'

/** An unused helper is ended after this long, to give its memory back. */
export const REST_MS = 60_000

export interface HelperProgram {
  /** The folder of `helper.cjs`. */
  bundleDir: string
  /** A file that calls `serveJobs`: a name in `bundleDir`, or a full path. */
  worker: string
}

/** A job's helper died, or could not start, so the job may or may not have run. */
export class HelperEndedError extends HostError {
  constructor(cause: string) {
    super('failed', `Reprise's helper process stopped: ${cause}`)
  }
}

export class HelperProcess<Jobs extends JobTable<Jobs>> {
  /** Resolves once the helper has loaded its jobs. */
  readonly ready: Promise<void>
  /** Resolves once the process has gone. Some mounts hold even a killed process until they answer. */
  readonly gone: Promise<void>
  private readonly child: ChildProcess
  private readonly pending = new Map<number, PromiseWithResolvers<unknown>>()
  private nextId = 1
  private ending: Error | null = null

  constructor(
    { bundleDir, worker }: HelperProgram,
    onVisit: (place: string | null) => void = () => {},
  ) {
    const [ready, gone] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
    this.ready = ready.promise
    this.gone = gone.promise
    this.child = spawn(
      process.execPath,
      [join(bundleDir, 'helper.cjs'), resolve(bundleDir, worker)],
      {
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        // The host's own folder may have been deleted, or be on the mount that hangs.
        cwd: parse(bundleDir).root,
        stdio: [...withoutPtys<'ignore'>(['ignore', 'ignore', 'ignore']), 'ipc'],
        // Ctrl+C in the host's terminal begins a planned stop, which still needs the helper.
        detached: true,
        windowsHide: true,
      },
    )
    this.child.on('message', (message: HelperMessage) => {
      if (message.kind === 'ready') ready.resolve()
      else if (message.kind === 'visiting') onVisit(message.place)
      else if (message.kind === 'crashed') this.kill(new HelperEndedError(message.cause))
      else this.settle(message)
    })
    this.child.on('error', (error) => {
      this.kill(new HelperEndedError(error.message))
      if (this.child.pid === undefined) gone.resolve()
    })
    this.child.on('exit', (status, signal) => {
      this.kill(new HelperEndedError(`it ended with ${signal ?? `status ${status}`}.`))
      gone.resolve()
    })
    this.holdEventLoopWhileBusy()
  }

  get hasEnded(): boolean {
    return this.ending !== null
  }

  get isBusy(): boolean {
    return this.pending.size > 0
  }

  call<Name extends keyof Jobs & string>(
    job: Name,
    params: ParamsOf<Jobs[Name]>,
  ): Promise<ResultOf<Jobs[Name]>> {
    if (this.ending) return Promise.reject(this.ending)
    const id = this.nextId++
    const answer = Promise.withResolvers<unknown>()
    this.pending.set(id, answer)
    this.holdEventLoopWhileBusy()
    // A child that could not start has no channel, and its `error` event is on the way.
    if (this.child.connected) this.child.send({ id, job, params } satisfies JobRequest)
    return answer.promise as Promise<ResultOf<Jobs[Name]>>
  }

  /** @param reason what unanswered calls are rejected with */
  kill(reason: Error = new HelperEndedError('it was no longer needed.')): void {
    if (this.ending) return
    this.ending = reason
    if (this.child.pid !== undefined) this.child.kill('SIGKILL')
    for (const answer of this.pending.values()) answer.reject(reason)
    this.pending.clear()
    this.holdEventLoopWhileBusy()
  }

  private settle(message: Extract<HelperMessage, { id: number }>): void {
    const answer = this.pending.get(message.id)
    this.pending.delete(message.id)
    this.holdEventLoopWhileBusy()
    if (message.kind === 'result') answer?.resolve(message.value)
    else answer?.reject(new HostError(message.code, message.message))
  }

  private holdEventLoopWhileBusy(): void {
    for (const handle of [this.child, this.child.channel]) {
      if (this.isBusy) handle?.ref()
      else handle?.unref()
    }
  }
}
