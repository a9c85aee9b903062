// The bytes of `PaneTerminal.save`: checksum (4), version (1), columns (2), rows (2), deflated text.
import { createHash } from 'node:crypto'
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib'
import type { TerminalSize } from '../../../shared/protocol/messages'

const VERSION = 1
const CHECKSUM_BYTES = 4
const SIZE_OFFSET = CHECKSUM_BYTES + 1
const HEADER_BYTES = SIZE_OFFSET + 4

function checksum(saved: Uint8Array): Buffer {
  const hash = createHash('sha256').update(saved.subarray(CHECKSUM_BYTES))
  return hash.digest().subarray(0, CHECKSUM_BYTES)
}

export function packScreen(size: TerminalSize, text: string): Uint8Array {
  const body = deflateRawSync(text, { level: constants.Z_BEST_SPEED })
  const saved = Buffer.alloc(HEADER_BYTES + body.length)
  saved.writeUInt8(VERSION, CHECKSUM_BYTES)
  saved.writeUInt16BE(size.cols, SIZE_OFFSET)
  saved.writeUInt16BE(size.rows, SIZE_OFFSET + 2)
  saved.set(body, HEADER_BYTES)
  saved.set(checksum(saved))
  return saved
}

/** Undefined when the bytes are damaged or of another version. */
export function savedSize(saved: Uint8Array): TerminalSize | undefined {
  if (saved.length < HEADER_BYTES || saved[CHECKSUM_BYTES] !== VERSION) return undefined
  if (!checksum(saved).equals(saved.subarray(0, CHECKSUM_BYTES))) return undefined
  const header = new DataView(saved.buffer, saved.byteOffset)
  return { cols: header.getUint16(SIZE_OFFSET), rows: header.getUint16(SIZE_OFFSET + 2) }
}

/** Only for bytes that `savedSize` accepts. */
export function savedText(saved: Uint8Array): Uint8Array {
  return inflateRawSync(saved.subarray(HEADER_BYTES))
}
