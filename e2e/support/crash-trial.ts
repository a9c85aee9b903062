// One run of the crash trial: a real host and forwarder, stand-in agents, and a seeded schedule.
// The stand-ins' ledger is the witness, so the host is never asked to vouch for itself.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import fc from 'fast-check'
import { allTabs, panesOfTabs } from '../../src/main/server/layout/layout'
import { HostError } from '../../src/shared/protocol/messages'
import { randomId } from '../../src/shared/protocol/pane'
import type { HostState } from '../../src/shared/protocol/state'
import { expect, node22, type Reprise } from './reprise'
import { type LedgerEntry, type StandIn, useStandIn } from './stand-in'

const MOMENTS = ['hooks', 'start-up', 'splits', 'restore', 'hooks', 'stop'] as const
type Moment = (typeof MOMENTS)[number]

const KILL_WITHIN_MS = { hooks: 50, splits: 400, restore: 400, stop: 120 }
const MOST_PANES = 5

/** The ids that a pane may have: its last acknowledged one, and any announced since. */
function allowedIds(ledger: LedgerEntry[], pane: string): string[] {
  const own = ledger.filter((entry) => entry.pane === pane)
  const last = own.findLastIndex(({ what }) => what === 'acknowledged')
  const since = own
    .slice(Math.max(last, 0))
    .filter(({ what }) => what === 'announced' || what === 'acknowledged')
  return [...(last < 0 ? ['fresh'] : []), ...since.map(({ detail }) => detail)]
}

export class CrashTrial {
  readonly counts = {
    kills: 0,
    hostAlone: 0,
    'start-up': 0,
    restore: 0,
    hooks: 0,
    splits: 0,
    stop: 0,
    idsAcknowledged: 0,
    resumes: 0,
    panesOpened: 0,
  }
  private readonly standIn: StandIn
  private readonly numbers: number[]
  private readonly faults: string[] = []
  /** Panes whose creation was answered, and whose closing was not asked for. */
  private readonly open = new Set<string>()
  private readonly closed = new Set<string>()
  private drawn = 0
  private ledgerChecked = 0
  /** How long the last start took to answer, so that kills land inside it on any machine. */
  private startUpMs = 300

