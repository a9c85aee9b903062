// One prompt's way into an agent: the paste, Enter, and the agent's report.
import { setTimeout as delay } from 'node:timers/promises'
import type { AgentInput } from '../../agents/input-contract'
import { pollUntil, within } from '../../base/async'
import { processTable } from '../../platform/processes'
import type { LivePane } from '../pane/live-pane'
import { ENTER_GAP_MS, watchForEcho } from '../pane/send'
import { holdBeforeLooking } from '../pane/state/hold'
import type { ActiveAgent } from '../pane/state/state'
import type { StoredPrompt } from '../store/prompts'
import { bracketPaste } from '../terminal/input-kinds'
import { checkInput, type InputCheck, isInFront, lookAtInput } from './input-check'
import { asTyped, endsAtCursor } from './typed-prompt'

/** Keys that come while a prompt is being typed wait for its Enter, but no longer than this. */
const HOLD_KEYS_MS = 3000
const ECHO_LIMIT_MS = 20_000
/** A look at the screen can fall in the middle of a frame. */
const REDRAW_MS = 3000
/** A busy agent can take Enter for a part of the text, and leave the prompt in its input. */
const SECOND_ENTER_MS = 3000
const REPORT_LIMIT_MS = 20_000

/** Asks the agent's store whether it has an entered prompt. Null when it cannot tell. */
export type AskStore = (pane: LivePane, prompt: StoredPrompt) => Promise<boolean | null>

export class Delivery {
  /** The descriptor knew the screen before the paste. */
  private isReadable = false

  constructor(
    private readonly pane: LivePane,
    private readonly agent: ActiveAgent,
    private readonly prompt: StoredPrompt,
    private readonly askStore: AskStore,
  ) {}

  /** Settles once the prompt is delivered, is in doubt, or is waiting in the queue again. */
  async run(): Promise<void> {
    const { pane } = this
    const typed = Promise.withResolvers<boolean>()
    await pane.typist.run(async () => {
      const releaseKeys = pane.terminal.holdKeys()
      this.type().then(typed.resolve, typed.reject)
      await within(HOLD_KEYS_MS, typed.promise, null).finally(releaseKeys)
    })
    if (await typed.promise) await this.awaitReport()
  }

  /** The prompt is in the input of an agent that is still running, and has not been reported. */
  private get isPending(): boolean {
    const { pasted, agent } = this.pane.state
    return pasted?.promptId === this.prompt.id && agent?.tokenHash === this.agent.tokenHash
  }

  /** The agent is idle, and nobody has typed since the paste. */
  private get isUndisturbed(): boolean {
    const { pasted, agent, lastKeyAt, child } = this.pane.state
    const isAlone = pasted !== null && lastKeyAt < pasted.at && !child?.isBeingEnded
    return this.isPending && isAlone && agent?.status === 'idle'
  }

  /** @returns whether Enter was pressed */
  private async type(): Promise<boolean> {
    const { pane, agent, prompt } = this
    const { id, text } = prompt
    const { lastKeyAt } = pane.state
    const input = await checkInput(pane, agent, text)
    this.isReadable = input.isReadable
    const isEchoed = input.isReadable ? null : await watchForEcho(pane, text)
    const isCurrent = pane.agent?.tokenHash === agent.tokenHash && pane.state.queue.includes(prompt)
    if (!isCurrent || pane.state.lastKeyAt !== lastKeyAt || holdBeforeLooking(pane.state))
      return false
    // A crash would send again a prompt whose sending could not be stored.
    const obstacle = input.obstacle ?? (pane.flush() ? null : 'unsaved')
    if (obstacle !== pane.agent?.obstacle) pane.dispatch({ kind: 'input-seen', obstacle })
    if (obstacle) return false
    pane.dispatch({ kind: 'prompt-pasting', id })
    if (!this.isPending) return false

    const pastedAt = performance.now()
    pane.terminal.type(input.takesPaste ? bracketPaste(asTyped(text)) : asTyped(text))
    const isShown = await this.untilShown(pastedAt, isEchoed)
    const isStored = isShown && this.isUndisturbed && pane.dispatch({ kind: 'prompt-entering', id })
    if (isStored && (await this.pressEnter(this.gapMs(input)))) return true
    await this.giveUp()
    return false
  }

