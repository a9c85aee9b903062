import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Command, Option } from 'commander'
import {
  isInFolder,
  keyOf,
  MAX_LISTED,
  MAX_PROMPT_BYTES,
  type SessionSummary,
} from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { agentName, requireAgent } from '../agents/lookup'
import { decodeText } from '../base/text'
import { canonical } from '../platform/paths'
import { plainEnvironment } from '../platform/programs'
import {
  findSession,
  type HistoryClient,
  openHistory,
  type SessionOptions,
  wholeList,
} from './history-client'
import { print, verb, warn } from './support'

interface AskOptions extends SessionOptions {
  resume?: string
  continue?: boolean
  restoreCwd: boolean
}

async function readPrompt(): Promise<string> {
  const pieces: Buffer[] = []
  let bytes = 0
  for await (const piece of process.stdin) {
    bytes += piece.length
    if (bytes > MAX_PROMPT_BYTES) throw new HostError('invalid', 'A prompt can be at most 8 MiB.')
    pieces.push(piece)
  }
  return decodeText(Buffer.concat(pieces)).replace(/\r\n/g, '\n').trimEnd()
}

function gitRootOf(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? null : gitRootOf(dirname(folder))
}

/** A repository's sessions include those of its subfolders, but not of another one inside it. */
function belongsHere(): { place: string; has(cwd: string | null): boolean } {
  const root = gitRootOf(process.cwd())
  const place = root ?? process.cwd()
  const has = (cwd: string | null): boolean => {
    const real = cwd && canonical(cwd)
    return (
      real !== null && (root ? isInFolder(real, root) && gitRootOf(real) === root : real === place)
    )
  }
  return { place, has }
}

async function latestSession(
  client: HistoryClient,
  host: string,
  { agent }: AskOptions,
): Promise<SessionSummary> {
  const { sessions, problems } = await wholeList(client, { host, agent, limit: MAX_LISTED })
  const usable = sessions
    .filter(({ refusals }) => !refusals.ask)
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))
  const here = host === LOCAL_HOST ? belongsHere() : null
  const own = here && usable.find(({ cwd }) => here.has(cwd))
  const session = own ?? usable[0]
  if (!session) {
    const where = problems.length > 0 ? ' in what could be read' : ''
    throw new HostError('not-found', `There is no session to continue${where}.`)
  }
  const which = `${agentName(session.agent)} session ${session.id} ("${session.title}")`
  const why = own
    ? `the latest in ${here.place}`
    : here
      ? `the latest anywhere, since ${here.place} has none`
      : `the latest on ${host}`
  warn(`Continuing ${which}: ${why}.`)
  return session
}

async function ask(words: string[], options: AskOptions, command: Command): Promise<void> {
  // Commander does not say where "--" stood.
  const dashes = process.argv.indexOf('--')
  const args = dashes < 0 ? [] : process.argv.slice(dashes + 1)
  const [given, surplus] = words.slice(0, words.length - args.length)
  if (!options.continue && options.resume === undefined)
    command.error('error: give --resume ID or --continue')
  if (surplus !== undefined)
    command.error('error: put the prompt in quotes, and "--" before the agent\'s arguments')
  if (given === undefined && process.stdin.isTTY)
    command.error('error: give a prompt, as an argument or on standard input')
  const prompt = given === undefined || given === '-' ? await readPrompt() : given
  if (!prompt.trim()) command.error('error: the prompt is empty')
  if (options.agent) requireAgent(options.agent)

  const { host = LOCAL_HOST } = options
  const isLocal = host === LOCAL_HOST
  const client = await openHistory({ host })
  const session =
    options.resume === undefined
      ? await latestSession(client, host, options)
      : await findSession(client, options.resume, options)
  const askId = randomUUID()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () =>
      client.call('history.cancel', { host, askId }).catch(() => process.exit(1)),
    )
  const { warnings, ...answer } = await client.call('history.ask', {
    ...{ host, askId, prompt, args, session: keyOf(session) },
    cwd: options.restoreCwd ? undefined : isLocal ? process.cwd() : '~',
    env: isLocal ? plainEnvironment(process.env) : undefined,
  })
  for (const warning of warnings) warn(warning)
  print(options, answer, answer.text)
}

export function addAskVerb(program: Command): void {
  verb(program, 'ask [prompt...]', 'run one turn in an existing session, and print the answer')
    .usage('(--resume ID | --continue) [options] [PROMPT] [-- AGENT_ARGS…]')
    .addOption(
      new Option('--resume <id>', "the session's id, the start of it, or its title").conflicts(
        'continue',
      ),
    )
    .option(
      '--continue',
      'the latest session of this Git workspace or folder, or else the latest anywhere',
    )
    .option('--agent <agent>', "only this agent's sessions")
    .option('--store <dir>', 'the store that has the session')
    .option('--no-restore-cwd', 'run in the current folder, not the recorded one')
    .action(ask)
}
