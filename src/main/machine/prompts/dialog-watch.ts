// Looks at the screen of an agent that has questions open, to see which of them is on show.
import { setTimeout as delay } from 'node:timers/promises'
import type { Dialog } from '../../agents/question-contract'
import type { Log } from '../../base/log'
import type { LivePane } from '../pane/live-pane'
import { DRAWN_WITHIN_MS } from '../pane/state/question'
import { isInService, type PaneState } from '../pane/state/state'

const LOOK_EVERY_MS = 100
/** A screen can be caught between an erase and the drawing that follows. */
const REDRAWN_WITHIN_MS = 200

async function dialogOnScreen(pane: LivePane): Promise<Dialog | null> {
  const screen = await pane.terminal.screen()
  return pane.agent?.descriptor.readDialog?.(screen) ?? null
}

function hasLostShown({ agent }: LivePane, dialog: Dialog | null): boolean {
  const shown = agent?.questions.open.find(({ id }) => id === agent.questions.shown)
  return shown !== undefined && !(dialog?.keys && dialog.shows(shown.asking))
}

/** Tells the pane what its screen shows. @returns the dialog there, if any */
export async function lookAtDialog(pane: LivePane): Promise<Dialog | null> {
  const before = pane.agent
  let dialog = await dialogOnScreen(pane)
  if (hasLostShown(pane, dialog)) {
    await delay(REDRAWN_WITHIN_MS)
    dialog = await dialogOnScreen(pane)
  }
  const { agent } = pane
  if (!agent || agent.tokenHash !== before?.tokenHash) return null
  const { open, count } = agent.questions
  // The screen may be older than a question that has come meanwhile.
  if (count !== before.questions.count) return null
  const ids = open.filter(({ asking }) => dialog?.shows(asking)).map(({ id }) => id)
  const isMixedUp = dialog?.mixesUpQuestions && open.length > 1
  const isClear = ids.length === 1 && Boolean(dialog?.keys) && !isMixedUp
  pane.dispatch({ kind: 'dialog-seen', ids, isClear })
  return dialog
}

function hasDialogsToWatch(pane: PaneState): boolean {
  const { agent } = pane
  if (!agent?.descriptor.readDialog || !isInService(pane)) return false
  const { open, statusBehind } = agent.questions
  return statusBehind !== null || open.some(({ isPlain }) => !isPlain)
}

export class DialogWatch {
  private readonly watched = new WeakSet<LivePane>()

  constructor(private readonly log: Log) {}

  /** Call after each change to a pane. */
  tend(pane: LivePane): void {
    if (this.watched.has(pane) || !hasDialogsToWatch(pane.state)) return
    this.watched.add(pane)
    void this.watch(pane)
  }

  private async watch(pane: LivePane): Promise<void> {
    let lookedAt = Number.NEGATIVE_INFINITY
    while (hasDialogsToWatch(pane.state)) {
      // A question is judged once more when its time to be drawn is up.
      const dueAt = (pane.agent?.questions.open.at(-1)?.at ?? 0) + DRAWN_WITHIN_MS + LOOK_EVERY_MS
      if (lookedAt <= Math.max(pane.lastOutputAt, pane.state.lastKeyAt, dueAt)) {
        lookedAt = performance.now()
        await lookAtDialog(pane).catch((error: unknown) => this.log(`Pane ${pane.id}: ${error}`))
      }
      await delay(LOOK_EVERY_MS, null, { ref: false })
    }
    this.watched.delete(pane)
  }
}
