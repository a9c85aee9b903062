import type { Duplex } from 'node:stream'
import type { Channel } from '../../../shared/protocol/messages'
import { encodeFrame, FrameDecoder, MAX_FRAME_BYTES } from './frames'

/** A peer this far behind has stopped reading; it can reconnect for a fresh snapshot. */
const MAX_UNSENT_BYTES = 2 * MAX_FRAME_BYTES

/** Messages over a byte stream. Their shape is the receiver's to check. */
export function streamChannel<Incoming, Outgoing extends object>(
  stream: Duplex,
): Channel<Incoming, Outgoing> {
  // Every error is followed by `close`, which is what users of the channel act on.
  stream.on('error', () => {})
  return {
    send(message) {
      if (stream.writableLength > MAX_UNSENT_BYTES) stream.destroy()
      if (stream.writable) stream.write(encodeFrame(message))
    },
    onMessage(listener) {
      const decoder = new FrameDecoder()
      stream.on('data', (chunk: Buffer) => {
        let messages: object[] = []
        try {
          messages = decoder.push(chunk)
        } catch {
          stream.destroy()
        }
        for (const message of messages) listener(message as Incoming)
      })
    },
    onClose(listener) {
      if (stream.closed) queueMicrotask(listener)
      else stream.once('close', listener)
    },
    close: () => void stream.end(() => stream.destroy()),
  }
}
