import { once } from 'node:events'
import { createWriteStream } from 'node:fs'
import { createInterface } from 'node:readline/promises'
import { pipeline } from 'node:stream/promises'
import { type Command, Option } from 'commander'
import type { TranscriptPage } from '../../shared/protocol/history'
import {
  compareSessions,
  keyOf,
  MAX_LISTED,
  type SessionSummary,
  TRASH_DAYS,
} from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import { randomId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import {
  EXPORT_FORMATS,
  type ExportFormat,
  exportTranscript,
} from '../../shared/text/transcript-export'
import { agentName, requireAgent } from '../agents/lookup'
import { localTime } from '../base/local-time'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import {
  findSession,
  fromEachHost,
  type HistoryClient,
  openHistory,
  type SessionOptions,
  wholeList,
} from './history-client'
import { folderOn } from './launch-options'
import { printResumed } from './pane-table'
import { listUnknown, warnOfDamage, warnOfUnknown } from './session-gaps'
import { printable, warn } from './stderr'
import { connect, count, oneLine, print, table, verb } from './support'

interface ListOptions extends SessionOptions {
  cwd?: string
  limit?: number
  unknown?: boolean
}

interface ExportOptions extends SessionOptions {
  format?: ExportFormat
  output?: string
}

const SEARCH_RESULTS = 100

function sessionTable(sessions: (SessionSummary & { stale?: boolean })[]): string {
  const rows = sessions.map((one) => [
    one.id,
    one.agent,
    one.stale ? `${one.host} (stale)` : one.host,
    localTime(one.updatedAt),
    `${one.pinned ? '* ' : ''}${one.title}`,
    one.cwd ?? '-',
  ])
  const [heading = '', ...lines] = table([
    ['ID', 'AGENT', 'HOST', 'UPDATED', 'TITLE', 'FOLDER'],
    ...rows,
  ]).split('\n')
  const withSnippet = (line: string, at: number): string[] => [
    line,
    ...(sessions[at]?.snippet ? [`    ${oneLine(sessions[at].snippet)}`] : []),
  ]
  return [heading, ...lines.flatMap(withSnippet)].join('\n')
}

async function listSessions(query: string | undefined, options: ListOptions): Promise<void> {
  const { agent, cwd, limit = query === undefined ? MAX_LISTED : SEARCH_RESULTS } = options
  if (agent) requireAgent(agent)
  const client = await openHistory(options)
  const unchecked = new Set(client.hosts)
  let hasMore = false
  const all = await fromEachHost(client, async (host) => {
    const list = await wholeList(client, {
      host,
      query,
      agent,
      folder: cwd && folderOn(host, cwd),
      limit: Math.min(limit, MAX_LISTED),
    })
    if (list.problems.length === 0 && !list.stale && !list.unknown?.count) unchecked.delete(host)
    hasMore ||= list.hasMore
    warnOfUnknown(host, list)
    return list.sessions.map((one) => ({ ...one, stale: list.stale !== null }))
  })
  const sessions = all.sort(compareSessions).slice(0, limit)
  const none =
    unchecked.size === 0
      ? 'No sessions were found.'
      : 'No sessions were found in what could be read.'
  print(options, sessions, sessions.length > 0 ? sessionTable(sessions) : none)
  warnOfDamage(sessions)
  if (!options.limit && (hasMore || all.length > limit))
    warn(`These are the first ${limit}. Add --limit for more.`)
}

async function writeTranscript(
  client: HistoryClient,
  session: SessionSummary,
  options: ExportOptions,
): Promise<void> {
  const { output, json } = options
  const format =
    options.format ?? ((output ? output.endsWith('.json') : json) ? 'json' : 'markdown')
  const read = async (from: number): Promise<TranscriptPage> => {
    const place = { host: session.host, session: keyOf(session) }
    const page = await client.call('history.read', { ...place, from, whole: true })
    if (page.remark) warn(page.remark)
    return page
  }
  // Read first, so that a session that cannot be read prints no heading and replaces no file.
  const first = await read(0)
  const parts = exportTranscript(session, format, agentName(session.agent), async (from) =>
    from === 0 ? first : read(from),
  )
  if (output) {
    await pipeline(parts, createWriteStream(output, { mode: 0o600 }))
    return print(options, { id: session.id, path: output, format }, `Wrote ${output}.`)
  }
  // With --json, Markdown goes out as one JSON string.
  const isQuoted = json && format === 'markdown'
  if (isQuoted) process.stdout.write('"')
  for await (const part of parts) {
    const text = isQuoted
      ? JSON.stringify(part).slice(1, -1)
      : format === 'json'
        ? part
        : printable(part.replaceAll('\r\n', '\n'))
    if (!process.stdout.write(text)) await once(process.stdout, 'drain')
  }
  if (isQuoted) process.stdout.write('"\n')
}

/** A script is not asked: it has said what it wants, and a delete can be undone. */
async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return true
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await lines.question(`${printable(question)} [y/N] `).catch(() => '')
  lines.close()
  return /^y(es)?$/i.test(answer.trim())
}

