// `reprise pane prompt`: queues a prompt, and with `--wait` prints what comes of it.

import { type Command, InvalidArgumentError, Option } from 'commander'
import { id as idSchema } from '../../shared/protocol/fields'
import { HostError, messageOf } from '../../shared/protocol/messages'
import type { Result } from '../../shared/protocol/methods'
import { type Pane, randomId } from '../../shared/protocol/pane'
import type { Hold } from '../../shared/protocol/queue-schemas'
import { localTime } from '../base/local-time'
import { beforeDeadline, FollowedPane } from './followed-pane'
import { describeHold, describeQuestion } from './pane-text'
import { promptFrom } from './prompt-input'
import { Failure, failWith, warn } from './stderr'
import { type CommonOptions, print, seconds, verb } from './support'
import { parseTime } from './time-argument'

interface PromptOptions extends CommonOptions {
  file?: string
  at?: number
  id?: string
  wait?: boolean
  timeout?: number
}

type Awaited = Result<'pane.awaitPrompt'>

/** Without `--wait`, a link that drops under the request has this long to return. */
const LINK_LIMIT_MS = 30_000
/** The host looks at the agent's input once no key has been pressed for a second. */
const LOOK_LIMIT_MS = 1500
/** Holds that a look at the agent's input, or waking it, may lift at once. */
const PASSING_HOLDS: Hold['reason'][] = ['asleep', 'draft', 'dialog', 'unseen', 'no-agent']
/** The host answers by the timeout, or a little later. Past this, the link has stalled. */
const ANSWER_GRACE_MS = 8000
const LONGEST_CALL_SECONDS = 86_400

export function atOption(): Option {
  const about = 'not before this time: 90m, 17:30 or 2027-03-01T09:00'
  return new Option('--at <time>', about).argParser((text) => parseTime(text, new Date()))
}

/** A time that has passed is none: another machine's clock may be behind this one's. */
export function notBeforeOf(at: number): number | null {
  if (at < Date.now() - 60_000) warn(`${localTime(at)} has passed, so the prompt is due now.`)
  return at > Date.now() ? at : null
}

function promptId(text: string): string {
  if (idSchema.safeParse(text).success) return text
  throw new InvalidArgumentError('Give 1 to 64 letters, digits, "_" or "-".')
}

/** Says what is known of the prompt, where the command has lost sight of it. */
function withFate(error: unknown, fate: string): unknown {
  const isLost =
    error instanceof Failure || (error instanceof HostError && error.code === 'disconnected')
  return isLost ? new Failure(error.code, `${messageOf(error)} ${fate}`) : error
}

function rethrowWith(fate: string): (error: unknown) => never {
  return (error) => {
    throw withFate(error, fate)
  }
}

/** As `acrossLinks`, and it also ends if the link stalls with no answer. */
async function callBy<T>(
  followed: FollowedPane,
  deadline: number,
  call: () => Promise<T>,
): Promise<T> {
  const answer = await beforeDeadline(
    deadline + ANSWER_GRACE_MS,
    followed.acrossLinks(call, deadline),
  )
  if (answer) return answer
  throw followed.pane.offline
    ? followed.outOfReach()
    : new Failure('timeout', 'The host did not answer in time.')
}

/** Why the prompt is not being typed, once the host has had a look. Null if it is, or has been. */
async function holdAfterLook(
  followed: FollowedPane,
  id: string,
  isTimed: boolean,
): Promise<Hold | null> {
  const waiting = ({ queue }: Pane): boolean =>
    Boolean(queue?.prompts.some((prompt) => prompt.id === id && prompt.state !== 'sending'))
  const isClear = (pane: Pane): boolean => {
    const hold = pane.queue?.hold
    if (!hold)
      return !waiting(pane) || Boolean(pane.queue?.prompts.some(({ state }) => state === 'sending'))
    return isTimed || !hold.needsUser || !PASSING_HOLDS.includes(hold.reason)
  }
  // The prompt is queued, whatever becomes of the pane or the host meanwhile.
  await followed.until(isClear, performance.now() + LOOK_LIMIT_MS).catch(() => {})
  return waiting(followed.pane) ? (followed.pane.queue?.hold ?? null) : null
}

