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
  private held = new Uint8Array()
  private chunks: Uint8Array[] = []
  private bytes = 0
  private timer?: NodeJS.Timeout

  constructor(private readonly emit: (batch: Uint8Array) => void) {}

  push(chunk: Uint8Array): void {
    this.chunks.push(chunk)
    this.bytes += chunk.length
    if (!this.timer) this.tick()
    else if (this.bytes >= BATCH_BYTES) this.flush()
  }

  /** Emits everything but an unfinished tail. */
  flush(): void {
    if (this.bytes === 0) return
    const data = this.take()
    const finished = finishedLength(data)
    const length = data.length - finished > MAX_HELD_BYTES ? data.length : finished
    this.held = data.slice(length)
    if (length > 0) this.emit(data.subarray(0, length))
  }

  /** Emits everything. A sequence that the process left open must not swallow the next one's text. */
  end(): void {
    clearTimeout(this.timer)
    this.flush()
    if (this.held.length === 0) return
    this.chunks.push(CANCEL)
    this.bytes += CANCEL.length
    this.emit(this.take())
  }

  private tick(): void {
    this.timer = this.bytes > 0 ? setTimeout(() => this.tick(), BATCH_MS) : undefined
    this.flush()
  }

  /** Not `Buffer.concat`: posting a pooled buffer to a thread copies the whole pool. */
  private take(): Uint8Array {
    const data = new Uint8Array(this.held.length + this.bytes)
    let offset = 0
    for (const chunk of [this.held, ...this.chunks]) {
      data.set(chunk, offset)
      offset += chunk.length
    }
    this.held = new Uint8Array()
    this.chunks = []
    this.bytes = 0
    return data
  }
}
