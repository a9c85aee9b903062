// A named pipe. All users share one set of names, so each end checks what the name cannot promise.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import type { Server, Socket } from 'node:net'
import { join } from 'node:path'
import { pollUntil } from '../../base/async'
import { errorCode, writePrivateFile } from '../../base/files'
import type { PrivateSocket, SocketPlace } from '../contract/places'
import { connectTo, listenAt } from '../net'
import { isOwnPipe, keepPipeToThisUser, openPipe } from './pipe-security'
import { call } from './system-calls'

const BUSY_LIMIT_MS = 10_000

/** Names the pipe when somebody else had taken the usual name. */
function noteOf({ runtime }: SocketPlace): string {
  return join(runtime, 'pipe-name')
}

async function connect(place: SocketPlace): Promise<Socket | null> {
  const name = existsSync(noteOf(place)) ? readFileSync(noteOf(place), 'utf8') : place.socket
  let handle = openPipe(name)
  await pollUntil(() => {
    if (handle === 'busy') handle = openPipe(name)
    return handle !== 'busy'
  }, BUSY_LIMIT_MS)
  if (typeof handle !== 'number') return null
  try {
    // While this handle is open, the name cannot pass to another pipe.
    return isOwnPipe(handle) ? await connectTo(name) : null
  } finally {
    call('CloseHandle', handle)
  }
}

async function listenAlone(name: string, accept: (socket: Socket) => void): Promise<Server> {
  const server = await listenAt(name, accept)
  try {
    keepPipeToThisUser(name)
  } catch (error) {
    server.close()
    throw error
  }
  return server
}

export const namedPipe: PrivateSocket = {
  connect,
  async listen(place, prepare, accept) {
    prepare()
    rmSync(noteOf(place), { force: true })
    const server = await listenAlone(place.socket, accept).catch(async (error: unknown) => {
      if (!['EADDRINUSE', 'EACCES'].includes(errorCode(error))) throw error
      const name = `${place.socket}-${randomUUID()}`
      writePrivateFile(noteOf(place), name)
      return listenAlone(name, accept)
    })
    return () => void server.close()
  },
}
