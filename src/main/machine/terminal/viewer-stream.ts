import type { TerminalMessage, TerminalSize } from '../../../shared/protocol/messages'

/** About 30 ms of parsing in a window: more would be felt in the echo of every other pane. */
const MAX_UNACKNOWLEDGED_BYTES = 128 * 1024
const LOOK_INTERVAL_MS = 100
/** A flood that is silent for this long has probably ended, and its last screen is wanted now. */
const SILENCE_MS = 15
/** Drawing a flood competes with parsing it, and with the echo of keys in another pane. */
const SCREEN_INTERVAL_MS = { usual: 300, whileTyping: 1000 }
/** More than this in one interval is a flood. */
const FLOOD_BYTES = 32 * 1024

type Screen = TerminalSize & { data: Uint8Array }

export interface StreamSource {
  /** The terminal after all messages pushed so far; undefined if the mirror failed. */
  snapshot(scrollback: boolean, done: (screen: Screen | undefined) => void): void
  /** Output that the mirror has yet to parse. */
  backlogBytes(): number
  isTypingElsewhere(): boolean
}

type State =
  /** Gets every message. `allowance` is the part of the last snapshot not yet acknowledged. */
  | { name: 'streaming'; allowance: number }
  /** Its snapshot is being made; `missed` will follow it, unless there was too much to keep. */
  | { name: 'joining'; missed: TerminalMessage[] | undefined; missedBytes: number }
  /** Shows something that the mirror does not; joins again when it has caught up. */
  | { name: 'stale' }
  /** Too slow for the output; gets screens until the flood ends. */
  | { name: 'lagging'; timer?: NodeJS.Timeout; isFetching?: boolean; isOver?: boolean }
  | { name: 'closed' }

/** What one viewer is sent. However slow the viewer is, it holds up nobody and queues little. */
export class ViewerStream {
  private state: State = { name: 'stale' }
  private unacknowledged = 0
  private recentBytes = 0
  private lastScreenAt = 0
  private silence?: NodeJS.Timeout

  constructor(
    private readonly source: StreamSource,
    private readonly send: (message: TerminalMessage) => void,
  ) {
    this.advance()
  }

  push(message: TerminalMessage): void {
    const { state } = this
    // A size is not acknowledged, but must not queue for free.
    const bytes = message.type === 'size' ? 1 : message.data.length
    this.recentBytes += bytes
    if (state.name === 'joining') {
      state.missedBytes += bytes
      if (state.missedBytes > MAX_UNACKNOWLEDGED_BYTES) state.missed = undefined
      state.missed?.push(message)
    } else if (state.name === 'streaming') {
      if (this.unacknowledged - state.allowance < MAX_UNACKNOWLEDGED_BYTES) this.deliver(message)
      else this.state = { name: 'lagging' }
    } else if (state.name === 'lagging' && this.recentBytes >= FLOOD_BYTES) {
      this.silence ??= setTimeout(() => this.fellSilent(), SILENCE_MS).unref()
      this.silence.refresh()
    }
  }

  ack(bytes: number): void {
    if (!(bytes > 0)) return
    this.unacknowledged = Math.max(0, this.unacknowledged - bytes)
    if (this.state.name === 'streaming') {
      this.state.allowance = Math.max(0, this.state.allowance - bytes)
    }
    this.advance()
  }

  /** In every other state a snapshot is still to come, and will hold the change. */
  invalidate(): void {
    if (this.state.name !== 'streaming') return
    this.state = { name: 'stale' }
    this.advance()
  }

  close(): void {
    if (this.state.name === 'lagging') clearTimeout(this.state.timer)
    this.state = { name: 'closed' }
  }

  private deliver(message: TerminalMessage): void {
    if (message.type !== 'size') this.unacknowledged += message.data.length
    this.send(message)
  }

  private advance(): void {
    const { state } = this
    if (this.unacknowledged > 0) return
    if (state.name === 'stale') this.join()
    if (state.name !== 'lagging' || state.timer || state.isFetching) return
    if (state.isOver) {
      this.join()
      return
    }
    this.recentBytes = 0
    state.timer = setTimeout(() => {
      state.timer = undefined
      this.catchUp(state)
    }, LOOK_INTERVAL_MS)
  }

  private catchUp(state: State & { name: 'lagging' }): void {
    // A PTY that is paused for its mirror is silent, but its flood is not over.
    state.isOver = this.recentBytes + this.source.backlogBytes() < FLOOD_BYTES
    const interval = SCREEN_INTERVAL_MS[this.source.isTypingElsewhere() ? 'whileTyping' : 'usual']
    // The last screen goes ahead of the scrollback, which takes far longer to make and to draw.
    if (!state.isOver && performance.now() - this.lastScreenAt < interval) {
      this.advance()
      return
    }
    this.sendScreen(state)
  }

  private fellSilent(): void {
    const { state, source } = this
    if (state.name !== 'lagging' || !state.timer) return
    if (source.backlogBytes() > 0 || source.isTypingElsewhere()) return
    clearTimeout(state.timer)
    state.timer = undefined
    this.sendScreen(state)
  }

  private sendScreen(state: State & { name: 'lagging' }): void {
    state.isFetching = true
    this.source.snapshot(false, (screen) => {
      if (this.state !== state) return
      state.isFetching = false
      this.lastScreenAt = performance.now()
      if (screen) this.deliver({ type: 'screen', ...screen })
      this.advance()
    })
  }

  private join(): void {
    const joining: State = { name: 'joining', missed: [], missedBytes: 0 }
    this.state = joining
    this.source.snapshot(true, (screen) => {
      if (this.state !== joining) return
      const { missed } = joining
      this.state =
        screen && missed
          ? { name: 'streaming', allowance: screen.data.length }
          : { name: 'lagging' }
      if (screen) {
        this.deliver({ type: 'screen', ...screen })
        for (const message of missed ?? []) this.push(message)
      }
      this.advance()
    })
  }
}
