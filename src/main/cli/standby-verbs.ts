import { resolve } from 'node:path'
import type { Command } from 'commander'
import { HostError } from '../../shared/protocol/messages'
import { describeStandby, type Standby } from '../../shared/protocol/moves'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { localTime } from '../base/local-time'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { connectOrStart } from './host-verbs'
import { folderOn } from './launch-options'
import { printArrived } from './move-verbs'
import { connectFor, linkOutcome, remoteOf } from './remote-link'
import { warn } from './stderr'
import { type CommonOptions, connect, connectIfRunning, print, table, verb } from './support'

export function standbyText(standby: Standby | null): string {
  return standby
    ? [`${describeStandby(standby, Date.now())}.`, ...standby.problems].join(' ')
    : 'No standby is set.'
}

/** Null too where no host runs, or one that has no standbys. */
export async function standbyOfRunningHost(): Promise<Standby | null> {
  const client = await connectIfRunning()
  return (await client?.call('standby.status', {}).catch(() => null)) ?? null
}

function requireOwnMachine(options: CommonOptions): void {
  if (remoteOf(options))
    throw new HostError(
      'invalid',
      "A standby is for this machine's own panes. To give a remote one, run this there.",
    )
}

export function addStandbyVerbs(program: Command): void {
  const group = program
    .command('standby')
    .description("keep this machine's conversations on another host too")

  verb(group, 'set <host>', 'copy each conversation and its files there after every turn')
    .option('--only <dir...>', 'only the panes in these folders, and in their tasks')
    .action(async (to: string, options: CommonOptions & { only?: string[] }) => {
      requireOwnMachine(options)
      const client = await connect()
      if (to !== LOCAL_HOST) await linkOutcome(client, to)
      await client.call('standby.set', { to, only: options.only?.map((folder) => resolve(folder)) })
      const standby = await client.call('standby.status', {})
      print(options, standby, standbyText(standby))
    })

  verb(group, 'status', 'say how fresh the copies are').action(async (options: CommonOptions) => {
    requireOwnMachine(options)
    const standby = await (await connect()).call('standby.status', {})
    print(options, standby, standbyText(standby))
  })

  verb(group, 'off', 'stop copying, and remove the copies').action(
    async (options: CommonOptions) => {
      requireOwnMachine(options)
      const pending = await (await connect()).call('standby.off', {})
      print(
        options,
        { pending },
        pending.length > 0 ? 'Standby is off.' : 'Standby is off, and its copies are removed.',
      )
      if (pending.length > 0)
        warn(`The copies on ${pending.join(', ')} are removed when it is next in reach.`)
    },
  )

  // The standby may have been restarted since its last copy, with nobody left to start its host.
  const toStandby = (options: CommonOptions): ReturnType<typeof connect> =>
    remoteOf(options) ? connectFor(options) : connectOrStart()

  verb(group, 'list', 'on the standby: list the conversations that it keeps').action(
    async (options: CommonOptions) => {
      const copies = await (await toStandby(options)).call('standby.list', { host: options.host })
      const rows = copies.map(({ id, agent, machine, at, title, args }) => [
        id,
        agent,
        machine,
        localTime(at),
        title,
        args.join(' '),
      ])
      const listed = table([['ID', 'AGENT', 'MACHINE', 'COPIED', 'TITLE', 'FLAGS'], ...rows])
      print(
        options,
        copies,
        rows.length > 0 ? listed : 'No conversation of another machine is kept here.',
      )
    },
  )

  verb(group, 'resume <id>', 'on the standby: take a conversation over, from its last turn')
    .option('--cwd <dir>', "the repository's clone there, if it cannot be found")
    .addOption(noFocusOption())
    .action(async (paneId: string, options: CommonOptions & FocusOptions & { cwd?: string }) => {
      const { host = LOCAL_HOST } = options
      const client = await toStandby(options)
      const request = {
        host,
        paneId,
        cwd: options.cwd && folderOn(host, options.cwd),
        focus: await focusParam(client, options),
      }
      printArrived(options, await client.call('standby.resume', request))
    })
}
