// `reprise track`: how an agent that is described in the settings says which session it has.
import { spawnSync } from 'node:child_process'
import { text } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { HostError } from '../../shared/protocol/messages'
import { CUSTOM_SESSION_ID, SESSION_ID_RULE } from '../agents/custom/definition'
import { forwarderArgv } from '../platform/programs'
import { type CommonOptions, print, verb } from './support'

async function readPayload(): Promise<unknown> {
  try {
    return JSON.parse((await text(process.stdin)).trim())
  } catch {
    throw new HostError(
      'invalid',
      'Standard input is not JSON. Give a hook payload there, or an id as an argument.',
    )
  }
}

async function track(
  id: string | undefined,
  options: CommonOptions & { status?: string },
  command: Command,
): Promise<void> {
  if (id === undefined && process.stdin.isTTY)
    command.error('error: give an id, or a hook payload on standard input')
  if (id !== undefined && !CUSTOM_SESSION_ID.test(id))
    command.error(`error: an id is ${SESSION_ID_RULE}`)
  const hooks = process.env.REPRISE_FORWARD
  // Outside a pane it does nothing, so that it can stay in the agent's config.
  if (hooks) {
    const report = {
      id,
      status: options.status,
      payload: id === undefined ? await readPayload() : undefined,
    }
    const [program = '', ...args] = forwarderArgv(hooks, process.ppid)
    spawnSync(program, args, { input: JSON.stringify({ reprise: report }) })
  }
  print(options, { sent: Boolean(hooks) }, '')
}

export function addTrackVerb(program: Command): void {
  verb(
    program,
    'track [id]',
    "from inside a custom agent: report its session's id, or a hook payload on standard input",
  )
    .addOption(
      new Option('--status <status>', 'default: idle').choices(['working', 'waiting', 'idle']),
    )
    .action(track)
}
