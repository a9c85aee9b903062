// Port forwarding, by ssh itself.
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { devNull } from 'node:os'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { runBriefly, type SshProgram } from './program'
import type { SshSession } from './session'

export interface Forward {
  close(): Promise<void>
}

/** The wanted port if it is free here, otherwise any. */
export async function freePort(wanted: number): Promise<number> {
  const server = createServer()
  try {
    await once(server.listen(wanted, '127.0.0.1'), 'listening')
  } catch (error) {
    if (wanted === 0) throw error
    return freePort(0)
  }
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function portProblem(port: number): Promise<string | null> {
  const probe = createServer()
  try {
    await once(probe.listen(port, '127.0.0.1'), 'listening')
  } catch (error) {
    return messageOf(error)
  }
  await once(probe.close(), 'close')
  return null
}

/** ssh's `-L` option, once the local port is known to be free. */
export async function forwardOption(localPort: number, remotePort: number): Promise<string[]> {
  for (const port of [localPort, remotePort]) {
    if (!Number.isInteger(port) || port < 1 || port > 65_535) {
      throw new HostError('invalid', `${port} is not a port. Give a number from 1 to 65535.`)
    }
  }
  // ssh reports success for a forward that it has already, and gives no cause for a failure.
  const problem = await portProblem(localPort)
  if (problem) throw new HostError('failed', `Port ${localPort} cannot be used here: ${problem}`)
  // By name, since a dev server may listen on ::1 alone.
  return ['-L', `127.0.0.1:${localPort}:localhost:${remotePort}`]
}

/** Asks the link's own ssh, so nobody signs in again. */
export async function forwardOnMaster(
  ssh: SshProgram,
  controlPath: string,
  option: string[],
): Promise<Forward> {
  // With the user's config, the forwards in it would be added and cancelled along with this one.
  const control = (command: string): ReturnType<typeof runBriefly> =>
    runBriefly(ssh, ['-F', devNull, '-S', controlPath, '-O', command, ...option, '--', 'link'])
  const { succeeded, words } = await control('forward')
  if (!succeeded) throw new HostError('failed', `The port could not be forwarded: ${words}`)
  let closing: Promise<unknown> | undefined
  return {
    async close() {
      closing ??= control('cancel')
      await closing
    },
  }
}

/** @param session an ssh that was started with the option. It listens before it runs a command. */
export async function forwardOnOwnSession(
  session: SshSession,
  localPort: number,
  onWaiting: (words: string) => void,
): Promise<Forward> {
  const close = async (): Promise<void> => {
    session.abandon(new Error('The forward was closed.'))
    await session.exited
  }
  try {
    await session.signIn(onWaiting)
    if (!(await portProblem(localPort))) throw new Error(`ssh did not listen on ${localPort}.`)
  } catch (error) {
    await close()
    throw new HostError('failed', `The port could not be forwarded: ${messageOf(error)}`)
  }
  return { close }
}
