import { type Command, Option } from 'commander'
import { type Pane, randomId, type Tokens } from '../../shared/protocol/pane'
import type { QueuedPrompt } from '../../shared/protocol/queue-schemas'
import type { SplitDirection } from '../../shared/protocol/split-tree'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { localTime } from '../base/local-time'
import { cleanTitle } from '../base/titles'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { connectToPane } from './followed-pane'
import { agentOfLauncher, folderOn } from './launch-options'
import { addMoveVerbs } from './move-verbs'
import { paneTable, printPane, printResumed } from './pane-table'
import { describeHold, fullNotes, whatSleepCutsOff, whereKeysStray } from './pane-text'
import { addWaitVerb } from './pane-wait'
import { addPromptVerb } from './prompt-verb'
import { addQueueVerbs } from './queue-verbs'
import { connectFor, onChosenHost } from './remote-link'
import { failWith, warn } from './stderr'
import { type CommonOptions, connect, count, print, table, verb } from './support'
import { addTimelineVerbs } from './timeline-verbs'

interface NewOptions extends CommonOptions, FocusOptions {
  cwd?: string
  name?: string
  agent?: string
  launcher?: string
  right?: string
  below?: string
}

/** The actions that a window offers as buttons, by the same names. */
const ACTIONS = [
  ['start-fresh', 'pane.startFresh', 'start a new conversation in place of the sleeping one'],
  ['keep-session', 'pane.keepSession', 'after a mismatch, keep the conversation on screen'],
  ['run-again', 'pane.runAgain', 'start the program that the pane was running'],
  ['dismiss', 'pane.dismiss', "clear the pane's offer or remark"],
  ['open-shell', 'pane.openShell', 'let viewers type to the shell of a sleeping or blocked pane'],
  ['sleep', 'pane.sleep', 'stop the agent and keep its conversation; wake it with retry'],
] as const

function tokenTable({ input, output, cacheRead, cacheWrite }: Tokens): string {
  const counts = [input, output, cacheRead, cacheWrite].map((count) => count.toLocaleString('en'))
  return table([['INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE'], counts])
}

/** After a call that waits for the agent to take a prompt: fails if that prompt is still queued. */
function printSent(options: CommonOptions, pane: Pane, purpose: QueuedPrompt['purpose']): void {
  printPane(options, pane)
  const { prompts = [], hold } = pane.queue ?? {}
  if (!prompts.some((prompt) => prompt.purpose === purpose)) return
  const why = hold ? describeHold(pane, hold) : ''
  failWith([`The agent has not taken the prompt, which stays queued. ${why}`.trim()], 'held')
}

async function createPane(argv: string[], options: NewOptions): Promise<void> {
  const beside = options.right ?? options.below
  const direction: SplitDirection = options.right ? 'row' : 'column'
  const client = await connectFor(options)
  const neighbour = beside === undefined ? null : await client.call('pane.get', { pane: beside })
  const host = options.host ?? neighbour?.host ?? LOCAL_HOST
  const pane = await client.call('pane.create', {
    id: randomId('p'),
    host,
    cwd: folderOn(host, options.cwd ?? (host === LOCAL_HOST ? '.' : (neighbour?.cwd ?? '~'))),
    name: options.name,
    agent:
      options.launcher === undefined
        ? options.agent
        : await agentOfLauncher(client, host, options.launcher),
    launcher: options.launcher,
    argv: argv.length > 0 ? argv : undefined,
    split: beside === undefined ? undefined : { pane: beside, direction },
    focus: await focusParam(client, options),
  })
  printPane(options, pane)
}

