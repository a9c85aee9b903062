// A frame is two big-endian u32 lengths, a JSON message, then the bytes of its `data` field.

export const MAX_FRAME_BYTES = 64 * 1024 * 1024

const HEADER_BYTES = 8

export function encodeFrame(message: object): Buffer {
  const { data, ...fields }: { data?: Uint8Array } = message
  const json = Buffer.from(JSON.stringify(data ? { ...fields, data: true } : fields))
  const header = Buffer.allocUnsafe(HEADER_BYTES)
  header.writeUInt32BE(json.length, 0)
  header.writeUInt32BE(data?.length ?? 0, 4)
  return Buffer.concat(data ? [header, json, data] : [header, json])
}

export class FrameDecoder {
  private chunks: Buffer[] = []
  private buffered = 0
  /** Chunks are joined only once this much has come, so a large frame is copied once. */
  private needed = HEADER_BYTES

  /** Throws when the stream is not frames; the connection cannot continue after that. */
  push(chunk: Buffer): object[] {
    this.chunks.push(chunk)
    this.buffered += chunk.length
    if (this.buffered < this.needed) return []

    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks)
    const messages: object[] = []
    for (;;) {
      this.needed = rest.length < HEADER_BYTES ? HEADER_BYTES : frameLength(rest)
      if (rest.length < this.needed) break
      messages.push(decodeFrame(rest.subarray(0, this.needed)))
      rest = rest.subarray(this.needed)
    }
    this.chunks = rest.length > 0 ? [rest] : []
    this.buffered = rest.length
    return messages
  }
}

function frameLength(bytes: Buffer): number {
  const length = HEADER_BYTES + bytes.readUInt32BE(0) + bytes.readUInt32BE(4)
  if (length > MAX_FRAME_BYTES) throw new Error(`a frame of ${length} bytes is over the limit`)
  return length
}

function decodeFrame(frame: Buffer): object {
  const jsonEnd = HEADER_BYTES + frame.readUInt32BE(0)
  const message: unknown = JSON.parse(frame.toString('utf8', HEADER_BYTES, jsonEnd))
  if (typeof message !== 'object' || message === null) throw new Error('a frame holds no message')
  // A copy, so that passing it on does not carry the neighbouring frames along.
  return 'data' in message ? { ...message, data: new Uint8Array(frame.subarray(jsonEnd)) } : message
}
