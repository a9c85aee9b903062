// A device's WebSocket as a channel of the host protocol. Each message is one frame.
import type { WebSocket } from 'ws'
import { encodeFrame, FrameDecoder } from '../../base/transport/frames'
import type { ServerChannel } from '../../platform/socket'

/** A device this far behind is dropped. It reconnects, and gets the state as it is then. */
const MOST_UNSENT_BYTES = 16 * 2 ** 20
/** A phone that goes to sleep closes nothing. */
const PING_EVERY_MS = 20_000

export function channelOver(socket: WebSocket, onAlive: () => void): ServerChannel {
  let isAlive = true
  const heartbeat = setInterval(() => {
    if (!isAlive) return socket.terminate()
    isAlive = false
    socket.ping()
  }, PING_EVERY_MS).unref()
  socket.on('pong', () => {
    isAlive = true
    onAlive()
  })
  socket.on('close', () => clearInterval(heartbeat))
  // Each error is followed by `close`.
  socket.on('error', () => {})

  const messageIn = (frame: Buffer): object | undefined => {
    try {
      return new FrameDecoder().push(frame)[0]
    } catch {
      return undefined
    }
  }
  return {
    send(message) {
      if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.terminate()
      if (socket.readyState === socket.OPEN) socket.send(encodeFrame(message))
    },
    onMessage(listener) {
      socket.on('message', (frame: Buffer) => {
        // What was on its way when the device was revoked is not acted on.
        if (socket.readyState !== socket.OPEN) return
        const message = messageIn(frame)
        if (message) listener(message as Parameters<typeof listener>[0])
        else socket.terminate()
      })
    },
    onClose: (listener) => void socket.once('close', listener),
    close: () => socket.terminate(),
  }
}
