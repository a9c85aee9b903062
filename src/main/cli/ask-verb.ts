import { randomUUID } from 'node:crypto'
import { type Command, Option } from 'commander'
import {
  keyOf,
  MAX_LISTED,
  MAX_PROMPT_BYTES,
  type SessionSummary,
} from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { agentName, requireAgent } from '../agents/lookup'
import { plainEnvironment, quoteForSh } from '../platform/programs'
import {
  findSession,
  type HistoryClient,
  openHistory,
  type SessionOptions,
  wholeList,
} from './history-client'
import { folderOn } from './launch-options'
import { readText } from './prompt-input'
import { warn } from './stderr'
import { print, verb } from './support'
import { type Workspace, workspaceOf } from './workspace'

interface AskOptions extends SessionOptions {
  resume?: string
  continue?: boolean
  cwd?: string
  restoreCwd: boolean
  fallback: boolean
}

async function readPrompt(): Promise<string> {
  const text = await readText(process.stdin, MAX_PROMPT_BYTES)
  if (text === null) throw new HostError('invalid', 'A prompt can be at most 8 MiB.')
  return text.replace(/\r\n/g, '\n').trimEnd()
}

interface Choice {
  session: SessionSummary
  /** With `--continue`: whether the workspace had no session, so that one from elsewhere was taken. */
  fallback?: boolean
}

async function latestIn(
  workspace: Workspace,
  sessions: SessionSummary[],
): Promise<SessionSummary | undefined> {
  for (const session of sessions)
    if (session.cwd && (await workspace.has(session.cwd))) return session
  return undefined
}

/** @param folder whose workspace to look in first */
async function latestSession(
  client: HistoryClient,
  host: string,
  folder: string | undefined,
  { agent, store, fallback: mayFallBack }: AskOptions,
): Promise<Choice> {
  const here = folder === undefined ? null : await workspaceOf(client, host, folder)
  const { sessions, problems } = await wholeList(client, { host, agent, limit: MAX_LISTED })
  const usable = sessions
    .filter((one) => !one.refusals.ask && (!store || one.store === store))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))
  const own = here && (await latestIn(here, usable))
  const session = own ?? (mayFallBack ? usable[0] : undefined)
  if (!session) {
    const where = here && !mayFallBack ? ` in ${here.place}` : ''
    const doubt = problems.length > 0 ? ' in what could be read' : ''
    const unplaced = usable.find(({ cwd }) => !cwd)
    const hint = unplaced ? ` Session ${unplaced.id} has no recorded folder: use --resume.` : ''
    throw new HostError('not-found', `There is no session to continue${where}${doubt}.${hint}`)
  }
  const which = `${agentName(session.agent)} session ${session.id} ("${session.title}")`
  const why = own
    ? `the latest in ${here.place}`
    : here
      ? `the latest anywhere, since ${here.place} has none`
      : `the latest on ${host}`
  warn(`Continuing ${which}: ${why}.`)
  return { session, fallback: here ? !own : undefined }
}

async function ask(words: string[], options: AskOptions, command: Command): Promise<void> {
  // Commander does not say where "--" stood.
  const dashes = process.argv.indexOf('--')
  const args = dashes < 0 ? [] : process.argv.slice(dashes + 1)
  const [given, surplus] = words.slice(0, words.length - args.length)
  if (!options.continue && options.resume === undefined)
    command.error('error: give --resume ID or --continue')
  const { host = LOCAL_HOST } = options
  const isLocal = host === LOCAL_HOST
  if (options.cwd === '') command.error('error: --cwd needs a folder')
  if (!options.fallback && !isLocal && !options.cwd)
    command.error('error: on a remote, --no-fallback needs --cwd')
  if (surplus !== undefined)
    command.error('error: put the prompt in quotes, and "--" before the agent\'s arguments')
  if (given === undefined && process.stdin.isTTY)
    command.error('error: give a prompt, as an argument or on standard input')
  const prompt = given === undefined || given === '-' ? await readPrompt() : given
  if (!prompt.trim()) command.error('error: the prompt is empty')
  if (options.agent) requireAgent(options.agent)

  const cwd = options.cwd && folderOn(host, options.cwd)
  const current = isLocal ? process.cwd() : undefined
  const client = await openHistory(options)
  const { session, fallback }: Choice =
    options.resume === undefined
      ? await latestSession(client, host, cwd ?? current, options)
      : { session: await findSession(client, options.resume, options) }
  // Not run there unasked: --cwd and the shell's variables were meant for this machine.
  if (session.host !== host)
    throw new HostError(
      'not-found',
      `Session ${session.id} is on ${session.host}. Add --host ${quoteForSh(session.host)}.`,
    )
  const askId = randomUUID()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () =>
      client.call('history.cancel', { host, askId }).catch(() => process.exit(1)),
    )
  const { warnings, ...answer } = await client.call('history.ask', {
    ...{ host, askId, prompt, args, session: keyOf(session) },
    cwd: cwd ?? (options.restoreCwd ? undefined : (current ?? '~')),
    env: isLocal ? plainEnvironment(process.env) : undefined,
  })
  for (const warning of warnings) warn(warning)
  print(options, { ...answer, fallback }, answer.text)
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
    .addOption(
      new Option(
        '--no-fallback',
        'with --continue: fail if this workspace has no session',
      ).conflicts('resume'),
    )
    .option('--cwd <dir>', 'run in this folder, and with --continue look in its workspace')
    .option('--agent <agent>', "only this agent's sessions")
    .option('--store <dir>', 'the store that has the session')
    .option('--no-restore-cwd', 'run in the current folder, not the recorded one')
    .action(ask)
}