  constructor(
    private readonly reprise: Reprise,
    private readonly bundle: string,
    seed: number,
  ) {
    this.standIn = useStandIn(reprise)
    this.standIn.set('eager')
    this.numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 100_000 })
  }

  /** Stops at the first round with a fault. */
  async run(kills: number): Promise<string[]> {
    for (let round = 0; this.counts.kills < kills && this.faults.length === 0; round++) {
      await this.round(MOMENTS[round % MOMENTS.length])
      this.checkLedger()
    }
    if (this.faults.length === 0) await this.finish()
    this.counts.idsAcknowledged = this.standIn.ledger('acknowledged').length
    return this.faults
  }

  private below(limit: number): number {
    return this.numbers[this.drawn++ % this.numbers.length] % limit
  }

  private spawnHost(): ChildProcess {
    const args = [join(this.bundle, 'reprise.cjs'), 'host', 'run']
    return spawn(node22, args, {
      env: this.reprise.env,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
  }

  private async startAndCheck(host: ChildProcess, ledger: LedgerEntry[]): Promise<void> {
    const began = performance.now()
    expect((await once(host, 'message'))[0]).toEqual({})
    this.startUpMs = performance.now() - began
    this.checkState(await this.reprise.state(), ledger)
    // Dying while restoring, twice in a row, makes the host ask.
    await this.reprise.call('restore.run', {})
  }

  private async round(moment: Moment): Promise<void> {
    const ledger = this.standIn.ledger()
    // Agents that ignore the hang-up outlive a crash of the host alone.
    if (this.below(12) === 0) this.standIn.set('stubborn')
    else this.standIn.clear('stubborn')
    const host = this.spawnHost()
    const exited = once(host, 'exit')
    let activity: Promise<unknown> = Promise.resolve()
    if (moment === 'start-up') {
      await delay(this.startUpMs * (0.5 + this.below(60) / 100))
    } else {
      await this.startAndCheck(host, ledger)
      if (moment !== 'restore') await this.settle()
      const acknowledged = () => this.standIn.ledger('acknowledged').length
      const enough = acknowledged() + 1 + this.below(6)
      if (moment !== 'restore') activity = this.act(moment)
      // By count, so that a slow machine still has hooks in flight when the kill comes.
      if (moment === 'hooks')
        await expect.poll(acknowledged, { intervals: [5] }).toBeGreaterThanOrEqual(enough)
      await delay(this.below(KILL_WITHIN_MS[moment]))
    }

    // A stop may have finished first; that round is no kill.
    const wasKilled = host.exitCode === null && host.kill('SIGKILL')
    const hostAlone = this.below(2) === 0
    if (!hostAlone) await this.reprise.powerOff()
    const [, signal] = await exited
    await activity
    if (!wasKilled || signal !== 'SIGKILL') return
    this.counts.kills++
    this.counts[moment]++
    if (hostAlone) this.counts.hostAlone++
  }

  /** Waits for the restore, and makes sure that there is an agent to act on. */
  private async settle(): Promise<void> {
    const waiting = async () => {
      const panes = Object.values((await this.reprise.state()).panes)
      return panes.filter(
        ({ restore, status }) =>
          ['pending', 'launched'].includes(restore.state) || status === 'working',
      )
    }
    await expect.poll(waiting, { intervals: [25] }).toEqual([])
    const { panes } = await this.reprise.state()
    for (const pane of Object.values(panes)) {
      // Made, or left open, by a request that the kill kept from being answered.
      if (!this.open.has(pane.id)) await this.close(pane.id)
      else if (pane.status !== 'idle' || ['blocked', 'mismatch'].includes(pane.restore.state)) {
        this.faults.push(
          `not restored: ${pane.id} is ${pane.status}, ${JSON.stringify(pane.restore)}`,
        )
      }
    }
    while (this.open.size < 2) await this.split()
  }

  private pick(): string | undefined {
    return [...this.open][this.below(Math.max(this.open.size, 1))]
  }

  private async split(): Promise<void> {
    const [id, beside] = [randomId('p'), this.pick()]
    const split =
      beside && this.below(3) > 0 ? { pane: beside, direction: 'row' as const } : undefined
    await this.reprise.open(['claude'], { id, split })
    this.open.add(id)
    this.counts.panesOpened++
  }

  private async close(pane: string): Promise<void> {
    this.open.delete(pane)
    await this.reprise.call('pane.close', { pane })
    this.closed.add(pane)
  }

  /** Goes on until the host is gone. */
  private async act(moment: Moment): Promise<void> {
    const client = await this.reprise.client()
    let isConnected = true
    void client.closed.then(() => {
      isConnected = false
    })
    try {
      if (moment === 'stop') {
        for (const pane of this.open) await this.reprise.type(pane, '/clear\r')
        await client.call('host.stop', { timeoutSeconds: 1 })
        return
      }
      while (isConnected) {
        const pane = this.pick() as string
        if (moment === 'splits' && this.open.size < MOST_PANES) await this.split()
        else if (moment === 'splits') await this.close(pane)
        else await this.reprise.type(pane, this.below(4) ? '/clear\r' : 'hello\r')
        await delay(this.below(40))
      }
    } catch (error) {
      const isKill = error instanceof HostError ? error.code === 'disconnected' : !isConnected
      if (!isKill) this.faults.push(`refused: ${error}`)
    }
  }

  /** @param before the ledger as it stood when this host started */
  private checkState({ panes, layout, notices }: HostState, before: LedgerEntry[]): void {
    const placed = panesOfTabs(allTabs(layout)).sort().join()
    if (placed !== Object.keys(panes).sort().join()) this.faults.push(`layout differs: ${placed}`)
    for (const { message } of notices) this.faults.push(`notice: ${message}`)
    for (const pane of this.closed)
      if (panes[pane]) this.faults.push(`closed pane is back: ${pane}`)
    const since = this.standIn.ledger().slice(before.length)
    for (const pane of this.open) {
      const announced = since.filter((entry) => entry.pane === pane).map(({ detail }) => detail)
      if (!panes[pane]) this.faults.push(`lost pane: ${pane}`)
      else
        this.checkId(pane, panes[pane].sessionId ?? 'fresh', [
          ...allowedIds(before, pane),
          ...announced.filter((id) => id !== 'fresh'),
        ])
    }
  }

  private checkId(pane: string, id: string, allowed: string[]): void {
    if (allowed.includes(id)) return
    const owner = this.standIn.ledger('announced').find(({ detail }) => detail === id)?.pane ?? pane
    this.faults.push(
      `${owner === pane ? 'lost' : 'swapped'} id: ${pane} has ${id}, not ${allowed.join(' or ')}`,
    )
  }

  /** Each agent must have been started with an allowed id, and never beside another with it. */
  private checkLedger(): void {
    const ledger = this.standIn.ledger()
    for (; this.ledgerChecked < ledger.length; this.ledgerChecked++) {
      const { pane, what, detail } = ledger[this.ledgerChecked]
      if (what === 'duplicate') this.faults.push(`running twice: ${detail} in ${pane}`)
      if (what !== 'started') continue
      if (detail !== 'fresh') this.counts.resumes++
      this.checkId(pane, detail, allowedIds(ledger.slice(0, this.ledgerChecked), pane))
    }
  }

  private async finish(): Promise<void> {
    this.standIn.clear('stubborn')
    const ledger = this.standIn.ledger()
    await this.startAndCheck(this.spawnHost(), ledger)
    await this.settle()
    this.checkLedger()
  }
}
