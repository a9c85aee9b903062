// Puts prompts in a pane's queue, or refuses them with the cause.
import { HostError } from '../../../shared/protocol/messages'
import { randomId } from '../../../shared/protocol/pane'
import { PROMPTS_PER_QUEUE } from '../../../shared/protocol/queue-schemas'
import { findAgent } from '../../agents/lookup'
import type { LivePane } from '../pane/live-pane'
import { promptProblem, tidyPrompt } from '../pane/prompt-text'
import type { NewPrompt } from '../pane/state/events'
import { holdOf, whyUnable } from '../pane/state/hold'
import { missingOf } from '../pane/state/ledger'
import { stoppingError } from '../pane/state/operations'
import { isInService, type PaneState, waitsFor } from '../pane/state/state'

const CONTINUE_PROMPT = 'You were interrupted. Continue from where you left off.'
/** Long enough for an agent to start. After that the prompt is still queued. */
const TAKEN_LIMIT_MS = 80_000

export function checkedPrompt({ agent, record }: LivePane, given: string): string {
  const text = tidyPrompt(given)
  const problem = promptProblem(text, agent?.descriptor ?? findAgent(record.launch?.agent ?? ''))
  if (problem) throw new HostError('invalid', problem)
  return text
}

function whyRefused(pane: PaneState): string | null {
  const { record, outcome, queue, quitInDoubt, untrackedRunning } = pane
  if (untrackedRunning && record.untracked) return record.untracked.fix
  if (!record.launch || quitInDoubt) return 'No agent is running in that pane.'
  if (outcome.state === 'blocked' || outcome.state === 'mismatch')
    return `That pane's conversation has not come back. ${outcome.message}`
  if (queue.length >= PROMPTS_PER_QUEUE)
    return `That pane's queue is full, with ${PROMPTS_PER_QUEUE} prompts.`
  return whyUnable(pane)
}

function isKnown({ queue, turns }: PaneState, id: string): boolean {
  return queue.some((prompt) => prompt.id === id) || turns.some(({ promptId }) => promptId === id)
}

export function enqueue(pane: LivePane, prompt: NewPrompt, isFirst: boolean): void {
  if (isKnown(pane.state, prompt.id)) return
  const text = checkedPrompt(pane, prompt.text)
  if (!isInService(pane.state)) throw stoppingError()
  const refusal = whyRefused(pane.state)
  if (refusal) throw new HostError('failed', `${refusal} Nothing was queued or typed.`)
  pane.dispatch({ kind: 'prompt-queued', prompt: { ...prompt, text }, isFirst })
  // The sender wakes only a sleeping pane. This one waits for the user's word, and has now had it.
  if (waitsFor(pane.state) === 'answer' && prompt.notBefore === null)
    pane.run({ kind: 'retry' }).catch(() => {})
}

/** Settles once the agent has the prompt, or the prompt waits for its time or for the user. */
async function untilTakenOrHeld(pane: LivePane, id: string): Promise<void> {
  const isSettled = (): boolean => {
    const prompt = pane.state.queue.find((one) => one.id === id)
    if (!prompt || prompt.notBefore !== null || !isInService(pane.state)) return true
    const hold = holdOf(pane.state)
    return Boolean(hold?.needsUser) && hold?.reason !== 'asleep'
  }
  await pane.until(isSettled, TAKEN_LIMIT_MS)
}

/** Asks an agent that was cut off, or whose turn failed, to go on. A second request only changes the time. */
export async function continueTurn(pane: LivePane, notBefore: number | null): Promise<void> {
  const last = pane.state.turns.at(-1)
  if (!pane.record.cutOff && last?.outcome !== 'failed') return
  const earlier = pane.state.queue.find(({ purpose }) => purpose === 'continue')
  const id = earlier?.id ?? randomId('q')
  if (earlier) pane.dispatch({ kind: 'prompt-edited', id, patch: { notBefore, passesPause: true } })
  else enqueue(pane, { id, text: CONTINUE_PROMPT, notBefore, purpose: 'continue' }, true)
  await untilTakenOrHeld(pane, id)
}

/** Sends the prompt of a missing turn again, by default that of the first which can be sent. */
export async function resendTurn(pane: LivePane, number: number | undefined): Promise<void> {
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
  // The next resume may find the turn after all.
  if (!pane.agent)
    throw new HostError('failed', 'No agent is running in that pane. Resume it first.')
  const id = pane.state.queue.find(({ resends }) => resends === turn.number)?.id ?? randomId('q')
  const text = turn.prompt.replace(/[^\P{Cc}\n\t]/gu, ' ')
  enqueue(pane, { id, text, notBefore: null, purpose: 'resend', resends: turn.number }, true)
  await untilTakenOrHeld(pane, id)
}
