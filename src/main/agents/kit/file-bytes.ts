// Reads a transcript's bytes at any position. An agent may pack an old `NAME.jsonl` into
// `NAME.jsonl.zst`, and unpack it to go on. Both read alike here, so positions and marks hold for both.
import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs'
import { Decompress } from 'fzstd'

const PACKED_ENDING = '.zst'
/** Packed bytes go to the decoder in pieces of this size, so that it can stop early. */
const PIECE_BYTES = 16 * 1024
/** A packed file is unpacked into memory, so one that is larger than this is refused. */
const MAX_UNPACKED_BYTES = 1024 ** 3
/** The latest file stays unpacked whatever its size, and earlier files up to this total. */
const REMEMBERED_BYTES = 128 * 1024 * 1024
/** Stands for all that follows damage in a packed file. To keeping it is one damaged line. */
const DAMAGED_LINE = Buffer.from('\0\uFFFD\n')

export interface FileBytes {
  /** Fixed when the file is opened, since the agent may be appending to it. */
  size: number
  /** Shorter than asked for where the file ends. */
  read(from: number, until: number): Buffer
  close(): void
}

export function isPacked(path: string): boolean {
  return path.endsWith(`.jsonl${PACKED_ENDING}`)
}

/** The name that a file has while it is not packed. */
export function plainName(path: string): string {
  return isPacked(path) ? path.slice(0, -PACKED_ENDING.length) : path
}

/** A transcript's packed name for its plain name, and the other way round. */
export function otherName(path: string): string {
  return isPacked(path) ? plainName(path) : path + PACKED_ENDING
}

/** Stops once it has more than `enough` bytes. */
function unpack(file: string, enough: number): Buffer {
  const packed = readFileSync(file)
  const blocks: Uint8Array[] = []
  let size = 0
  const decoder = new Decompress((block) => {
    size += block.length
    if (size <= MAX_UNPACKED_BYTES) blocks.push(Buffer.from(block))
  })
  const limit = Math.min(enough, MAX_UNPACKED_BYTES)
  try {
    for (let at = 0; at < packed.length && size <= limit; at += PIECE_BYTES)
      decoder.push(packed.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= packed.length)
  } catch {
    blocks.push(DAMAGED_LINE)
  }
  if (size > MAX_UNPACKED_BYTES) throw new Error(`${file} unpacks to more than 1 GiB.`)
  return Buffer.concat(blocks)
}

/** By path, with the file that was used last at the end. */
const remembered = new Map<string, { stamp: string; bytes: Buffer }>()

function unpackWhole(file: string): Buffer {
  const { ino, size, ctimeMs } = statSync(file)
  const stamp = `${ino} ${size} ${ctimeMs}`
  const known = remembered.get(file)
  remembered.delete(file)
  const bytes = known?.stamp === stamp ? known.bytes : unpack(file, Infinity)
  let total = remembered.values().reduce((sum, one) => sum + one.bytes.length, bytes.length)
  for (const [path, oldest] of remembered) {
    if (total <= REMEMBERED_BYTES) break
    remembered.delete(path)
    total -= oldest.bytes.length
  }
  remembered.set(file, { stamp, bytes })
  return bytes
}

function openPacked(file: string, enough: number): FileBytes {
  const bytes = enough === Infinity ? unpackWhole(file) : unpack(file, enough)
  return { size: bytes.length, read: (from, until) => bytes.subarray(from, until), close() {} }
}

function openPlain(file: string): FileBytes {
  const descriptor = openSync(file, 'r')
  const { size } = fstatSync(descriptor)
  return {
    size,
    read(from, until) {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(until, size) - from))
      return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from))
    },
    close: () => closeSync(descriptor),
  }
}

/** @param enough for a look at the start alone: past this many bytes, a packed file may seem to end */
export function openBytes(file: string, enough = Infinity): FileBytes {
  return isPacked(file) ? openPacked(file, enough) : openPlain(file)
}

export function withBytes<T>(file: string, use: (bytes: FileBytes) => T, enough = Infinity): T {
  const bytes = openBytes(file, enough)
  try {
    return use(bytes)
  } finally {
    bytes.close()
  }
}

/** Whether a line, without its newline, stands where a packed file broke off. */
export function marksCut(line: Buffer): boolean {
  return line.subarray(1 - DAMAGED_LINE.length).equals(DAMAGED_LINE.subarray(0, -1))
}

/** Whether a packed file, or a plain copy of one, breaks off before its end. */
export function isCutShort(file: string): boolean {
  return withBytes(file, ({ size, read }) =>
    read(Math.max(0, size - DAMAGED_LINE.length), size).equals(DAMAGED_LINE),
  )
}

/** A packed file's size is that of its content. */
export function sizeOf(file: string): number {
  return withBytes(file, ({ size }) => size)
}
