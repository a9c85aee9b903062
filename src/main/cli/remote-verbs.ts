import { type Command, InvalidArgumentError } from 'commander'
import type { HostClient } from '../../shared/protocol/client'
import { messageOf } from '../../shared/protocol/messages'
import { type RemoteInfo, WSL_SCHEME } from '../../shared/protocol/remote'
import {
  findRemote,
  linkOutcome,
  ownLinkOutcome,
  requireConnected,
  waitingLines,
} from './remote-link'
import { failWith, warn } from './stderr'
import { type CommonOptions, connect, print, printStopped, seconds, table, verb } from './support'

type TimedOptions = CommonOptions & { timeout?: number }

function port(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('Give a port from 1 to 65535.')
}

/** The version and capabilities also stand at the top, as they do in `host status`. */
function summary(remote: RemoteInfo): object {
  const { pid = null, version = null, capabilities = [] } = remote.info ?? {}
  return { ...remote, pid, version, capabilities }
}

function describe(remotes: RemoteInfo[]): string {
  const rows = remotes.map(
    ({ name, destination, state, info, roundTripMs, message, missingCapabilities }) => [
      name,
      destination,
      state,
      info?.version ?? '-',
      roundTripMs === null ? '-' : `${roundTripMs} ms`,
      message ?? (missingCapabilities.length > 0 ? `lacks ${missingCapabilities.join(', ')}` : ''),
    ],
  )
  return table([['NAME', 'DESTINATION', 'STATE', 'VERSION', 'ROUND TRIP', ''], ...rows])
}

async function printRemote(
  client: HostClient,
  name: string,
  options: CommonOptions,
): Promise<void> {
  const remote = findRemote(await client.call('state.get', {}), name)
  print(options, summary(remote), describe([remote]))
}

async function add(
  name: string,
  destination: string,
  sshArgs: string[],
  options: CommonOptions,
): Promise<void> {
  const client = await connect()
  const isNew = !(await client.call('state.get', {})).remotes.some((one) => one.name === name)
  await client.call('remote.add', { name, destination, sshArgs })
  const remote = await ownLinkOutcome(client, name)
  // A mistyped destination should not be retried for ever, nor hold on to the name.
  if (isNew && !remote.info) await client.call('remote.remove', { host: name })
  requireConnected(remote)
  const { warnings, command, service } = await client.call('host.setUp', { host: name })
  await printRemote(client, name, options)
  for (const warning of warnings) warn(warning)
  if (remote.idleWarning) warn(remote.idleWarning)
  if (!command || service === 'absent') {
    warn(
      `To put reprise on its PATH and restore at boot: reprise host install --command --host ${name}`,
    )
  }
}

async function printCandidates(options: CommonOptions): Promise<void> {
  const client = await connect()
  const hosts = await client.call('remote.candidates', {})
  const distributions = await client.call('remote.distributions', {}).catch((error: unknown) => {
    warn(messageOf(error))
    return null
  })
  const found = [
    ...hosts.map(({ alias, detail }) => ({ destination: alias, detail })),
    ...(distributions ?? []).map((name) => ({
      destination: WSL_SCHEME + name,
      detail: 'WSL distribution',
    })),
  ]
  const rows = found.map(({ destination, detail }) => [destination, detail])
  print(options, found, rows.length > 0 ? table([['DESTINATION', ''], ...rows]) : 'None found.')
}

async function connectAgain(client: HostClient, name: string): Promise<void> {
  await client.call('remote.reconnect', { host: name })
  requireConnected(await ownLinkOutcome(client, name))
}

/** @returns what was not saved or did not end there */
async function stopRemote(host: string, { timeout }: TimedOptions): Promise<string[]> {
  const request = { host, stop: true, timeoutSeconds: timeout }
  return (await (await connect()).call('remote.disconnect', request))?.problems ?? []
}

/** What the `host` verbs do when `--host` names a remote. */
export const REMOTE_HOST_VERBS = {
  async status(name: string, options: CommonOptions): Promise<void> {
    const remote = await linkOutcome(await connect(), name)
    const running = remote.state === 'connected' || remote.state === 'updating'
    print(options, { running, ...summary(remote) }, describe([remote]))
    if (!running) process.exitCode = 1
  },
  async start(name: string, options: CommonOptions): Promise<void> {
    const client = await connect()
    if ((await linkOutcome(client, name)).state !== 'connected') await connectAgain(client, name)
    await REMOTE_HOST_VERBS.status(name, options)
  },
  async stop(name: string, options: TimedOptions): Promise<void> {
    printStopped(options, await stopRemote(name, options))
  },
  async restart(name: string, options: TimedOptions): Promise<void> {
    failWith(await stopRemote(name, options))
    await REMOTE_HOST_VERBS.start(name, options)
  },
}

export function addRemoteVerbs(program: Command): void {
  const group = program.command('remote').description('work on other machines, over ssh or in WSL')
  verb(
    group,
    'add <name> <destination>',
    'connect to an ssh alias, user@host:port or wsl://DISTRIBUTION; words after -- go to ssh',
  )
    .argument('[ssh-args...]')
    .action(add)

  verb(group, 'candidates', 'list the ssh hosts and WSL distributions that can be added').action(
    printCandidates,
  )

  verb(group, 'list', 'list the remotes').action(async (options: CommonOptions) => {
    const { remotes } = await (await connect()).call('state.get', {})
    const none = 'No remotes. Add one with "reprise remote add NAME DESTINATION".'
    print(options, remotes.map(summary), remotes.length > 0 ? describe(remotes) : none)
    for (const remote of remotes)
      for (const line of waitingLines(remote)) warn(`${remote.name}: ${line}`)
  })

  verb(group, 'reconnect <name>', 'drop the link and probe afresh').action(
    async (name: string, options: CommonOptions) => {
      const client = await connect()
      await connectAgain(client, name)
      await printRemote(client, name, options)
    },
  )

  verb(
    group,
    'update <name>',
    'let its agents finish their turn, then replace its host with this build',
  )
    .option('--timeout <seconds>', 'how long working agents may take (default: 600)', seconds)
    .action(async (name: string, options: TimedOptions) => {
      const client = await connect()
      requireConnected(await linkOutcome(client, name))
      await client.call('remote.update', { host: name, timeoutSeconds: options.timeout })
      await printRemote(client, name, options)
    })

  verb(group, 'remove <name>', 'forget a remote here, without stopping its agents').action(
    async (name: string, options: CommonOptions) => {
      await (await connect()).call('remote.remove', { host: name })
      print(options, { name, removed: true }, '')
    },
  )

  verb(group, 'forward <name>', 'make one of its ports reachable here')
    .argument('<port>', 'the port there', port)
    .option('--stop', 'stop forwarding it')
    .action(
      async (host: string, remotePort: number, options: CommonOptions & { stop?: boolean }) => {
        const client = await connect()
        if (options.stop) {
          await client.call('remote.unforward', { host, port: remotePort })
          return print(options, { remotePort, localPort: null }, '')
        }
        // Where ssh cannot share its connection, a forward signs in again and may have questions.
        await linkOutcome(client, host)
        const forward = await client.call('remote.forward', { host, port: remotePort })
        print(options, forward, `http://localhost:${forward.localPort}`)
      },
    )
}
