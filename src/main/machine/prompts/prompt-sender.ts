// Works through each pane's queue: waits until a prompt may go, wakes the agent, and has it delivered.
import { messageOf } from '../../../shared/protocol/messages'
import type { Log } from '../../base/log'
import type { LivePane } from '../pane/live-pane'
import { holdBeforeLooking, holdOf, nextPrompt } from '../pane/state/hold'
import { isInService, waitsFor } from '../pane/state/state'
import type { FactSources } from '../plan/sources'
import type { StoredPrompt } from '../store/prompts'
import { type AskStore, Delivery } from './delivery'
import { findInStore } from './store-lookup'

/** Someone who has just pressed a key may be about to press another. */
const KEYS_QUIET_MS = 1000
/** No event tells that a draft has been cleared, or a dialog closed. */
const LOOK_AGAIN_MS = 250
/** Timers stand still while the machine sleeps, so a prompt's time is read from the clock this often. */
const CLOCK_EVERY_MS = 15_000

export interface SenderNeeds {
  sources: FactSources
  /** Settles once every hook that has reached the host, also by the spool, has been applied. */
  catchUp(pane: LivePane): Promise<void>
  /** Settles once the pane knows of every prompt in the store of an agent that has no hooks. */
  readNewPrompts(pane: LivePane): Promise<void>
  log: Log
}

export class PromptSender {
  private readonly tended = new WeakSet<LivePane>()
  /** A pane is woken once for each prompt, so an agent that keeps dying is not started for ever. */
  private readonly wokenFor = new WeakMap<LivePane, string>()

  constructor(private readonly needs: SenderNeeds) {}

  /** Call after each change to a pane. */
  tend(pane: LivePane): void {
    if (pane.state.queue.length === 0 || this.tended.has(pane)) return
    this.tended.add(pane)
    // Not within the change that is being made.
    queueMicrotask(() => void this.workThrough(pane))
  }

  private async workThrough(pane: LivePane): Promise<void> {
    while (isInService(pane.state) && pane.state.queue.length > 0) {
      const before = pane.state
      const waitMs = await this.advance(pane).catch((error: unknown) => this.failed(pane, error))
      await pane.until(() => pane.state !== before, waitMs)
    }
    this.tended.delete(pane)
  }

  /** @returns how long to wait, if the pane does not change sooner */
  private async advance(pane: LivePane): Promise<number> {
    const untilNextDue = this.releaseDue(pane)
    const { agent, lastKeyAt } = pane.state
    const prompt = nextPrompt(pane.state)
    if (!prompt || prompt.doubt) return untilNextDue
    // The queue goes along with a pane that is moving, and to wake it here would call that off.
    if (!agent && (pane.state.leaving || pane.record.transit)) return untilNextDue
    if (waitsFor(pane.state) === 'user' && this.wokenFor.get(pane) !== prompt.id) {
      this.wokenFor.set(pane, prompt.id)
      await pane.run({ kind: 'retry' })
      return 0
    }
    if (prompt.entered) {
      // Until the restore has ended what outlived the last host, that agent may yet take the prompt.
      const hasSettled = pane.state.life === 'open' && waitsFor(pane.state) !== 'turn'
      if (hasSettled) await this.settleEntered(pane, prompt)
      return untilNextDue
    }
    if (!agent || holdBeforeLooking(pane.state)) return untilNextDue
    const untilQuiet = lastKeyAt + KEYS_QUIET_MS - performance.now()
    if (untilQuiet > 0) return untilQuiet
    // A draft or a dialog is looked at again and again, and the store is spared that.
    if (!holdOf(pane.state)?.needsUser) await this.needs.readNewPrompts(pane)
    if (pane.state.lastKeyAt !== lastKeyAt) return 0
    await new Delivery(pane, agent, prompt, this.askStore).run()
    return LOOK_AGAIN_MS
  }

  /** @returns the time until the clock should next be read */
  private releaseDue(pane: LivePane): number {
    const now = Date.now()
    let waitMs = CLOCK_EVERY_MS
    for (const { id, notBefore } of pane.state.queue) {
      if (notBefore === null) continue
      if (notBefore > now) waitMs = Math.min(waitMs, notBefore - now)
      else pane.dispatch({ kind: 'prompt-edited', id, patch: { notBefore: null } })
    }
    return waitMs
  }

  /** For a prompt whose agent, or host, went down between Enter and the report. */
  private async settleEntered(pane: LivePane, { id }: StoredPrompt): Promise<void> {
    await this.needs.catchUp(pane)
    const prompt = pane.state.queue.find((one) => one.id === id)
    if (!prompt) return
    const isHeld = await this.askStore(pane, prompt)
    const doubt =
      'The agent was lost just as this prompt was sent, and its files do not show whether it ' +
      'arrived. Look at the conversation, then send it again or drop it.'
    if (isHeld === null) pane.dispatch({ kind: 'prompt-in-doubt', id, doubt })
    else pane.dispatch({ kind: isHeld ? 'prompt-found' : 'prompt-unsent', id })
  }

  private readonly askStore: AskStore = async (pane, { id }) => {
    const { text, entered } = pane.state.queue.find((one) => one.id === id) ?? {}
    if (!text || !entered) return null
    const { launch } = pane.record
    const place = { launch, session: entered.session }
    return (await findInStore(this.needs.sources, place, { text, since: entered.at })).isHeld
  }

  private failed(pane: LivePane, error: unknown): number {
    const cause = messageOf(error)
    this.needs.log(`A prompt of pane ${pane.id} could not be sent: ${cause}`)
    const id = pane.state.pasted?.promptId
    const doubt = `Sending this prompt failed. ${cause} Look at its pane, then send it again or drop it.`
    if (id) pane.dispatch({ kind: 'prompt-in-doubt', id, doubt })
    return CLOCK_EVERY_MS
  }
}
