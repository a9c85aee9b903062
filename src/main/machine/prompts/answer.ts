// Answers an agent's question on the user's behalf, with one key that is typed at most once.
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { pollUntil } from '../../base/async'
import type { LivePane } from '../pane/live-pane'
import type { OpenQuestion } from '../pane/state/open-questions'
import { whyUnanswerable } from '../pane/state/question'
import { lookAtDialog } from './dialog-watch'
import { isInFront } from './input-check'

type Request = Params<'pane.answer'>

/** The screen may not yet show what a later key did. */
const KEYS_QUIET_MS = 1000
/** A newer question may be about to take the screen, and a dialog that has just opened drops keys. */
const STEADY_MS = 500
const SHOWN_LIMIT_MS = 10_000
const TAKEN_LIMIT_MS = 20_000
const LOOK_EVERY_MS = 50

function findOpen({ agent }: LivePane, id: string): OpenQuestion | undefined {
  return agent?.questions.open.find((question) => question.id === id)
}

function refusal(why: string): HostError {
  return new HostError('failed', `${why} Nothing was typed. Answer it in its pane.`)
}

/** Throws if the question has gone, or is not one to answer from here. */
function checkOpen(pane: LivePane, id: string): void {
  const question = findOpen(pane, id)
  if (!question)
    throw new HostError('not-found', 'That question has gone, so nothing was answered.')
  // The next look may find that the user's key has closed it.
  const isKeyPending = question.wasKeyed && performance.now() - pane.state.lastKeyAt < KEYS_QUIET_MS
  const why = whyUnanswerable(pane.state, question)
  if (why && !isKeyPending) throw refusal(why)
}

/** @returns whether the question's dialog was on show and steady, so that the key was typed */
async function tryToType(pane: LivePane, request: Request): Promise<boolean> {
  const { questionId: id, answer } = request
  if (pane.agent && !(await isInFront(pane, pane.agent)))
    throw refusal('The agent is suspended, or another program has its terminal.')
  const releaseKeys = pane.terminal.holdKeys()
  try {
    const keys = (await lookAtDialog(pane))?.keys
    checkOpen(pane, id)
    const { agent, lastKeyAt, child } = pane.state
    if (!keys || agent?.questions.shown !== id || child?.isBeingEnded) return false
    const { shownAt, open } = agent.questions
    const changedAt = Math.max(shownAt, ...open.map(({ at }) => at))
    const now = performance.now()
    if (now - lastKeyAt < KEYS_QUIET_MS || now - changedAt < STEADY_MS) return false
    if (findOpen(pane, id)?.wasKeyed) return false
    pane.terminal.type(keys[answer])
    pane.dispatch({ kind: 'answer-typed', id })
    return true
  } finally {
    releaseKeys()
  }
}

async function answerInTurn(pane: LivePane, request: Request): Promise<void> {
  const { questionId: id } = request
  const run = pane.agent?.tokenHash
  checkOpen(pane, id)
  if (!(await pollUntil(() => tryToType(pane, request), SHOWN_LIMIT_MS, LOOK_EVERY_MS)))
    throw refusal("That question's dialog is not on the agent's screen.")
  const isTaken = await pane.until(() => !findOpen(pane, id), TAKEN_LIMIT_MS)
  if (isTaken && pane.agent?.tokenHash === run) return
  const what = isTaken ? 'has ended' : 'has not shown that it took it'
  throw new HostError('failed', `The answer was typed, but the agent ${what}. Look at its pane.`)
}

/** Settles once the agent has taken the answer. */
export function answerQuestion(pane: LivePane, request: Request): Promise<void> {
  return pane.typist.run(() => answerInTurn(pane, request))
}
