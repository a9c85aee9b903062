// What a pane's queue must do with a real agent. Each case starts and ends with an empty queue.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { randomId } from '../../src/shared/protocol/pane'
import { type AgentDriver, DRIVERS } from './agent-driver'
import type { Machine } from './machine'
import { refuseTool } from './perform'
import { expect, type Reprise } from './reprise'

const TURN_LIMIT_SECONDS = 120
const BACKSPACE = '\x7f'

/** Each is something that an agent's editor may change, or take for a key. */
export const AWKWARD_TEXTS = [
  '--help me, and\n\n  remember heron',
  'größe\t日本語 🙂\n\tremember otter',
  'look at @README.md',
  'look at ./READ',
  'remember marmot \\',
]

/** Of fewer than 100 lines, up to the longest prompt. */
export function longText(length: number): string {
  const line = `${'One of many sentences in a long prompt. '.repeat(50).trim()}\n`
  const ending = '.\nremember whale'
  return ''.padEnd(length - ending.length, line) + ending
}

function answerTo(text: string): string {
  const word = /remember (\w+)/.exec(text)?.[1]
  return word ? `noted ${word}` : 'ACK'
}

/** Several agents turn a tab into spaces. */
const withSingleSpaces = (text: string): string => text.replace(/[ \t]+/g, ' ')

export class QueueCases {
  private readonly driver: AgentDriver

  /** @param machine where the pane's agent runs */
  constructor(
    private readonly reprise: Reprise,
    private readonly machine: Machine,
    agent: string,
    private readonly pane: string,
  ) {
    this.driver = DRIVERS[agent]
  }

  /** @returns the prompt's id */
  private async queue(text: string): Promise<string> {
    const request = { pane: this.pane, promptId: randomId('q'), text }
    return (await this.reprise.call('pane.prompt', request)).id
  }

  private outcomeOf(promptId: string) {
    const request = { pane: this.pane, promptId, timeoutSeconds: TURN_LIMIT_SECONDS }
    return this.reprise.call('pane.awaitPrompt', request)
  }

  private untilHeld(reason: string) {
    return this.reprise.until(this.pane, { queue: { hold: { reason } } })
  }

  /** How often the model has been given the text in the conversation so far. */
  private timesSent(text: string): number {
    const latest = this.machine.model.requests.findLast(({ tools }) => tools.length > 0)
    const prompts = latest?.messages.filter(({ role }) => role === 'user') ?? []
    const followers = prompts.flatMap((prompt) =>
      withSingleSpaces(prompt.text).split(withSingleSpaces(text)).slice(1),
    )
    // A letter after it is the rest of a completion.
    return followers.filter((after) => !/^\w/.test(after)).length
  }

  private async expectAnswered(promptId: string, text: string): Promise<void> {
    expect(await this.outcomeOf(promptId)).toMatchObject({
      outcome: 'finished',
      text: answerTo(text),
    })
    expect(this.timesSent(text), text.slice(-40)).toBe(1)
  }

  async send(text: string): Promise<void> {
    await this.expectAnswered(await this.queue(text), text)
  }

  /** For a pane that was opened with this prompt. */
  async firstPrompt(text: string): Promise<void> {
    await expect
      .poll(() => this.reprise.pane(this.pane), {
        intervals: [100],
        timeout: TURN_LIMIT_SECONDS * 1000,
      })
      .toMatchObject({ queue: null, status: 'idle', lastTurn: { outcome: 'finished' } })
    expect(this.timesSent(text)).toBe(1)
  }

  async whileItWorks(texts: string[]): Promise<void> {
    const all = ['remember badger', ...texts]
    const held = this.machine.model.hold(all[0])
    const ids = [await this.queue(all[0])]
    await held.requested
    for (const text of texts) ids.push(await this.queue(text))
    await this.untilHeld('busy')
    held.release()
    await this.outcomeOf(ids.at(-1))
    for (const [at, id] of ids.entries()) await this.expectAnswered(id, all[at])
    const conversation = this.machine.model.conversationFor(all.at(-1))
    const places = all.map((text) => withSingleSpaces(conversation).indexOf(withSingleSpaces(text)))
    expect(places).toEqual(places.toSorted((one, other) => one - other))
  }

  async behindDraft(): Promise<void> {
    const [draft, text] = ['zqx', 'remember lynx']
    await this.reprise.type(this.pane, draft)
    await this.reprise.untilText(this.pane, draft)
    const id = await this.queue(text)
    await this.untilHeld('draft')
    expect(await this.reprise.read(this.pane)).not.toContain(text)
    // Some editors take keys that come together for one.
    for (const length of [3, 2]) {
      await this.reprise.type(this.pane, BACKSPACE)
      await expect.poll(() => this.reprise.read(this.pane)).not.toContain(draft.slice(0, length))
    }
    await this.reprise.type(this.pane, BACKSPACE)
    await this.expectAnswered(id, text)
    expect(this.timesSent(`z${text}`) + this.timesSent(draft)).toBe(0)
  }

  /** The agent must have been started so that it asks before it runs a command. */
  async behindQuestion(): Promise<void> {
    const { tool, input, approval } = this.driver.shell
    if (!approval) return
    const text = 'remember stoat'
    const call = this.machine.model.callTool('TOOL', tool, input('touch refused.txt'))
    expect(await this.outcomeOf(await this.queue('TOOL.'))).toMatchObject({ outcome: 'waiting' })
    const id = await this.queue(text)
    await this.untilHeld('question')
    call.stop()
    await refuseTool(this.reprise, this.pane, approval)
    if (!approval.goesOnIfRefused) {
      await this.untilHeld('paused')
      await this.reprise.call('queue.pause', { pane: this.pane, isPaused: false })
    }
    await this.expectAnswered(id, text)
    expect(existsSync(join(this.machine.project, 'refused.txt'))).toBe(false)
  }

  async toSleepingPane(): Promise<void> {
    await this.reprise.call('pane.sleep', { pane: this.pane })
    await this.reprise.untilStatus(this.pane, 'asleep')
    await this.send('remember dormouse')
    expect(this.timesSent('remember walrus')).toBe(1)
  }

  async throughReboot(reboot: () => Promise<unknown>): Promise<void> {
    const { reprise, pane } = this
    const text = 'remember phoenix'
    // With its time far off, it is surely still in the queue at the reboot.
    const promptId = randomId('q')
    await reprise.call('pane.prompt', { pane, promptId, text, notBefore: Date.now() + 3_600_000 })
    await reprise.call('pane.turns', { pane })
    await reboot()
    await reprise.call('queue.edit', { pane, promptId, notBefore: null })
    await this.expectAnswered(promptId, text)
    expect(this.timesSent('remember walrus')).toBe(1)
  }

  async afterFailure(): Promise<void> {
    const { model } = this.machine
    const text = 'remember ibis'
    for (let tries = this.driver.triesAfterRefusal ?? 1; tries > 0; tries--) model.fail('FAIL')
    const held = model.hold('FAIL')
    const [failing, next] = [await this.queue('FAIL.'), await this.queue(text)]
    held.release()
    expect(await this.outcomeOf(failing)).toMatchObject({ outcome: 'failed', text: null })
    await this.untilHeld('paused')
    expect(model.requestFor(text)).toBeUndefined()
    await this.reprise.call('queue.pause', { pane: this.pane, isPaused: false })
    await this.expectAnswered(next, text)
  }
}
