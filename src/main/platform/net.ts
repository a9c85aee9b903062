// Node's sockets and named pipes, as promises.
import { once } from 'node:events'
import { connect, createServer, type Server, type Socket } from 'node:net'

/** Null when nothing is listening. */
export function connectTo(address: string): Promise<Socket | null> {
  const socket = connect(address)
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  )
}

export async function listenAt(address: string, accept: (socket: Socket) => void): Promise<Server> {
  const server = createServer(accept)
  await once(server.listen(address), 'listening')
  // Running out of descriptors fails one accept, not the server.
  return server.on('error', () => {})
}
