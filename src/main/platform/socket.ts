import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { connect, createServer, type Server } from 'node:net'
import type { ClientChannel } from '../../shared/protocol/client'
import type { Channel, HostMessage } from '../../shared/protocol/messages'
import { streamChannel } from '../base/transport/stream-channel'
import { checkRuntimeFolder, makeRuntimeFolder, type StatePaths } from './paths'
import { IS_POSIX } from './programs'

export type ServerChannel = Channel<unknown, HostMessage>

const SOCKET_CHECK_MS = 5000

/** Null when no host is listening. */
export async function connectToHost(paths: StatePaths): Promise<ClientChannel | null> {
  checkRuntimeFolder(paths)
  const socket = connect(paths.socket)
  try {
    await once(socket, 'connect')
  } catch {
    return null
  }
  return streamChannel(socket)
}

/**
 * Only the holder of the host lock may call this, since it replaces any socket it finds.
 * @returns a function that stops listening
 */
export async function listenForClients(
  paths: StatePaths,
  serve: (channel: ServerChannel) => void,
): Promise<() => void> {
  const listen = async (): Promise<Server> => {
    makeRuntimeFolder(paths)
    if (IS_POSIX) rmSync(paths.socket, { force: true })
    const created = createServer((socket) => serve(streamChannel(socket)))
    await once(created.listen(paths.socket), 'listening')
    // Running out of descriptors fails one accept, not the server.
    return created.on('error', () => {})
  }
  let server = await listen()
  // Sweepers of /tmp would otherwise leave a long-running host out of everyone's reach.
  const check = setInterval(async () => {
    if (!IS_POSIX || existsSync(paths.socket)) return
    server.close()
    server = await listen().catch(() => server)
  }, SOCKET_CHECK_MS)
  return () => {
    clearInterval(check)
    server.close()
  }
}
