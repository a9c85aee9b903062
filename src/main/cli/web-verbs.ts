// The verbs that serve the workspace to browsers, and pair devices.

import { type Command, InvalidArgumentError, Option } from 'commander'
import { renderUnicodeCompact } from 'uqr'
import type { HostClient } from '../../shared/protocol/client'
import { DEVICE_ROLES, type DeviceRole } from '../../shared/protocol/roles'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { type Device, ROLE_WORDS, type WebStatus } from '../../shared/protocol/web'
import { localTime } from '../base/local-time'
import { connectOrStart } from './host-verbs'
import { folderOn } from './launch-options'
import { connectFor, remoteOf } from './remote-link'
import { failWith, warn } from './stderr'
import { type CommonOptions, print, table, verb } from './support'

interface StartOptions extends CommonOptions {
  port?: number
  listen?: string
  url?: string
  cert?: string
  key?: string
  loopback?: boolean
  pushService?: string[]
}

const LOOPBACK_ONLY = { listen: '127.0.0.1', url: null, tls: null }

/** A stopped host would serve again at its next start, so these verbs must reach it too. */
function reach(options: CommonOptions): Promise<HostClient> {
  return remoteOf(options) ? connectFor(options) : connectOrStart()
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('Give a port from 0 to 65535.')
}

function describeStatus({ url, options }: WebStatus): string {
  if (!url) return 'Browsers are not served.'
  return `Serving ${url}${options.url ? ` (listening on ${options.listen}, port ${options.port})` : ''}`
}

function printStatus(options: CommonOptions, status: WebStatus, advice = ''): void {
  print(options, status, `${describeStatus(status)}${advice}`)
  const remote = remoteOf(options)
  if (remote && status.url && !status.options.url)
    warn(
      `That address is on ${remote}. "reprise remote forward ${remote} ${status.options.port}" brings it here.`,
    )
}

function deviceTable(devices: Device[]): string {
  const rows = devices.map(
    ({ id, name, role, isConnected, lastSeenAt, takesPush, pushProblem }) => [
      ...[id, name, role, isConnected ? 'now' : localTime(lastSeenAt)],
      pushProblem ?? (takesPush ? 'on' : 'off'),
    ],
  )
  return rows.length > 0
    ? table([['ID', 'NAME', 'ROLE', 'LAST SEEN', 'PUSH'], ...rows])
    : 'No device is paired.'
}

/** Two rows of the code to a line, in white on black whatever the terminal's colours are. */
function qrCodeOf(text: string): string {
  return renderUnicodeCompact(text, { border: 2 }).replace(/.+/g, '\x1b[38;5;231;48;5;16m$&\x1b[m')
}

async function start(options: StartOptions, command: Command): Promise<void> {
  const { host, port, listen, url, cert, key, pushService: pushServices } = options
  if (!cert !== !key) command.error('error: give --cert and --key together', { exitCode: 2 })
  const file = (path: string): string => folderOn(host ?? LOCAL_HOST, path)
  const tls = cert && key ? { cert: file(cert), key: file(key) } : undefined
  const reachedBy = options.loopback ? LOOPBACK_ONLY : { listen, url, tls }
  const status = await (await reach(options)).call('web.start', {
    host,
    port,
    pushServices,
    ...reachedBy,
  })
  printStatus(options, status, '\nOnly paired devices get in. "reprise web pair" pairs one.')
}

async function pair(options: CommonOptions & { role: DeviceRole; name?: string }): Promise<void> {
  const { host, role, name } = options
  const offer = await (await reach(options)).call('web.pair', { host, role, name })
  const minutes = Math.round((offer.expiresAt - Date.now()) / 60_000)
  const remote = remoteOf(options)
  const on = remote ? ` --host ${remote}` : ''
  const lines = [
    offer.url,
    `Open it on the device, or type the code ${offer.code} there. It works once, for ${minutes} minutes.`,
    `Role: ${ROLE_WORDS[role].toLowerCase()}.`,
    offer.isLoopback &&
      `Only ${remote ?? 'this machine'} can open that address. For a phone, put a tunnel in front, and give its address to "reprise web start${on} --url".`,
  ]
  print(options, offer, lines.filter(Boolean).join('\n'))
  // Last, so that a low terminal shows all of it.
  if (!options.json && process.stdout.isTTY) process.stdout.write(`${qrCodeOf(offer.url)}\n`)
}

export function addWebVerbs(program: Command): void {
  const group = program.command('web').description('use this workspace from a browser or a phone')

  verb(group, 'start', 'serve it to paired devices, also after restarts')
    .option(
      '--port <number>',
      'default: the last one, at first 7377; 0 takes a free one',
      portNumber,
    )
    .option('--url <address>', 'the https address of your tunnel or proxy')
    .option('--listen <ip>', 'an address beyond loopback; needs --cert, --key and --url')
    .option('--cert <file>', 'a certificate, in PEM')
    .option('--key <file>', 'its key')
    .addOption(
      new Option('--loopback', 'forget those four').conflicts(['url', 'listen', 'cert', 'key']),
    )
    .option('--push-service <origin...>', "allow push services besides the well-known browsers'")
    .action(start)

  verb(group, 'stop', 'stop serving; devices stay paired').action(async (options: CommonOptions) =>
    printStatus(options, await (await reach(options)).call('web.stop', { host: options.host })),
  )

  verb(group, 'status', 'say where it is served').action(async (options: CommonOptions) => {
    const status = await (await connectFor(options)).call('web.status', { host: options.host })
    printStatus(options, status)
    failWith(status.problem ? [status.problem] : [])
  })

  verb(group, 'pair', 'print a link and a QR code that pair one device')
    .addOption(
      new Option('--role <role>', 'what it may do').choices(DEVICE_ROLES).default('everything'),
    )
    .option('--name <name>', "default: its browser's and system's")
    .action(pair)

  verb(group, 'devices', 'list the paired devices').action(async (options: CommonOptions) => {
    const { devices } = await (await reach(options)).call('web.status', { host: options.host })
    print(options, devices, deviceTable(devices))
  })

  verb(group, 'revoke <id>', 'lock a device out, and close its connections').action(
    async (device: string, options: CommonOptions) => {
      const { devices } = await (await reach(options)).call('web.revoke', {
        host: options.host,
        device,
      })
      print(options, devices, `Revoked ${device}.`)
    },
  )
}