  private gapMs({ takesPaste }: InputCheck): number {
    return (takesPaste ? this.agent.descriptor.enterGapMs : undefined) ?? ENTER_GAP_MS
  }

  private async untilShown(
    pastedAt: number,
    isEchoed: (() => Promise<boolean>) | null,
  ): Promise<boolean> {
    const isShown = async (): Promise<boolean> => {
      if (this.pane.lastOutputAt <= pastedAt) return false
      return this.isReadable ? (await this.readInput()) === 'draft' : (isEchoed?.() ?? true)
    }
    return pollUntil(async () => !this.isUndisturbed || (await isShown()), ECHO_LIMIT_MS, 5)
  }

  /** Null for a screen that the descriptor does not know. */
  private async readInput(): Promise<AgentInput | null> {
    const { screen, input } = await lookAtInput(this.pane, this.agent)
    const isTaller = this.isReadable && input === null && endsAtCursor(screen, this.prompt.text)
    return isTaller ? 'draft' : input
  }

  /** A screen that was known before the paste, and is no longer, may be a dialog. */
  private async mayPressEnter(): Promise<boolean> {
    if (!this.isReadable) return (await this.readInput()) !== 'dialog'
    const isDraft = async (): Promise<boolean> => (await this.readInput()) === 'draft'
    return pollUntil(async () => !this.isUndisturbed || (await isDraft()), REDRAW_MS, 5)
  }

  private async pressEnter(afterMs: number): Promise<boolean> {
    const { pane, agent, prompt } = this
    await delay(afterMs)
    const isSafe = (await this.mayPressEnter()) && (await isInFront(pane, agent))
    if (!isSafe || !this.isUndisturbed) return false
    pane.terminal.type('\r')
    pane.dispatch({ kind: 'prompt-entered', text: prompt.text })
    return true
  }

  /** Enter was not pressed. The text has gone with the agent, or else may be left in its input. */
  private async giveUp(): Promise<void> {
    const { pane, agent, prompt } = this
    const isAlive = (await processTable.get(agent.pid)) !== null
    const { pasted, lastKeyAt, child } = pane.state
    if (pasted?.promptId !== prompt.id) return
    const mayBeLeft = isAlive && this.isPending && !child?.isBeingEnded
    if (!mayBeLeft && lastKeyAt < pasted.at) pane.dispatch({ kind: 'prompt-unsent', id: prompt.id })
    else this.leaveToUser(`This prompt was typed into ${agent.descriptor.name}, but not sent.`)
  }

  private async awaitReport(): Promise<void> {
    const { pane, agent, prompt } = this
    const isOver = (): boolean => !this.isPending
    if (await pane.until(isOver, SECOND_ENTER_MS)) return
    // Were the prompt taken and its report late, a second Enter could answer a question.
    const input = await this.readInput()
    if (input === 'draft' || (input === null && (await this.askStore(pane, prompt)) === false))
      await this.pressEnter(0)
    if (await pane.until(isOver, REPORT_LIMIT_MS)) return
    if (await this.askStore(pane, prompt)) pane.dispatch({ kind: 'prompt-found', id: prompt.id })
    else if (this.isPending)
      this.leaveToUser(`${agent.descriptor.name} has not reported taking this prompt.`)
  }

  private leaveToUser(what: string): void {
    const doubt = `${what} Look at its pane, then send it again or drop it.`
    this.pane.dispatch({ kind: 'prompt-in-doubt', id: this.prompt.id, doubt })
  }
}