export function addSessionVerbs(program: Command): void {
  const sessions = program
    .command('sessions')
    .description("find, read and continue the agents' past conversations")
  const listing = (usage: string, description: string): Command =>
    verb(sessions, usage, description)
      .option('--agent <agent>', "only this agent's")
      .option('--cwd <dir>', 'only those in or below this folder')
      .option('--limit <count>', 'at most this many', count)
  const aboutOne = <Options>(
    usage: string,
    description: string,
    act: (
      client: HistoryClient,
      session: SessionSummary,
      options: Options & SessionOptions,
      rest: string[],
    ) => Promise<void>,
  ): Command =>
    verb(sessions, usage, description)
      .option('--agent <agent>', 'the agent that has it')
      .option('--store <dir>', 'the store that has it')
      .action(async function (this: Command) {
        const [named = '', ...rest] = this.args
        const options = this.opts() as Options & SessionOptions
        const client = await openHistory(options)
        await act(client, await findSession(client, named, options), options, rest)
      })
  const at = (session: SessionSummary) => ({ host: session.host, session: keyOf(session) })

  listing('list', 'list sessions, the latest first')
    .option('--unknown', "list the files in agents' stores that are not understood, instead")
    .action((options: ListOptions) =>
      options.unknown ? listUnknown(options) : listSessions(undefined, options),
    )
  listing('search <query...>', 'search prompts, answers and titles')
    // `--force` is something to search for.
    .allowUnknownOption()
    .action((words: string[], options: ListOptions) => listSessions(words.join(' '), options))

  aboutOne('show <id>', 'print a transcript', writeTranscript)
  aboutOne<ExportOptions>('export <id>', 'write a transcript as Markdown or JSON', writeTranscript)
    .addOption(new Option('--format <format>', 'the form to write').choices(EXPORT_FORMATS))
    .option('-o, --output <file>', 'a file to write, in place of standard output')

  aboutOne<FocusOptions & { cwd?: string }>(
    'resume <id>',
    'open a session in a pane, or go to the pane that has it',
    async (_client, session, options) => {
      const cwd = options.cwd && folderOn(session.host, options.cwd)
      const client = await connect()
      const pane = await client.call('history.resume', {
        ...at(session),
        paneId: randomId('p'),
        cwd,
        focus: await focusParam(client, options),
      })
      printResumed(options, pane)
      for (const warning of pane.restore.warnings) warn(warning)
    },
  )
    .option('--cwd <dir>', 'the folder to resume in, in place of the recorded one')
    .addOption(noFocusOption())

  aboutOne(
    'rename <id> <title>',
    'give a session a title',
    async (client, session, options, [title = '']) => {
      const renamed = await client.call('history.rename', { ...at(session), title })
      print(options, renamed.session, sessionTable([renamed.session]))
      for (const warning of renamed.warnings) warn(warning)
    },
  )

  for (const [name, description] of [
    ['pin', 'list a session first, and keep a private copy of it'],
    ['unpin', 'undo "pin"'],
  ] as const) {
    aboutOne(`${name} <id>`, description, async (client, session, options) => {
      const changed = await client.call('history.pin', { ...at(session), pinned: name === 'pin' })
      print(options, changed, sessionTable([changed]))
    })
  }

  aboutOne<{ yes?: boolean }>(
    'delete <id>',
    "remove a session from its agent's store",
    async (client, session, options) => {
      const { id, host, agent, title } = session
      if (!options.yes && !(await confirm(`Delete the ${agentName(agent)} session "${title}"?`)))
        throw new HostError('failed', 'Nothing was deleted.')
      await client.call('history.delete', at(session))
      const undo = `reprise sessions undelete ${id}${host === LOCAL_HOST ? '' : ` --host ${host}`}`
      print(
        options,
        { id, agent, host, deleted: true },
        `Deleted. For ${TRASH_DAYS} days, "${undo}" brings it back.`,
      )
    },
  ).option('-y, --yes', 'do not ask first')

  verb(sessions, 'undelete <id>', 'bring back a deleted session').action(
    async (id: string, options: SessionOptions) => {
      const session = await (await openHistory(options)).call('history.undelete', {
        host: options.host,
        id,
      })
      print(options, session, sessionTable([session]))
    },
  )
}
