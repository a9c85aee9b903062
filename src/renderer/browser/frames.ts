// The host protocol's frames, with what a browser has: two lengths, a JSON message, and the bytes of its `data`.
import type { ClientMessage, HostMessage } from '../../shared/protocol/messages'

const HEADER_BYTES = 8

export function toFrame(message: ClientMessage): Uint8Array<ArrayBuffer> {
  const data = 'data' in message ? message.data : new Uint8Array()
  const json = new TextEncoder().encode(
    JSON.stringify('data' in message ? { ...message, data: true } : message),
  )
  const frame = new Uint8Array(HEADER_BYTES + json.length + data.length)
  const header = new DataView(frame.buffer)
  header.setUint32(0, json.length)
  header.setUint32(4, data.length)
  frame.set(json, HEADER_BYTES)
  frame.set(data, HEADER_BYTES + json.length)
  return frame
}

export function fromFrame(frame: ArrayBuffer): HostMessage {
  const length = new DataView(frame).getUint32(0)
  const message = JSON.parse(new TextDecoder().decode(new Uint8Array(frame, HEADER_BYTES, length)))
  return message.data ? { ...message, data: new Uint8Array(frame, HEADER_BYTES + length) } : message
}
