import type {
  InputModes,
  LinkCommand,
  MirrorCommand,
  OpenCommand,
  Outcome,
} from './mirror-protocol'
import type { MirrorThread, ThreadClient } from './mirror-thread'

/** Output kept since the last save, to redraw the screen if the worker crashes. */
const HISTORY_BYTES = 128 * 1024
/** What a queued command costs beyond its data, so that tiny writes are bounded too. */
const COMMAND_BYTES = 128

interface LinkListener {
  /** The backlog shrank. */
  progressed(): void
  /** Viewers no longer show what the mirror holds. */
  diverged(): void
}

interface Pending {
  command: LinkCommand
  done?: (outcome: Outcome) => void
  /** `recovery` commands rebuild a mirror, and are made anew after each crash. */
  attempt: 'first' | 'second' | 'recovery'
}

const weigh = (command: LinkCommand): number =>
  COMMAND_BYTES + (command.type === 'write' ? command.data.length : 0)

/** One pane's mirror as the host's thread sees it. It keeps enough to survive a worker's crash. */
export class MirrorLink implements ThreadClient {
  /** As of the last outcome. */
  modes: InputModes = { bracketedPaste: false, reportsColourScheme: false, sequence: '' }
  /** Sent and not yet parsed. */
  backlogBytes = 0
  private readonly mirrorId: number
  private pending: Pending[] = []
  private history: MirrorCommand[] = []
  private historyBytes = 0
  private isClosed = false

  constructor(
    private readonly thread: MirrorThread,
    private base: OpenCommand,
    private readonly listener: LinkListener,
  ) {
    this.mirrorId = thread.register(this)
    this.enqueue({ command: base, attempt: 'recovery' })
  }

  /** `done` is always called, with an error if the command could not be run. */
  send(command: MirrorCommand, done?: (outcome: Outcome) => void): void {
    if (this.isClosed) done?.({ error: 'The terminal is closed.' })
    else this.enqueue({ command, done, attempt: 'first' })
  }

  request(command: MirrorCommand): Promise<Outcome> {
    return new Promise((resolve) => this.send(command, resolve))
  }

  /** Commands already sent still get their outcomes. */
  close(): Promise<void> {
    this.isClosed = true
    return new Promise((resolve) => {
      const done = (): void => {
        this.thread.unregister(this.mirrorId)
        resolve()
      }
      this.enqueue({ command: { type: 'close' }, done, attempt: 'first' })
    })
  }

  receive(outcome: Outcome): void {
    const entry = this.pending.shift()
    if (!entry) return
    this.backlogBytes -= weigh(entry.command)
    if (outcome.error)
      this.thread.log(`A terminal's ${entry.command.type} failed: ${outcome.error}`)
    else if (entry.attempt !== 'recovery') this.remember(entry.command, outcome)
    if (outcome.modes) this.modes = outcome.modes
    if (outcome.diverged) this.listener.diverged()
    this.listener.progressed()
    entry.done?.(outcome)
  }

  rebuild(): void {
    const interrupted = this.pending
    this.pending = []
    this.backlogBytes = 0
    // Whatever was under way in two crashes may be their cause, and is given up.
    if (interrupted.some(({ attempt }) => attempt === 'recovery')) this.forgetHistory()
    const data = new TextEncoder().encode(this.modes.sequence)
    const modes: MirrorCommand = { type: 'write', data, live: false }
    // Modes go first to select the screen that the history drew on, and last to have the final say.
    for (const command of [this.base, modes, ...this.history, modes]) {
      this.enqueue({ command, attempt: 'recovery' })
    }
    const abandoned: Pending[] = []
    for (const entry of interrupted) {
      if (entry.attempt === 'recovery') continue
      if (entry.attempt === 'first' || entry.command.type === 'resize') {
        this.enqueue({ ...entry, attempt: 'second' })
      } else abandoned.push(entry)
    }
    for (const { done } of abandoned) done?.({ error: 'The terminal worker keeps stopping.' })
    this.listener.diverged()
  }

  private enqueue(entry: Pending): void {
    this.pending.push(entry)
    this.backlogBytes += weigh(entry.command)
    this.thread.post(this.mirrorId, entry.command)
  }

  private remember(command: LinkCommand, outcome: Outcome): void {
    if (command.type === 'resize') this.base = { ...this.base, size: command.size }
    if (command.type === 'save') {
      this.base = { ...this.base, saved: outcome.data }
      this.forgetHistory()
    }
    if (command.type !== 'write' && command.type !== 'settle') return
    this.history.push(command.type === 'write' ? { ...command, live: false } : command)
    this.historyBytes += weigh(command)
    while (this.historyBytes > HISTORY_BYTES) {
      this.historyBytes -= weigh(this.history.shift() ?? command)
    }
  }

  private forgetHistory(): void {
    this.history = []
    this.historyBytes = 0
  }
}