async function outcomeOf(followed: FollowedPane, id: string, deadline: number): Promise<Awaited> {
  const ask = (): Promise<Awaited> => {
    const left = Math.max(0, deadline - performance.now()) / 1000
    const timeoutSeconds = Math.min(left, LONGEST_CALL_SECONDS)
    return followed.client.call('pane.awaitPrompt', {
      pane: followed.pane.id,
      promptId: id,
      timeoutSeconds,
    })
  }
  for (;;) {
    const awaited = await callBy(followed, deadline, ask)
    if (awaited.outcome !== 'timeout' || deadline !== Infinity) return awaited
  }
}

function printOutcome(options: CommonOptions, pane: Pane, id: string, awaited: Awaited): void {
  const { turn, outcome, text } = awaited
  const question = outcome === 'waiting' ? pane.question : null
  const isPending = outcome === 'waiting' || outcome === 'held' || outcome === 'timeout'
  const pending = isPending && { promptId: id, ...(question && { question }) }
  print(options, { turn, outcome, text, ...pending }, text ?? '')
  if (outcome === 'finished') {
    if (text === null) warn('The turn finished, but it has no answer that Reprise can read.')
    return
  }
  const hold = outcome === 'held' && pane.queue?.hold
  const parts = [
    hold ? `The prompt is still queued. ${describeHold(pane, hold)}` : awaited.message,
    question && describeQuestion(pane, question),
    isPending && `To go on waiting, repeat this command with --id ${id}.`,
  ]
  failWith([parts.filter(Boolean).join(' ')], outcome)
}

async function prompt(
  idOrName: string,
  given: string | undefined,
  options: PromptOptions,
  command: Command,
): Promise<void> {
  if (options.timeout !== undefined && !options.wait) command.error('error: --timeout needs --wait')
  const isPiped = given === undefined && options.file === undefined && !process.stdin.isTTY
  const text = await promptFrom(command, isPiped ? '-' : given, options.file)
  if (text === undefined)
    command.error('error: give a prompt, as an argument, with --file or on standard input')

  const [followed] = await FollowedPane.openAll([idOrName], options)
  await followed.requireInReach().catch(rethrowWith('Nothing was queued or typed.'))
  const { id = randomId('q'), timeout = Infinity } = options
  const deadline = performance.now() + (options.wait ? timeout * 1000 : LINK_LIMIT_MS)
  const notBefore = options.at === undefined ? null : notBeforeOf(options.at)
  const request = { pane: followed.pane.id, promptId: id, text, notBefore: notBefore ?? undefined }
  const again = `Repeat this command with --id ${id}`
  await callBy(followed, deadline, () => followed.client.call('pane.prompt', request)).catch(
    rethrowWith(
      `It is not known whether the prompt was queued. ${again}, which cannot queue it twice.`,
    ),
  )

  if (options.wait) {
    const awaited = await outcomeOf(followed, id, deadline).catch(
      rethrowWith(
        `The prompt was queued, and stays queued until the agent has taken it. ${again} to go on waiting.`,
      ),
    )
    return printOutcome(options, followed.pane, id, awaited)
  }
  const hold = await holdAfterLook(followed, id, notBefore !== null)
  print(options, { id, pane: followed.pane.id, notBefore, hold }, id)
  if (hold?.needsUser) warn(`The prompt is queued, and held. ${describeHold(followed.pane, hold)}`)
}

export function addPromptVerb(group: Command): void {
  verb(
    group,
    'prompt <id> [text]',
    "queue a prompt for a pane's agent; with -, from standard input",
  )
    .option('--file <path>', 'take the prompt from a file')
    .addOption(atOption())
    .option('--wait', 'print the answer once the turn ends; exit 1 unless it finished')
    .option('--timeout <seconds>', 'with --wait: give up after this long', seconds)
    .option(
      '--id <prompt>',
      'an id for the prompt; one that the pane knows queues nothing more',
      promptId,
    )
    .action(prompt)
}
