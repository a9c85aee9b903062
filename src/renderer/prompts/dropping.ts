// Takes a prompt out of a queue, and puts it back if the user asks.
import { create } from 'zustand'
import { messageOf } from '../../shared/protocol/messages'
import { type PaneId, randomId } from '../../shared/protocol/pane'
import type { QueuedPrompt } from '../../shared/protocol/queue-schemas'
import { showError, showUndo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { hostState } from '../host/store'
import { useView } from '../ui/view-store'

const FAR_AHEAD_MS = 365 * 24 * 3_600_000

export interface Dropped {
  pane: PaneId
  prompt: QueuedPrompt
  index: number
  /** Its queue was paused, or the prompt was in doubt: undoing the drop must not send it. */
  wasHeld: boolean
}

/** Oldest first. */
export const useDropped = create<{ dropped: Dropped[] }>(() => ({ dropped: [] }))

/** The pane's state holds only the start of a long prompt. */
export async function wholePrompt(
  pane: PaneId,
  promptId: string,
): Promise<{ prompt: QueuedPrompt; index: number }> {
  const prompts = await askHost('pane.queue', { pane })
  const index = prompts.findIndex(({ id }) => id === promptId)
  const prompt = prompts[index]
  if (!prompt) throw new Error('That prompt has been sent or dropped.')
  return { prompt, index }
}

export async function undoDrop(entry: Dropped): Promise<void> {
  const { pane, prompt, index, wasHeld } = entry
  if (!useDropped.getState().dropped.includes(entry)) return
  useDropped.setState(({ dropped }) => ({ dropped: dropped.filter((one) => one !== entry) }))
  const promptId = randomId('q')
  try {
    // A time keeps it from being sent before it has its place and its pause again.
    const notBefore = Date.now() + FAR_AHEAD_MS
    await askHost('pane.prompt', { pane, promptId, text: prompt.text, notBefore })
  } catch (error) {
    useDropped.setState(({ dropped }) => ({ dropped: [...dropped, entry] }))
    return showError(messageOf(error))
  }
  try {
    if (wasHeld && !hostState().panes[pane]?.queue?.isPaused)
      await askHost('queue.pause', { pane, isPaused: true })
    await askHost('queue.edit', { pane, promptId, index, notBefore: prompt.notBefore })
  } catch (error) {
    showError(`The prompt is back in its queue, with a time a year ahead. ${messageOf(error)}`)
  }
}

export async function dropPrompt(pane: PaneId, promptId: string): Promise<void> {
  try {
    const { prompt, index } = await wholePrompt(pane, promptId)
    const wasHeld = prompt.state === 'in-doubt' || Boolean(hostState().panes[pane]?.queue?.isPaused)
    await askHost('queue.drop', { pane, promptId })
    const entry = { pane, prompt, index, wasHeld }
    useDropped.setState(({ dropped }) => ({ dropped: [...dropped, entry] }))
    // The open queue has an Undo of its own, which the keyboard can reach.
    if (useView.getState().composing !== pane) showUndo('Prompt dropped.', () => undoDrop(entry))
  } catch (error) {
    showError(messageOf(error))
  }
}