function addEverydayVerbs(group: Command): void {
  verb(group, 'new', 'open a pane with a shell, an agent, or the command after --')
    .argument('[argv...]')
    .option('--cwd <dir>', 'its folder (default: the current one)')
    .option('--name <name>', 'a name, which also serves as its id')
    .option('--agent <agent>', 'start an agent as the settings describe it')
    .addOption(
      new Option('--launcher <name>', 'start a launcher from the settings').conflicts('agent'),
    )
    .option('--right <id>', 'split that pane and open to its right')
    .addOption(new Option('--below <id>', 'split that pane and open below it').conflicts('right'))
    .addOption(noFocusOption())
    .action(createPane)

  verb(group, 'list', 'list the panes').action(async (options: CommonOptions) => {
    const state = await (await connectFor(options)).call('state.get', {})
    const panes = onChosenHost(options, Object.values(state.panes))
    print(
      options,
      panes,
      panes.length > 0 ? paneTable(panes) : 'No panes. Open one with "reprise pane new".',
    )
  })

  verb(group, 'get <id>', 'describe a pane, with its question, its queue and a failed turn').action(
    async (idOrName: string, options: CommonOptions) => {
      const { pane } = await connectToPane(idOrName, options)
      print(options, pane, [paneTable([pane]), ...fullNotes(pane)].join('\n\n'))
    },
  )

  verb(group, 'send <id> <text>', 'type raw keys into a pane, whatever runs there')
    .option('--enter', 'submit it')
    .action(async (pane: string, text: string, options: CommonOptions & { enter?: boolean }) => {
      const client = await connect()
      const found = await client.call('pane.get', { pane })
      await client.call('pane.send', { pane, text, enter: options.enter })
      print(options, found, '')
      const strayed = whereKeysStray(found)
      if (strayed) warn(strayed)
    })

  verb(group, 'read <id>', "print a pane's scrollback and screen")
    .option('--lines <n>', 'only the last lines', count)
    .action(async (pane: string, options: CommonOptions & { lines?: number }) => {
      const text = await (await connect()).call('pane.read', { pane, lines: options.lines })
      print(options, text, text)
    })

  verb(group, 'rename <id> [name]', 'name a pane, or with no name take its name away').action(
    async (idOrName: string, name: string | undefined, options: CommonOptions) => {
      const { client, pane } = await connectToPane(idOrName, options)
      await client.call('pane.rename', { pane: pane.id, name: name ?? null })
      printPane(options, await client.call('pane.get', { pane: pane.id }))
    },
  )

  verb(group, 'tokens <id>', "count the tokens of a pane's session").action(
    async (idOrName: string, options: CommonOptions) => {
      const { client, pane } = await connectToPane(idOrName, options)
      const tokens = await client.call('pane.tokens', { pane: pane.id })
      print(
        options,
        tokens,
        tokens ? tokenTable(tokens) : 'This pane has no session whose transcript counts tokens.',
      )
    },
  )

  verb(group, 'fork <id>', "open a copy of a pane's conversation beside it")
    .addOption(noFocusOption())
    .action(async (pane: string, options: CommonOptions & FocusOptions) => {
      const client = await connect()
      const focus = await focusParam(client, options)
      printPane(options, await client.call('pane.fork', { pane, id: randomId('p'), focus }))
    })

  verb(group, 'close <id>', 'close a pane; it can be reopened').action(
    async (pane: string, options: CommonOptions) => {
      const client = await connect()
      const { id } = await client.call('pane.get', { pane })
      await client.call('pane.close', { pane: id })
      print(options, { id, closed: true }, '')
    },
  )
}

function addRestoreVerbs(group: Command): void {
  verb(group, 'reopen [id]', 'bring back a closed pane, by default the last')
    .addOption(noFocusOption())
    .action(async (paneId: string | undefined, options: CommonOptions & FocusOptions) => {
      const client = await connect()
      const focus = await focusParam(client, options)
      printResumed(options, await client.call('pane.reopen', { paneId, focus }))
    })

  verb(group, 'retry <id>', 'resume a pane that is blocked or asleep')
    .option('--cwd <dir>', 'resume in another folder')
    .option('--force', 'resume without a missing secret or file, or an unknown wrapper')
    .action(async (pane: string, options: CommonOptions & { cwd?: string; force?: boolean }) => {
      const client = await connect()
      const { host } = await client.call('pane.get', { pane })
      const cwd = options.cwd === undefined ? undefined : folderOn(host, options.cwd)
      printResumed(options, await client.call('pane.retry', { pane, cwd, force: options.force }))
    })

  for (const [name, method, description] of ACTIONS) {
    verb(group, `${name} <id>`, description).action(
      async (pane: string, options: CommonOptions) => {
        const client = await connect()
        const cutOff = name === 'sleep' && whatSleepCutsOff(await client.call('pane.get', { pane }))
        await client.call(method, { pane })
        if (cutOff) warn(cutOff)
        printPane(options, await client.call('pane.get', { pane }))
      },
    )
  }

  verb(
    group,
    'continue <id>',
    'ask an agent that was cut off, or whose turn failed, to go on',
  ).action(async (pane: string, options: CommonOptions) => {
    const client = await connect()
    await client.call('pane.continue', { pane })
    printSent(options, await client.call('pane.get', { pane }), 'continue')
  })

  verb(group, 'resend <id>', 'send the prompt of a turn that a resume lacks again')
    .argument('[turn]', 'its number (default: the first that is missing)', count)
    .action(async (pane: string, turn: number | undefined, options: CommonOptions) => {
      const client = await connect()
      await client.call('pane.resend', { pane, turn })
      printSent(options, await client.call('pane.get', { pane }), 'resend')
    })

  verb(group, 'turns <id>', "list a pane's turns, and how each ended").action(
    async (pane: string, options: CommonOptions) => {
      const turns = await (await connectFor(options)).call('pane.turns', { pane })
      const rows = turns.map(({ turn, at, outcome, prompt, missing }) => [
        String(turn),
        localTime(at),
        missing ? `${outcome}, missing` : outcome,
        cleanTitle(prompt) ?? '-',
      ])
      const listed = table([['TURN', 'ENDED', 'OUTCOME', 'PROMPT'], ...rows])
      print(options, turns, rows.length > 0 ? listed : 'No turn has ended in this pane.')
    },
  )

  verb(group, 'history <id>', 'list every session that a pane has had').action(
    async (pane: string, options: CommonOptions) => {
      const changes = await (await connect()).call('pane.history', { pane })
      const rows = changes.map((one) => [localTime(one.at), one.agent, one.sessionId, one.reason])
      print(options, changes, rows.length > 0 ? table(rows) : 'This pane has had no session.')
    },
  )
}

export function addPaneVerbs(program: Command): void {
  const group = program.command('pane').description('open, drive and read panes')
  addEverydayVerbs(group)
  addPromptVerb(group)
  addQueueVerbs(group)
  addWaitVerb(group)
  addRestoreVerbs(group)
  addTimelineVerbs(group)
  addMoveVerbs(group)
}
