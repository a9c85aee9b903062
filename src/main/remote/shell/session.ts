// One process, such as ssh, with `sh` at its far end: marks at first, then a plain stream of bytes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { Duplex } from 'node:stream'
import { signalGroup } from '../../platform/process-group'
import { IS_POSIX } from '../../platform/programs'
import { withoutPtys } from '../../platform/pty'
import { endWithThisProcess } from '../../platform/ssh'
import { LinkError } from '../link-contract'
import { type Mark, MarkReader, printable } from './marks'
import { Watchdog } from './watchdog'

export const SILENCE_LIMIT_MS = 15_000
const MAX_STDERR_LENGTH = 16 * 1024
const MAX_BEFORE_SHELL_BYTES = 16 * 1024
/** A ProxyCommand can hold ssh's pipes after ssh has gone. */
const LAST_OUTPUT_MS = 250
/** On SIGTERM ssh says goodbye, which a frozen network never lets it finish. */
const GOODBYE_MS = 300

export interface ShellExit {
  /** Null after a signal. */
  status: number | null
  stderr: string
  /** The start of standard output, if `sh` was never reached. */
  beforeShell: Buffer
}

/** A program that can run `sh` on a remote. */
export interface ShellCarrier {
  name: string
  file: string
  env: Record<string, string>
  /** @param script for `/bin/sh -c`. It holds no quotes or backslashes */
  args(script: string): string[]
  explainExit(exit: ShellExit, reachedShell: boolean): LinkError
}

export interface ExpectOptions {
  silenceLimitMs?: number
  /** Sees the marks that come first, and says whether one shows progress. */
  isProgress?(mark: Mark): boolean
}

/** The remote reported this itself, in a `failed` mark. */
export class RemoteFailure extends Error {}

export class ShellSession {
  readonly exited: Promise<ShellExit>
  readonly reachedOrEnded: Promise<unknown>
  readonly watchdog = new Watchdog((limitMs) =>
    this.abandon(new LinkError('passing', `There was no answer for ${limitMs / 1000} seconds.`)),
  )
  lastHeardAt = performance.now()
  protected onErrorOutput = (_text: string): void => {}

  private readonly child: ChildProcessWithoutNullStreams
  private readonly marks: MarkReader
  private readonly over = new AbortController()
  private stderr = ''
  private beforeShell = Buffer.alloc(0)
  private reachedShell = false
  private onOutput: (chunk: Buffer) => void
  private onReached = (): void => {}
  private wake = (): void => {}

  constructor(private readonly carrier: ShellCarrier) {
    const token = randomBytes(12).toString('hex')
    this.marks = new MarkReader(token)
    const script = `REPRISE_MARK=${token}; export REPRISE_MARK; echo $REPRISE_MARK hello; exec /bin/sh -s`
    this.child = spawn(carrier.file, carrier.args(script), {
      env: carrier.env,
      // Its own session, so that it has no terminal to ask on.
      detached: IS_POSIX,
      stdio: withoutPtys(['pipe', 'pipe', 'pipe']),
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams
    endWithThisProcess(this.child)
    this.onOutput = (chunk) => {
      if (!this.reachedShell && this.beforeShell.length < MAX_BEFORE_SHELL_BYTES) {
        this.beforeShell = Buffer.concat([this.beforeShell, chunk])
      }
      this.marks.push(chunk)
      // Between steps nobody reads, and a login that prints without end must not fill memory.
      this.child.stdout.pause()
      this.wake()
    }
    this.child.stdin.on('error', () => {})
    this.child.stdout.on('data', (chunk: Buffer) => {
      this.lastHeardAt = performance.now()
      this.onOutput(chunk)
    })
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + printable(text)).slice(-MAX_STDERR_LENGTH)
      this.onErrorOutput(text)
    })
    this.exited = this.watchExit()
    this.reachedOrEnded = new Promise<void>((resolve) => {
      this.onReached = resolve
      void this.exited.then(() => resolve())
    })
  }

  /** Aborts, with the error to report, once the process has ended or been abandoned. */
  get signal(): AbortSignal {
    return this.over.signal
  }

  async reachShell(silenceLimitMs?: number): Promise<void> {
    await this.expect(['hello'], { silenceLimitMs })
    this.reachedShell = true
    this.onReached()
    // What came so far was the banner.
    this.stderr = ''
    this.beforeShell = Buffer.alloc(0)
  }

  send(data: string | Uint8Array): void {
    this.child.stdin.write(data)
  }

  async expect(words: string[], options: ExpectOptions = {}): Promise<Mark> {
    const { silenceLimitMs = SILENCE_LIMIT_MS, isProgress } = options
    this.watchdog.start(silenceLimitMs)
    try {
      for (;;) {
        for (let mark = this.marks.next(); mark; mark = this.marks.next()) {
          if (words.includes(mark.word)) return mark
          if (mark.word === 'failed') throw new RemoteFailure(mark.text)
          if (isProgress?.(mark)) this.watchdog.start(silenceLimitMs)
        }
        this.signal.throwIfAborted()
        await new Promise<void>((resolve) => {
          this.wake = resolve
          this.child.stdout.resume()
        })
      }
    } finally {
      this.watchdog.stop()
    }
  }

  /** Everything after the last mark. Destroying the stream ends the process. */
  intoStream(): Duplex {
    const { stdin, stdout } = this.child
    const stream = new Duplex({
      read: () => void stdout.resume(),
      write: (chunk: Buffer, _encoding, done) => void stdin.write(chunk, () => done()),
      destroy: (error, done) => {
        this.abandon(new LinkError('passing', 'The connection was closed.'))
        done(error)
      },
    })
    this.stderr = ''
    this.onOutput = (chunk) => {
      if (!stream.push(chunk)) stdout.pause()
    }
    if (this.marks.rest().length > 0) this.onOutput(this.marks.rest())
    void this.exited.then(() => setImmediate(() => stream.destroy()))
    return stream
  }

  /** Ends the process, and makes whatever waits on it throw `reason`. */
  abandon(reason: Error): void {
    if (this.signal.aborted) return
    this.over.abort(reason)
    this.wake()
    signalGroup(this.child, 'SIGTERM')
    setTimeout(signalGroup, GOODBYE_MS, this.child, 'SIGKILL').unref()
  }

  private async watchExit(): Promise<ShellExit> {
    const { child } = this
    const status = await new Promise<number | null>((resolve) => {
      child.on('error', (error) => {
        this.abandon(
          new LinkError('lasting', `${this.carrier.name} could not be run: ${error.message}`),
        )
        resolve(null)
      })
      child.on('exit', (code) => setTimeout(resolve, LAST_OUTPUT_MS, code).unref())
      child.on('close', resolve)
    })
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
    const { stderr, beforeShell } = this
    const exit = this.signal.aborted
      ? { status: null, stderr: (this.signal.reason as Error).message, beforeShell }
      : { status, stderr, beforeShell }
    this.over.abort(this.carrier.explainExit(exit, this.reachedShell))
    this.wake()
    return exit
  }
}
