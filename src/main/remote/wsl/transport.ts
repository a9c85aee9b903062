// A WSL distribution as a remote, over wsl.exe.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { join } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import { AGENTS } from '../../agents/registry'
import { quoteForSh } from '../../platform/programs'
import { type Link, LinkError, type LinkRequest } from '../link-contract'
import { ShellSession } from '../shell/session'
import type { Connection, Transport } from '../transport'
import { execArgs, parseWslDestination } from './destination'
import { explainExit, lastWords } from './failures'
import { findWsl } from './program'

/** A stopped distribution first boots its virtual machine, and perhaps systemd, in silence. */
const BOOT_LIMIT_MS = 120_000
const PORT_LIMIT_MS = 5000

/**
 * WSL itself brings each listening port to localhost, so this only checks that the port answers.
 * With mirrored networking, a listener of ours would take the port from the distribution's server.
 */
async function useWslForwarding(port: number): ReturnType<Link['forward']> {
  const probe = connect(port, 'localhost')
  try {
    await once(probe, 'connect', { signal: AbortSignal.timeout(PORT_LIMIT_MS) })
  } catch {
    throw new HostError(
      'failed',
      `Nothing answers at localhost:${port}. WSL forwards a port once a program listens on it, ` +
        'unless .wslconfig turns localhostForwarding off.',
    )
  } finally {
    probe.destroy()
  }
  return { close: async () => {} }
}

async function startConnection(request: LinkRequest): Promise<Connection> {
  const destination = parseWslDestination(request.destination)
  const wsl = findWsl(request.env)
  if (!wsl) throw new LinkError('lasting', 'There is no wsl.exe on your PATH. WSL needs Windows.')
  const hideWindowsAgents = await readFile(join(request.bundleDir, 'resources', 'remote', 'wsl.sh'))
  const programs = Object.values(AGENTS).map(({ defaultCommand }) => defaultCommand[0])
  const session = new ShellSession({
    ...wsl,
    name: 'wsl.exe',
    args: (script) => execArgs(destination, ['/bin/sh', '-c', script]),
    explainExit,
  })
  return {
    session,
    async reachShell() {
      await session.reachShell(BOOT_LIMIT_MS)
      session.send(hideWindowsAgents)
      session.send(`rp_hide_windows_agents ${programs.map(quoteForSh).join(' ')}\n`)
    },
    released: session.exited.then(() => {}),
    lastWords,
    localPortFor: async (wanted) => wanted,
    forward: useWslForwarding,
  }
}

export const wslTransport: Transport = {
  check({ destination, sshArgs }) {
    parseWslDestination(destination)
    if (sshArgs.length === 0) return
    throw new HostError('invalid', 'A WSL distribution is not reached by ssh. Give no ssh options.')
  },
  openingLabel: 'Starting the distribution',
  connect: startConnection,
  sharesScreen: true,
  idleWarning:
    'WSL may shut this distribution down, agents and all, soon after you disconnect or quit. ' +
    'Its panes are restored when you next connect.',
}
