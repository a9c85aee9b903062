// A Unix socket, which the runtime folder's permissions keep private.
import { existsSync, rmSync } from 'node:fs'
import type { Server } from 'node:net'
import type { PrivateSocket } from '../contract/places'
import { connectTo, listenAt } from '../net'

const SOCKET_CHECK_MS = 5000

export const unixSocket: PrivateSocket = {
  connect: ({ socket }) => connectTo(socket),
  async listen({ socket }, prepare, accept) {
    const listen = async (): Promise<Server> => {
      prepare()
      rmSync(socket, { force: true })
      return listenAt(socket, accept)
    }
    let server = await listen()
    // Sweepers of /tmp would otherwise leave a long-running host out of everyone's reach.
    const check = setInterval(async () => {
      if (existsSync(socket)) return
      server.close()
      server = await listen().catch(() => server)
    }, SOCKET_CHECK_MS)
    return () => {
      clearInterval(check)
      server.close()
    }
  },
}
