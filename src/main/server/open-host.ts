import { setTimeout as delay } from 'node:timers/promises'
import type { ClientChannel } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import { HostLockedError } from '../machine/store/lock'
import type { StatePaths } from '../platform/paths'
import { connectToHost } from '../platform/socket'
import { startHost } from './host'

export interface HostHandle {
  inProcess: boolean
  connect(): Promise<ClientChannel>
  /** A planned stop of an in-process host. A headless one is left running. */
  stop(timeoutSeconds?: number): Promise<void>
  /** The same, without waiting for turns to end: the system will not wait either. */
  stopForShutdown(): Promise<void>
  /** Settles when an in-process host has stopped, whoever asked. */
  stopped: Promise<void>
}

/** A host that holds the lock but does not answer is starting, or is ending its stop. */
const LOCKED_RETRIES = 50

function attached(paths: StatePaths): HostHandle {
  return {
    inProcess: false,
    async connect() {
      const channel = await connectToHost(paths)
      if (!channel) throw new HostError('disconnected', 'The Reprise host is not running.')
      return channel
    },
    stop: async () => {},
    stopForShutdown: async () => {},
    stopped: new Promise(() => {}),
  }
}

/** For the app: attaches to the state folder's host, or becomes it. */
export async function openHost(options: {
  paths: StatePaths
  bundleDir: string
}): Promise<HostHandle> {
  for (let attempt = 0; ; attempt++) {
    const probe = await connectToHost(options.paths)
    probe?.close()
    if (probe) return attached(options.paths)
    try {
      const host = await startHost({ ...options, mode: 'app' })
      const { stop, stopped } = host
      const connect = async (): Promise<ClientChannel> => host.connect()
      return { inProcess: true, connect, stop, stopForShutdown: () => stop(0), stopped }
    } catch (error) {
      if (!(error instanceof HostLockedError) || attempt === LOCKED_RETRIES) throw error
      await delay(100)
    }
  }
}
