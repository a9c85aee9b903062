// One run of the prompt trial: racing senders, a user at the keyboard, and kills, on a seeded schedule.
// The stand-ins' transcripts are the witness, so the host is never asked to vouch for itself.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import fc from 'fast-check'
import { sendSignal } from '../../../src/main/platform/posix/signals'
import type { HostClient } from '../../../src/shared/protocol/client'
import { type Pane, randomId } from '../../../src/shared/protocol/pane'
import { isAlive, processesOf, processTable } from '../processes'
import { checkout, expect, node22, type Reprise } from '../reprise'

const SENDERS = 4
const PROMPTS_PER_SENDER = 10

const KILLS = ['typed agent', 'typed agent', 'any agent', 'host', 'machine'] as const

export class PromptTrial {
  readonly counts = {
    prompts: 0,
    'typed agent': 0,
    'any agent': 0,
    host: 0,
    machine: 0,
    drafts: 0,
    /** What the trial's user was asked to do. */
    resumedQueues: 0,
    resentTurns: 0,
    doubts: 0,
  }
  private readonly numbers: number[]
  private drawn = 0
  private readonly faultsFile: string
  private readonly store: string
  private hostPid = 0
  /** Replaced while the host is down. */
  private client!: Promise<HostClient>

  constructor(
    private readonly reprise: Reprise,
    seed: number,
  ) {
    const { home } = reprise.machine
    this.numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 20_000 })
    this.faultsFile = join(home, 'faults')
    this.store = join(home, '.claude/projects/trial')
    mkdirSync(this.store, { recursive: true })
    writeFileSync(this.faultsFile, '')
    const bin = `${join(checkout, 'e2e/support/prompt-trial/bin')}:${dirname(node22)}`
    reprise.env.PATH = `${bin}:${reprise.env.PATH}`
    appendFileSync(join(home, '.profile'), `export PATH='${bin}':$PATH\n`)
  }

  /** Stops at the first round with a fault. */
  async run(prompts: number): Promise<string[]> {
    this.client = this.startHost()
    await this.client
    while (this.counts.prompts < prompts) {
      const faults = await this.round()
      if (faults.length > 0) return faults
    }
    return []
  }

  private below(limit: number): number {
    return this.numbers[this.drawn++ % this.numbers.length] % limit
  }

  private async startHost(): Promise<HostClient> {
    this.hostPid = await this.reprise.start()
    const client = await this.reprise.client()
    // Dying while restoring, twice in a row, makes the host ask.
    await client.call('restore.run', {})
    return client
  }

  private async openAgent(isTyped: boolean): Promise<string> {
    const pane = await this.reprise.open(isTyped ? undefined : ['claude'])
    if (isTyped) await this.reprise.enter(pane, 'claude')
    await this.reprise.until(pane, { agent: 'claude', status: 'idle' })
    const promptId = randomId('q')
    await this.reprise.call('pane.prompt', { pane, promptId, text: 'hello' })
    await this.reprise.call('pane.awaitPrompt', { pane, promptId })
    return pane
  }

  /** A resumed agent has no shell behind it, so each round has new panes, and types two agents anew. */
  private async round(): Promise<string[]> {
    const panes = await Promise.all([true, true, false].map((typed) => this.openAgent(typed)))
    const plans = Array.from({ length: SENDERS }, () =>
      Array.from({ length: PROMPTS_PER_SENDER }, () => this.nextPrompt(panes)),
    )
    const kills = KILLS.map((kind) => ({ kind, afterMs: this.below(700), at: this.below(3) }))
    const draft = { pane: panes[this.below(3)], afterMs: this.below(1500) }

    let isOver = false
    const user = (async () => {
      while (!isOver) await this.actAsUser(panes)
    })()
    try {
      await Promise.all([
        ...plans.map((plan) => this.send(plan)),
        this.kill(kills, panes),
        delay(draft.afterMs).then(() => this.type(draft.pane, '~~~~~')),
      ])
      this.counts.drafts++
      const unsettled = async () => (await this.panesNow(panes)).filter((pane) => !isSettled(pane))
      await expect.poll(unsettled, { intervals: [100], timeout: 120_000 }).toEqual([])
    } finally {
      isOver = true
      await user
    }

    const faults = readFileSync(this.faultsFile, 'utf8').split('\n').filter(Boolean)
    for (const pane of await this.panesNow(panes)) {
      const sent = plans.flat().filter((prompt) => prompt.pane === pane.id)
      const found = compare(sent, this.promptsIn(pane))
      if (found.length > 0) await this.printEvidence(pane)
      faults.push(...found)
      await this.reprise.call('pane.close', { pane: pane.id })
    }
    return faults
  }

  /** Timing decides a run as much as its seed does, so a fault may not come again. */
  private async printEvidence({ id: pane, sessionId }: Pane): Promise<void> {
    const turns = await this.reprise.call('pane.turns', { pane })
    const transcript = readFileSync(join(this.store, `${sessionId}.jsonl`), 'utf8')
    const lines = [...turns.map((turn) => JSON.stringify(turn)), transcript]
    console.log(lines.join('\n').replace(/(é… )+/g, '… '))
  }

  private nextPrompt(panes: string[]) {
    const name = `job number${++this.counts.prompts}`
    const text = [name, `${name}\njob and its second line`, `${name} ${'é… '.repeat(700)}end`]
    return { pane: panes[this.below(3)], text: text[this.below(3)], afterMs: this.below(300) }
  }

  /** A sender that has had no answer asks again, with the same id. */
  private async send(plan: { pane: string; text: string; afterMs: number }[]): Promise<void> {
    for (const { pane, text, afterMs } of plan) {
      await delay(afterMs)
      const request = { pane, text, promptId: randomId('q') }
      const ask = async () => (await this.client).call('pane.prompt', request).catch(String)
      await expect.poll(ask, { intervals: [50] }).toMatchObject({ id: request.promptId })
    }
  }

  private async kill(
    kills: { kind: (typeof KILLS)[number]; afterMs: number; at: number }[],
    panes: string[],
  ): Promise<void> {
    for (const [index, { kind, afterMs, at }] of kills.entries()) {
      await delay(afterMs)
      if (kind === 'host' || kind === 'machine') {
        await this.untilUnderWay(panes, afterMs)
        const client = await this.client
        this.client = this.killHost(kind, client).then(() => this.startHost())
        await this.client
      } else if (!(await this.killAgent(panes[kind === 'typed agent' ? index : at]))) continue
      this.counts[kind]++
    }
  }

  /** So that most kills land while a prompt is on its way, however slow the machine is. */
  private async untilUnderWay(panes: string[], choice: number): Promise<void> {
    const isUnderWay = async () => {
      const prompts = (await this.panesNow(panes)).flatMap(({ queue }) => queue?.prompts ?? [])
      return prompts.length === 0 || prompts.some(({ state }) => state === 'sending')
    }
    await expect.poll(isUnderWay, { intervals: [10] }).toBe(true)
    await delay(choice % 150)
  }

  private async killHost(kind: 'host' | 'machine', client: HostClient): Promise<void> {
    if (kind === 'machine') return this.reprise.powerOff()
    sendSignal(this.hostPid, 'SIGKILL')
    await client.closed
    await expect.poll(() => isAlive(this.hostPid)).toBe(false)
  }

  private async killAgent(pane: string): Promise<boolean> {
    for (const { pid, argv } of await processesOf(this.reprise.machine.home)) {
      if (!argv.includes('--plugin-dir') || !argv[0].endsWith('node')) continue
      if ((await processTable.variable(pid, 'REPRISE_PANE')) !== pane) continue
      sendSignal(pid, 'SIGKILL')
      return true
    }
    return false
  }

  private async type(pane: string, keys: string): Promise<void> {
    const client = await this.client
    const ignore = () => {}
    const viewer = client.attach(pane, ignore, ignore)
    viewer.input(Buffer.from(keys))
    viewer.detach()
  }

  private async panesNow(ids: string[]): Promise<Pane[]> {
    const { panes } = await (await this.client).call('state.get', {})
    return ids.map((id) => panes[id])
  }

  private promptsIn({ sessionId }: Pane): string[] {
    const lines = readFileSync(join(this.store, `${sessionId}.jsonl`), 'utf8').split('\n')
    const entries = lines.filter(Boolean).map((line) => JSON.parse(line))
    return entries.filter(({ type }) => type === 'user').map(({ message }) => message.content)
  }

  /** Does what the panes ask for, and nothing else. A host that has just been killed refuses. */
  private async actAsUser(ids: string[]): Promise<void> {
    await delay(50)
    const client = await this.client
    for (const pane of await this.panesNow(ids).catch(() => []))
      await this.attendTo(client, pane).catch(() => {})
  }

  private async attendTo(client: HostClient, view: Pane): Promise<void> {
    const { id: pane, queue, restore } = view
    const reason = queue?.hold?.reason
    if (restore.actions.includes('resume')) await client.call('pane.retry', { pane })
    else if (reason === 'draft') {
      await this.type(pane, '\x15')
      // The queue waits for a pause in the keys.
      await delay(1300)
    } else if (reason === 'in-doubt') {
      const queued = await client.call('pane.queue', { pane })
      const { id: promptId, text } = queued.find(({ state }) => state === 'in-doubt') ?? queued[0]
      const isThere = this.promptsIn(view).includes(text)
      await client.call(isThere ? 'queue.drop' : 'queue.sendAgain', { pane, promptId })
      this.counts.doubts++
    } else if (reason === 'paused') {
      await client.call('queue.pause', { pane, isPaused: false })
      this.counts.resumedQueues++
    } else if (restore.actions.includes('resend') && !queue?.prompts.some((one) => one.purpose)) {
      await client.call('pane.resend', { pane })
      this.counts.resentTurns++
    }
  }
}

function isSettled({ status, queue, restore }: Pane): boolean {
  return status === 'idle' && !queue && !restore.missing?.length
}

function compare(sent: { text: string }[], taken: string[]): string[] {
  const texts = sent.map(({ text }) => text)
  const quote = (text: string) => JSON.stringify(text.slice(0, 60))
  const times = (text: string) => taken.filter((one) => one === text).length
  return [
    ...texts.filter((text) => times(text) === 0).map((text) => `lost: ${quote(text)}`),
    ...texts.filter((text) => times(text) > 1).map((text) => `doubled: ${quote(text)}`),
    ...taken.slice(1).flatMap((text) => (texts.includes(text) ? [] : `merged: ${quote(text)}`)),
  ]
}
