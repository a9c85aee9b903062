import { EventEmitter } from 'node:events'
import type { Channel } from '../../../shared/protocol/messages'

/** Both ends of a connection inside one process. Delivery is deferred, as over a socket. */
export function channelPair<A, B>(): [Channel<A, B>, Channel<B, A>] {
  const events = new EventEmitter()
  let closed = false
  const end = <Incoming, Outgoing>(own: string, peer: string): Channel<Incoming, Outgoing> => ({
    send(message) {
      if (!closed) queueMicrotask(() => events.emit(peer, message))
    },
    onMessage: (listener) => void events.on(own, listener),
    onClose: (listener) => void events.once('close', listener),
    close() {
      closed = true
      queueMicrotask(() => events.emit('close'))
    },
  })
  return [end<A, B>('first', 'second'), end<B, A>('second', 'first')]
}
