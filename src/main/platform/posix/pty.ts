// A PTY on Linux and macOS. Works around node-pty's losses.
import { openSync, readSync, writeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { getPriority, setPriority } from 'node:os'
import type { IPty } from 'node-pty'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Pty, PtyRequest } from '../contract/pty'
import { describePtyFailure } from './pty-failure'

/** Input that a program does not read is dropped beyond this. Far above any paste. */
const MAX_QUEUED_INPUT_BYTES = 16 * 1024 * 1024
const INPUT_RETRY_MS = { min: 1, max: 64 }
/** A kernel holds much less. The limit stops a surviving child from feeding the last read forever. */
const MAX_FINAL_READS = 64
/** A read this large is likely to have more behind it. */
const FLOOD_READ_BYTES = 2048

interface UnixPty extends IPty {
  readonly fd: number
  readonly _socket: Socket
  destroy(): void
}

const openMasters = new Set<number>()
let nullDevice: number | undefined

/**
 * The `stdio` option for a child process that may live long. On Linux it would inherit every PTY,
 * and while it held them their panes would never be hung up; so /dev/null is laid over each.
 */
export function withoutPtys<T>(stdio: [T, T, T]): [T, T, T, ...(number | 'ignore')[]] {
  if (openMasters.size === 0) return stdio
  nullDevice ??= openSync('/dev/null', 'r')
  const cover = nullDevice
  const length = Math.max(...openMasters) - 2
  return [
    ...stdio,
    ...Array.from({ length }, (_, index) => (openMasters.has(index + 3) ? cover : 'ignore')),
  ]
}

/** Where it is allowed to, Chromium raises its main thread's priority, and children inherit that. */
function dropRaisedPriority(pid: number): void {
  try {
    if (getPriority(pid) < 0) setPriority(pid, 0)
  } catch {
    // It has already ended.
  }
}

export function openPty(request: PtyRequest): Pty {
  // Loaded on first use: the CLI shares this bundle and should not pay for a native module.
  const nodePty: typeof import('node-pty') = require('node-pty')
  const { file, args, cwd, env, cols, rows } = request
  const name = env.TERM ?? 'xterm-256color'
  let pty: IPty
  try {
    pty = nodePty.spawn(file, args, { name, cwd, env, cols, rows })
  } catch (error) {
    throw new HostError('failed', describePtyFailure(messageOf(error)))
  }
  pty.onExit(({ exitCode, signal }) =>
    request.onExit(signal ? { code: null, signal } : { code: exitCode, signal: null }),
  )
  return wrapUnix(pty as UnixPty, request)
}

function wrapUnix(pty: UnixPty, { onData }: PtyRequest): Pty {
  const socket = pty._socket
  const input = new InputQueue(pty.fd)
  let isOpen = true
  openMasters.add(pty.fd)
  dropRaisedPriority(pty.pid)

  // Asking node-pty for bytes would turn IUTF8 off, and Backspace would erase half a character.
  socket.setEncoding('latin1')
  pty.onData((text) => {
    onData(
      text.length > readBuffer.length
        ? Buffer.from(text, 'latin1')
        : readBuffer.subarray(0, readBuffer.write(text, 'latin1')),
    )
    // The kernel gives 4 KiB at a time, and each turn of Electron's event loop is costly.
    const isFlood = text.length >= FLOOD_READ_BYTES
    if (isFlood && isOpen && !socket.isPaused() && socket.readableLength === 0)
      readWaiting(pty.fd, onData)
  })

  // node-pty closes the PTY at exit with output still in the stream or the kernel.
  const destroy = socket.destroy.bind(socket)
  socket.destroy = (error) => {
    if (isOpen) {
      isOpen = false
      openMasters.delete(pty.fd)
      input.discard()
      while (socket.read() !== null) {
        // Each read is also emitted as data.
      }
      for (let reads = 0; reads < MAX_FINAL_READS && readWaiting(pty.fd, onData); reads++) {
        // Each read is passed on.
      }
    }
    return destroy(error)
  }

  // Once closed, the descriptor's number may already belong to another pane.
  return {
    pid: pty.pid,
    write(data) {
      if (isOpen) input.push(data)
    },
    resize(cols, rows) {
      if (isOpen) pty.resize(cols, rows)
    },
    setPaused(paused) {
      if (isOpen) paused ? pty.pause() : pty.resume()
    },
    hangUp() {
      if (isOpen) pty.destroy()
    },
  }
}

const readBuffer = Buffer.allocUnsafe(64 * 1024)

/** Passes on what the kernel holds now, up to the buffer's size. @returns whether it held any */
function readWaiting(fd: number, onData: (data: Uint8Array) => void): boolean {
  let filled = 0
  try {
    for (let length = 1; length > 0 && filled < readBuffer.length; filled += length)
      length = readSync(fd, readBuffer, filled, readBuffer.length - filled, null)
  } catch {
    // EIO or EAGAIN: nothing is left.
  }
  if (filled > 0) onData(readBuffer.subarray(0, filled))
  return filled > 0
}

/** node-pty's own queue has no limit, spins while the PTY is full, and outlives the descriptor. */
class InputQueue {
  private chunks: Uint8Array[] = []
  private bytes = 0
  private retry?: NodeJS.Timeout
  private retryMs = INPUT_RETRY_MS.min

  constructor(private readonly fd: number) {}

  push(data: Uint8Array): void {
    if (data.length === 0 || this.bytes + data.length > MAX_QUEUED_INPUT_BYTES) return
    this.chunks.push(data)
    this.bytes += data.length
    if (!this.retry) this.flush()
  }

  discard(): void {
    clearTimeout(this.retry)
    this.retry = undefined
    this.chunks = []
    this.bytes = 0
  }

  private flush(): void {
    this.retry = undefined
    try {
      for (let chunk = this.chunks[0]; chunk; chunk = this.chunks[0]) {
        const written = writeSync(this.fd, chunk)
        this.bytes -= written
        this.retryMs = INPUT_RETRY_MS.min
        if (written === chunk.length) this.chunks.shift()
        else this.chunks[0] = chunk.subarray(written)
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
        this.discard()
        return
      }
      this.retry = setTimeout(() => this.flush(), this.retryMs)
      this.retryMs = Math.min(this.retryMs * 2, INPUT_RETRY_MS.max)
    }
  }
}
