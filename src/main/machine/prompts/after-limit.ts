// Queues a Continue for when a rate limit resets, if the user has asked for that.
import type { LivePane } from '../pane/live-pane'
import { needlessContinue, timeToContinue } from '../pane/state/limits'
import type { ReadSettings } from '../settings/machine-settings'
import { continueTurn } from './enqueue'

function queuedContinue({ state }: LivePane): string | undefined {
  return state.queue.find(({ purpose }) => purpose === 'continue')?.id
}

function act(pane: LivePane, settings: ReadSettings): void {
  const needless = needlessContinue(pane.state)
  if (needless) pane.dispatch({ kind: 'prompts-dropped', id: needless.id })
  const time = timeToContinue(pane.state, Date.now())
  const turn = pane.state.turns.at(-1)?.number
  if (time === null || !turn || !settings().continueAfterLimit) return
  // A Continue of the user's keeps its time. A pane that refuses prompts is tried at its next change.
  if (!queuedContinue(pane)) continueTurn(pane, time).catch(() => {})
  const id = queuedContinue(pane)
  if (id) pane.dispatch({ kind: 'continue-queued', turn, id })
}

/** Call after each change to a pane. */
export function continueAfterLimit(pane: LivePane, settings: ReadSettings): void {
  const { state } = pane
  // Not within the change that is being made.
  if (needlessContinue(state) || timeToContinue(state, Date.now()) !== null)
    queueMicrotask(() => act(pane, settings))
}
