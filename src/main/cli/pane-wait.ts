// `reprise pane wait`: waits for one pane or several, and ends early when that is in vain.
import { type Command, InvalidArgumentError, Option } from 'commander'
import type { Pane } from '../../shared/protocol/pane'
import { PANE_STATUSES, RESTORE_STATES } from '../../shared/protocol/pane-schemas'
import { beforeDeadline, FollowedPane } from './followed-pane'
import { Failure, failWith, failWithError } from './stderr'
import { type CommonOptions, print, seconds, verb } from './support'
import {
  type Course,
  describeCondition,
  failureOf,
  hasAgent,
  isMet,
  type WaitCondition,
  whyNever,
} from './wait-condition'

interface WaitOptions extends CommonOptions, WaitCondition {
  any?: boolean
  all?: boolean
  timeout: number
}

const READ_EVERY_MS = 100
/** A stalled link gives no answer, and holds a wait past its time by no more than this. */
const READ_LIMIT_MS = 5000
/** Another command may be just about to wake the pane, or to type an agent into it. */
const IN_VAIN_FOR_MS = 4000
/** An agent that does not say how its turn ended is judged by its store, within a few seconds. */
const OUTCOME_LIMIT_MS = 6000

function timeoutOf({ id, status, restore, offline }: Pane, options: WaitOptions): Failure {
  const now = `Its status is ${offline ? 'unknown' : status} and its restore state ${restore.state}.`
  const message = `Pane ${id} did not ${describeCondition(options)} within ${options.timeout} s.`
  return new Failure('timeout', `${message} ${now} ${restore.message ?? ''}`.trim())
}

/** A remote pane that is out of reach, or not yet put back, may still show the text in time. */
async function shows(
  { client, pane }: FollowedPane,
  text: string,
  deadline: number,
): Promise<boolean> {
  const read = client.call('pane.read', { pane: pane.id }).catch(() => null)
  return Boolean((await beforeDeadline(deadline + READ_LIMIT_MS, read))?.includes(text))
}

/** Every state that the pane passes through is tested, so a short-lived one is not missed. */
async function waitFor(followed: FollowedPane, options: WaitOptions): Promise<Pane> {
  const deadline = performance.now() + options.timeout * 1000
  const course: Course = { first: followed.pane, hadAgent: false }
  let met: Pane | undefined
  let inVain: { cause: string; since: number } | undefined
  followed.watch((pane, state) => {
    course.hadAgent ||= hasAgent(pane) && !pane.offline
    if (isMet(pane, options)) met ??= pane
    const cause = whyNever(pane, options, course, state)
    inVain = cause ? { cause, since: inVain?.since ?? performance.now() } : undefined
  })
  while (!met) {
    const { pane } = followed
    if (options.text !== undefined && (await shows(followed, options.text, deadline))) return pane
    if (inVain && performance.now() >= inVain.since + IN_VAIN_FOR_MS)
      throw new Failure(
        'failed',
        `Pane ${pane.id} will not ${describeCondition(options)}. ${inVain.cause}`,
      )
    if (
      await followed.until(
        () => Boolean(met),
        Math.min(deadline, performance.now() + READ_EVERY_MS),
      )
    )
      break
    if (performance.now() >= deadline) throw timeoutOf(followed.pane, options)
  }
  return options.status ? withOutcome(followed, met ?? followed.pane) : (met ?? followed.pane)
}

async function withOutcome(followed: FollowedPane, met: Pane): Promise<Pane> {
  if (met.status !== 'idle' || !met.awaitsOutcome) return met
  const deadline = performance.now() + OUTCOME_LIMIT_MS
  // The state has been reached, whatever becomes of the pane meanwhile.
  await followed.until(({ awaitsOutcome }) => !awaitsOutcome, deadline).catch(() => {})
  const { pane } = followed
  // Until the turn is judged, `lastTurn` is the one before it.
  const isJudged = pane.turnsEnded !== met.turnsEnded
  return { ...(pane.status === 'idle' ? pane : met), lastTurn: isJudged ? pane.lastTurn : null }
}

async function firstOf(waits: Promise<Pane>[]): Promise<Pane> {
  return Promise.any(waits).catch(({ errors }: AggregateError) => {
    for (const error of errors.slice(0, -1)) failWithError(error)
    throw errors.at(-1)
  })
}

async function wait(ids: string[], options: WaitOptions, command: Command): Promise<void> {
  if (options.text === undefined && !options.status && !options.restore && !options.exit)
    command.error('error: give one of --text, --status, --restore and --exit')
  const waits = (await FollowedPane.openAll(ids, options)).map((one) => waitFor(one, options))
  const panes = options.any ? [await firstOf(waits)] : await Promise.all(waits)
  const lines = panes.map(({ id, exitStatus }) =>
    [ids.length > 1 && (options.any || options.exit) ? [id] : [], options.exit ? [exitStatus] : []]
      .flat()
      .join(' '),
  )
  const isList = options.all || (ids.length > 1 && !options.any)
  print(options, isList ? panes : panes[0], lines.filter(Boolean).join('\n'))
  failWith(panes.flatMap((pane) => failureOf(pane, options) ?? []))
}

/** An option that takes several of `choices`, repeated or with commas between. */
function statesOption(flags: string, about: string, choices: readonly string[]): Option {
  return new Option(flags, about).choices(choices).argParser((text, earlier: string[] = []) => {
    const states = text.split(',').map((state) => state.trim())
    if (states.every((state) => choices.includes(state))) return [...earlier, ...states]
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`)
  })
}

export function addWaitVerb(group: Command): void {
  verb(
    group,
    'wait <ids...>',
    'wait until panes show some text, reach a state, or end their command',
  )
    .addOption(new Option('--text <text>').conflicts(['status', 'restore', 'exit']))
    .addOption(
      statesOption(
        '--status <statuses>',
        'any of these, with commas between',
        PANE_STATUSES,
      ).conflicts(['restore', 'exit']),
    )
    .addOption(statesOption('--restore <states>', 'any of these', RESTORE_STATES).conflicts('exit'))
    .option('--exit', "print the command's exit status once it ends; exit 1 unless that is 0")
    .addOption(new Option('--any', 'end with the first pane to get there').conflicts('all'))
    .option('--all', 'wait for each pane, as is the default')
    .option('--timeout <seconds>', 'give up after this long', seconds, 60)
    .action(wait)
}
