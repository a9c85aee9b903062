// `reprise pane queue` and `reprise pane answer`.

import { Argument, type Command, Option } from 'commander'
import type { HostClient } from '../../shared/protocol/client'
import type { QueuedPrompt } from '../../shared/protocol/queue-schemas'
import { localTime } from '../base/local-time'
import { cleanTitle } from '../base/titles'
import { connectToPane } from './followed-pane'
import { describeHold } from './pane-text'
import { promptFrom } from './prompt-input'
import { atOption, notBeforeOf } from './prompt-verb'
import { warn } from './stderr'
import { type CommonOptions, count, print, table, verb } from './support'

interface QueueOptions extends CommonOptions {
  clear?: boolean
  drop?: string
  edit?: string
  move?: string
  pause?: boolean
  resume?: boolean
  sendAgain?: string
  sendAnyway?: boolean
  text?: string
  file?: string
  at?: number
  to?: number
}

/** One of these at a time. */
const CHANGES = [
  ['--clear', 'drop every prompt that is not being typed'],
  ['--drop <prompt>', 'drop one prompt, by its id'],
  ['--edit <prompt>', 'change one, with --text, --file or --at'],
  ['--move <prompt>', 'move one, with --to'],
  ['--pause', 'send nothing until --resume'],
  ['--resume', 'let a paused queue go on'],
  ['--send-again <prompt>', 'send a prompt again whose delivery is in doubt'],
  ['--send-anyway', 'vouch that the agent is at its input, where Reprise cannot see that'],
] as const

function checkUsage({ edit, text, file, at, move, to }: QueueOptions, command: Command): void {
  const hasEdit = [text, file, at].some((value) => value !== undefined)
  if (hasEdit !== (edit !== undefined))
    command.error('error: --edit goes with --text, --file or --at')
  if ((move === undefined) !== (to === undefined)) command.error('error: --move goes with --to')
}

async function change(client: HostClient, pane: string, options: QueueOptions): Promise<void> {
  const { clear, drop, edit, text, at, move, to = 1, pause, resume, sendAgain } = options
  if (clear || drop !== undefined) await client.call('queue.drop', { pane, promptId: drop })
  if (edit !== undefined) {
    const notBefore = at === undefined ? undefined : notBeforeOf(at)
    await client.call('queue.edit', { pane, promptId: edit, text, notBefore })
  }
  if (move !== undefined) await client.call('queue.edit', { pane, promptId: move, index: to - 1 })
  if (pause || resume) await client.call('queue.pause', { pane, isPaused: Boolean(pause) })
  if (sendAgain !== undefined) await client.call('queue.sendAgain', { pane, promptId: sendAgain })
  if (options.sendAnyway) await client.call('queue.sendAnyway', { pane })
}

function queueTable(prompts: QueuedPrompt[]): string {
  if (prompts.length === 0) return 'No prompt is waiting in this pane.'
  const rows = prompts.map(({ id, state, notBefore, text }, index) => [
    String(index + 1),
    id,
    state,
    notBefore === null ? '-' : localTime(notBefore),
    cleanTitle(text) ?? '-',
  ])
  return table([['PLACE', 'ID', 'STATE', 'NOT BEFORE', 'PROMPT'], ...rows])
}

async function queue(idOrName: string, options: QueueOptions, command: Command): Promise<void> {
  checkUsage(options, command)
  const text = await promptFrom(command, options.text, options.file)
  const { client, pane: found } = await connectToPane(idOrName, options)
  await change(client, found.id, { ...options, text })
  const prompts = await client.call('pane.queue', { pane: found.id })
  print(options, prompts, queueTable(prompts))
  const pane = await client.call('pane.get', { pane: found.id })
  if (options.pause && prompts.length === 0)
    warn('An empty queue is not paused: the next prompt will be sent.')
  if (pane.queue?.hold?.needsUser) warn(describeHold(pane, pane.queue.hold))
}

interface AnswerOptions extends CommonOptions {
  question: string
}

export function addQueueVerbs(group: Command): void {
  const queueVerb = verb(
    group,
    'queue <id>',
    'list the prompts that wait in a pane, or change them',
  )
  const changes = CHANGES.map(([flags, description]) => new Option(flags, description))
  for (const option of changes) {
    const others = changes.filter((other) => other !== option)
    queueVerb.addOption(option.conflicts(others.map((other) => other.attributeName())))
  }
  queueVerb
    .option('--text <text>', 'the new text, or - for standard input')
    .option('--file <path>', 'take the new text from a file')
    .addOption(atOption())
    .option('--to <place>', 'the new place, from 1', count)
    .action(queue)

  verb(group, 'answer <id>', 'allow or deny what an agent asks to do')
    .addArgument(new Argument('<answer>').choices(['allow', 'deny']))
    .requiredOption('--question <question>', 'its id, so that no later question is answered')
    .action(async (idOrName: string, answer: 'allow' | 'deny', options: AnswerOptions) => {
      const { client, pane } = await connectToPane(idOrName, options)
      await client.call('pane.answer', { pane: pane.id, questionId: options.question, answer })
      print(options, { pane: pane.id, question: options.question, answer }, '')
    })
}
