import { finishedLength } from './unfinished-tail'

const BATCH_BYTES = 64 * 1024
const BATCH_MS = 2
/** Room for a large clipboard sequence. Anything longer is passed on in pieces. */
const MAX_HELD_BYTES = 256 * 1024
/** Makes a parser abandon the sequence it is in. */
const CANCEL = Uint8Array.of(0x18)

/**
 * Gathers one process's output into batches that end between sequences, so that a snapshot or a
 * printed line can go between any two. Output after a pause, such as an echo, leaves at once.
 */
export class OutputBatcher {
  /** Used again for each batch of a flood: new memory at that rate keeps V8 collecting. */
  private buffer = new Uint8Array()
  private length = 0
  /** How much of `length` has come since the last flush. The rest is an unfinished tail. */
  private newBytes = 0
  private timer?: NodeJS.Timeout

  constructor(private readonly emit: (batch: Uint8Array) => void) {}

  push(chunk: Uint8Array): void {
    this.append(chunk)
    this.newBytes += chunk.length
    if (!this.timer) this.tick()
    else if (this.newBytes >= BATCH_BYTES) this.flush()
  }

  /** Emits everything but an unfinished tail. */
  flush(): void {
    if (this.newBytes === 0) return
    this.newBytes = 0
    const finished = finishedLength(this.buffer.subarray(0, this.length))
    this.emitFirst(this.length - finished > MAX_HELD_BYTES ? this.length : finished)
  }

  /** Emits everything. A sequence that the process left open must not swallow the next one's text. */
  end(): void {
    clearTimeout(this.timer)
    this.flush()
    if (this.length === 0) return
    this.append(CANCEL)
    this.emitFirst(this.length)
  }

  private tick(): void {
    this.timer = this.newBytes > 0 ? setTimeout(() => this.tick(), BATCH_MS) : undefined
    if (this.timer) this.flush()
    else this.resize(this.length)
  }

  private append(chunk: Uint8Array): void {
    const needed = this.length + chunk.length
    if (needed > this.buffer.length) this.resize(2 * needed)
    this.buffer.set(chunk, this.length)
    this.length = needed
  }

  private resize(capacity: number): void {
    const buffer = new Uint8Array(capacity)
    buffer.set(this.buffer.subarray(0, this.length))
    this.buffer = buffer
  }

  private emitFirst(count: number): void {
    if (count === 0) return
    const batch = this.buffer.slice(0, count)
    this.buffer.copyWithin(0, count, this.length)
    this.length -= count
    this.emit(batch)
  }
}
