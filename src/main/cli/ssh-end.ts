// `reprise host attach`: the far end of a link.
import { once } from 'node:events'
import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { checkRuntimeFolder } from '../platform/paths'
import { formatMark } from '../remote/shell/marks'
import { paths } from './support'

const STILL_STARTING_MS = 3000
const AGENT_CHECK_MS = 2000

async function connectIfListening(): Promise<Socket | null> {
  checkRuntimeFolder(paths)
  const socket = connect(paths.socket)
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  )
}

async function reachHost(startHost: () => Promise<void>): Promise<Socket> {
  const running = await connectIfListening()
  if (running) return running
  await startHost()
  const started = await connectIfListening()
  if (started) return started
  throw new HostError('failed', `The host ended as it started. See ${paths.logFile}.`)
}

/** The launcher points the agent's link at the latest connection, which may end before this one. */
function reclaimAgentLink(link: string, ownSocket: string): void {
  if (existsSync(link) || !existsSync(ownSocket)) return
  try {
    rmSync(link, { force: true })
    symlinkSync(ownSocket, link)
  } catch {
    // Another connection was first.
  }
}

export async function attachStdio(startHost: () => Promise<void>): Promise<void> {
  const { REPRISE_MARK = 'reprise', REPRISE_SESSION_AGENT, SSH_AUTH_SOCK } = process.env
  const say = (word: string, text?: string): void => {
    process.stdout.write(formatMark(REPRISE_MARK, word, text))
  }
  const ticker = setInterval(() => say('starting'), STILL_STARTING_MS)
  const socket = await reachHost(startHost)
    .catch((error: unknown) => {
      say('failed', messageOf(error))
      throw error
    })
    .finally(() => clearInterval(ticker))
  if (REPRISE_SESSION_AGENT && SSH_AUTH_SOCK) {
    setInterval(reclaimAgentLink, AGENT_CHECK_MS, SSH_AUTH_SOCK, REPRISE_SESSION_AGENT).unref()
  }
  say('ready')
  await new Promise<void>((resolve) => {
    socket.on('error', () => {}).on('close', () => resolve())
    process.stdin.on('error', () => socket.destroy())
    // A host that has stopped reading must not keep this process after its client has gone.
    process.stdin.on('end', () => socket.end(() => socket.destroy()))
    process.stdin.pipe(socket, { end: false })
    socket.pipe(process.stdout, { end: false })
  })
}
