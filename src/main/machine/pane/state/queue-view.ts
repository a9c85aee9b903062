// A pane's queue as clients see it.
import type { Pane } from '../../../../shared/protocol/pane'
import type { QueuedPrompt } from '../../../../shared/protocol/queue-schemas'
import type { StoredPrompt } from '../../store/prompts'
import { holdOf } from './hold'
import { isBeingSent } from './queue'
import type { PaneState } from './state'

/** Every change to a pane goes to every client, so its prompts are sent in short. */
const CHARACTERS_SHOWN = 200

export function promptView(pane: PaneState, prompt: StoredPrompt): QueuedPrompt {
  const { id, text, at, notBefore, purpose, doubt } = prompt
  const state = doubt ? 'in-doubt' : isBeingSent(pane, prompt) ? 'sending' : 'queued'
  return { id, text, state, at, notBefore, ...(purpose && { purpose }) }
}

export function queueView(pane: PaneState): Pane['queue'] {
  if (pane.queue.length === 0) return null
  const prompts = pane.queue.map((prompt) => ({
    ...promptView(pane, prompt),
    text: prompt.text.slice(0, CHARACTERS_SHOWN).toWellFormed(),
    isCut: prompt.text.length > CHARACTERS_SHOWN,
  }))
  return { prompts, hold: holdOf(pane), isPaused: pane.record.queuePause !== undefined }
}
