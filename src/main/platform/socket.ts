// How clients reach the host on this machine.
import type { ClientChannel } from '../../shared/protocol/client'
import type { Channel, HostMessage } from '../../shared/protocol/messages'
import { streamChannel } from '../base/transport/stream-channel'
import { checkRuntimeFolder, makeRuntimeFolder, type StatePaths } from './paths'
import { system } from './this-system'

export type ServerChannel = Channel<unknown, HostMessage>

/** Null when no host is listening. */
export async function connectToHost(paths: StatePaths): Promise<ClientChannel | null> {
  checkRuntimeFolder(paths)
  const socket = await system.socket.connect(paths)
  return socket && streamChannel(socket)
}

/**
 * Only the holder of the host lock may call this, since it replaces any socket it finds.
 * @returns a function that stops listening
 */
export function listenForClients(
  paths: StatePaths,
  serve: (channel: ServerChannel) => void,
): Promise<() => void> {
  const prepare = (): void => makeRuntimeFolder(paths)
  return system.socket.listen(paths, prepare, (socket) => serve(streamChannel(socket)))
}
