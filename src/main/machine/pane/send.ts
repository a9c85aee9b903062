// Typing into a pane on a client's behalf.
import { setTimeout as delay } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import { pollUntil } from '../../base/async'
import { undoSuspend } from './job-control'
import type { LivePane } from './live-pane'
import { missingOf } from './state/ledger'

/** Agents' editors take an Enter that arrives together with text as part of a paste. */
const ENTER_GAP_MS = 400
const ECHO_LIMIT_MS = 3000
const ECHO_TAIL_LENGTH = 8
const LABELLED_FROM = 140
const START_LIMIT_MS = 60_000
const SECOND_ENTER_MS = 5000
const DELIVERY_LIMIT_MS = 20_000

const NOT_TAKEN = 'The agent has not taken the prompt. Look at its pane.'
const CONTINUE_PROMPT = 'You were interrupted. Continue from where you left off.'

/** Panes that are being sent a prompt again, or asked to continue. A second click must not send it twice. */
const resending = new WeakSet<LivePane>()

/**
 * An agent that is busy drawing something else has output, but has not read the text yet.
 * @returns a test of whether the end of `text` has since appeared. Null for a long text, or one
 * of several lines, which agents show as a label.
 */
async function watchForEcho(
  pane: LivePane,
  text: string,
): Promise<(() => Promise<boolean>) | null> {
  const tail = text.trim().split(/\s/).at(-1)?.slice(-ECHO_TAIL_LENGTH)
  if (!tail || text.length > LABELLED_FROM || text.includes('\n') || /\p{Cc}/u.test(tail))
    return null
  const count = async (): Promise<number> =>
    (await pane.terminal.read(pane.terminal.size.rows)).split(tail).length
  const before = await count()
  return async () => (await count()) > before
}

/** @param enter `if-shown` throws, and presses no Enter, if the agent does not show the text */
export async function sendText(
  pane: LivePane,
  text: string,
  enter: boolean | 'if-shown',
): Promise<void> {
  // A pane between two processes is about to have one.
  if (!pane.child) await pane.hold(() => {})
  if (!pane.child) {
    const fix = `Start it with "reprise pane retry ${pane.id}".`
    throw new HostError('failed', `Nothing is running in that pane yet. ${fix}`)
  }
  const isShown = enter && pane.agent?.status === 'idle' ? await watchForEcho(pane, text) : null
  const sentAt = performance.now()
  pane.dispatch({ kind: 'keys', text: enter ? `${text}\r` : text })
  void undoSuspend(pane, Buffer.from(text))
  if (enter && text.includes('\n')) await pane.terminal.paste(text)
  else pane.terminal.type(text)
  if (!enter) return
  const { child, agent, untrackedRunning } = pane.state
  const isAtPrompt = child?.role === 'shell' && !agent && !untrackedRunning
  if (text && !isAtPrompt) {
    await pollUntil(() => pane.lastOutputAt > sentAt, ECHO_LIMIT_MS)
    const limitMs = enter === 'if-shown' ? DELIVERY_LIMIT_MS : ECHO_LIMIT_MS
    const isUnseen = isShown && !(await pollUntil(isShown, limitMs))
    if (isUnseen && enter === 'if-shown') throw new HostError('failed', NOT_TAKEN)
    await delay(ENTER_GAP_MS)
  }
  pane.terminal.type('\r')
}

function requireIdleAgent(pane: LivePane): void {
  if (!pane.agent)
    throw new HostError('failed', 'No agent is running in that pane. Resume it first.')
  if (pane.agent?.status !== 'idle' || pane.state.outcome.state === 'mismatch') {
    throw new HostError('failed', 'The agent is not waiting for a prompt. Look at its pane first.')
  }
  const { line, doubt } = pane.agent.typing
  if (line || doubt === 'draft')
    throw new HostError(
      'failed',
      'Something is typed in that pane. Send it, or press Ctrl+U there.',
    )
  if (doubt === 'menu')
    throw new HostError('failed', 'A menu may be open in that pane. Press Esc there first.')
}

/** Asks an agent that was cut off in mid-turn to go on. */
export async function continueTurn(pane: LivePane): Promise<void> {
  await pollUntil(() => pane.agent?.status !== 'starting', START_LIMIT_MS)
  if (!pane.record.cutOff || resending.has(pane)) return
  requireIdleAgent(pane)
  resending.add(pane)
  await sendText(pane, CONTINUE_PROMPT, 'if-shown').finally(() => resending.delete(pane))
  // Only now, so that the offer stays if the prompt could not be entered.
  pane.dispatch({ kind: 'turn-continued' })
}

/** Sends the prompt of a missing turn again, by default that of the first which can be sent. */
export async function resendTurn(pane: LivePane, number: number | undefined): Promise<void> {
  await pollUntil(() => pane.agent?.status !== 'starting', START_LIMIT_MS)
  const missing = missingOf(pane.state)
  const turn =
    number === undefined
      ? (missing.find(({ isPromptWhole }) => isPromptWhole) ?? missing[0])
      : missing.find((one) => one.number === number)
  if (!turn) {
    const which = number === undefined ? 'No turn of that pane is' : `Turn ${number} is not`
    throw new HostError('not-found', `${which} missing.`)
  }
  if (!turn.prompt || !turn.isPromptWhole) {
    const why = turn.prompt ? 'seemed to hold a secret, or was very long' : 'was never reported'
    const message = `The prompt of turn ${turn.number} ${why}, so Reprise does not have all of it.`
    throw new HostError('failed', `${message} Type it again.`)
  }
  requireIdleAgent(pane)
  if (resending.has(pane)) throw new HostError('failed', 'A prompt is already being sent again.')

  const latest = (): number | undefined => pane.state.turns.at(-1)?.number
  const before = latest()
  resending.add(pane)
  try {
    // Typed, a tab or an escape would be a key. Text of several lines is pasted, tabs and all.
    const keys = turn.prompt.includes('\n') ? /[^\P{Cc}\n\t]/gu : /\p{Cc}/gu
    const prompt = turn.prompt.replaceAll(keys, ' ')
    await sendText(pane, prompt, 'if-shown')
    const isTaken = (): boolean => latest() !== before
    // A busy agent can take Enter for a part of the text, and leave the prompt in its input.
    const typedAt = pane.state.lastKeyAt
    await pollUntil(isTaken, SECOND_ENTER_MS)
    if (!isTaken() && pane.agent?.status === 'idle' && pane.state.lastKeyAt === typedAt)
      pane.terminal.type('\r')
    if (!(await pollUntil(isTaken, DELIVERY_LIMIT_MS))) throw new HostError('failed', NOT_TAKEN)
    const squeezed = (text: string): string => text.replace(/\s/g, '')
    const taken = pane.state.turns.find(({ number }) => number > (before ?? 0))?.prompt
    if (taken && squeezed(taken) !== squeezed(prompt))
      throw new HostError(
        'failed',
        'The agent took another prompt than that one. Look at its pane.',
      )
  } finally {
    resending.delete(pane)
  }
  pane.dispatch({ kind: 'turn-resent', turn: turn.number })
}
