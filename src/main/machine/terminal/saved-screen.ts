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

export function packScreen(size: TerminalSize, text: string | Uint8Array): Uint8Array {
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
export function savedText(saved: Uint8Array): Buffer {
  return inflateRawSync(saved.subarray(HEADER_BYTES))
}

const DAMAGE_REMARK = 'Reprise: the saved screen was damaged'
/** Deflated text has no run of zeros this long, while a block that a power cut lost is all zeros. */
const LOST_BLOCK = Buffer.alloc(512)

/** The text up to the first fault in deflated bytes. */
function inflateStart(body: Buffer): string {
  const inflated = (length: number): Buffer | null => {
    try {
      return inflateRawSync(body.subarray(0, length), { finishFlush: constants.Z_SYNC_FLUSH })
    } catch {
      return null
    }
  }
  const lost = body.indexOf(LOST_BLOCK)
  const end = lost >= 0 ? lost : body.findLastIndex((byte) => byte !== 0) + 1
  let [good, bad] = [0, end + 1]
  for (let length = end; bad - good > 1; length = (good + bad) >> 1) {
    if (inflated(length)) good = length
    else bad = length
  }
  return inflated(good)?.toString() ?? ''
}

/**
 * Gives sound bytes as they are. Of damaged ones, it gives the whole lines that can be read, and a
 * remark that says so.
 * @param size for a damaged screen, whose own may be wrong
 */
export function mendScreen(saved: Uint8Array, size: TerminalSize): Uint8Array {
  if (savedSize(saved)) return saved
  const isKnown = saved[CHECKSUM_BYTES] === VERSION
  const text = isKnown ? inflateStart(Buffer.from(saved.subarray(HEADER_BYTES))) : ''
  const lines = text.slice(0, text.lastIndexOf('\n') + 1)
  const extent = lines ? 'Above is what could be read.' : 'Nothing of it could be read.'
  // CAN ends any sequence that the damage has left open.
  return packScreen(size, `${lines}\x18\x1b[m${DAMAGE_REMARK}. ${extent}\r\n`)
}
