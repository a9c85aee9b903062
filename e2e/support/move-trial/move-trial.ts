// One pane is moved to and fro, and each move is interrupted at a seeded moment in a seeded way.
// The stand-in is the witness: it answers from its own transcript and folder.
import { appendFileSync, cpSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import fc from 'fast-check'
import { sendSignal } from '../../../src/main/platform/posix/signals'
import { type Pane, randomId } from '../../../src/shared/protocol/pane'
import type { Machine } from '../machine'
import { addHost } from '../moves'
import { isAlive } from '../processes'
import type { RemoteDriver } from '../remote-driver'
import { checkout, expect, node22, type Reprise } from '../reprise'
import type { RemoteMachine } from '../ssh/remote-machine'

const FAULTS = [
  'link cut',
  'host killed here',
  'host killed there',
  'power off here',
  'power off there',
  'disk full there',
  'cancelled',
] as const
type Fault = (typeof FAULTS)[number]

/** Each way. It widens the gaps between the steps, in which a fault matters most. */
const LINK_DELAY_MS = 15
const SETTLING_MS = 4 * LINK_DELAY_MS
const IN_A_YEAR = Date.now() + 365 * 86_400_000
const QUICKLY = { intervals: [50] }

function useStandIn({ home }: Machine): void {
  cpSync(join(checkout, 'e2e/support/move-trial/claude'), join(home, 'bin/claude'))
  appendFileSync(join(home, '.profile'), `export PATH='${home}/bin:${dirname(node22)}':$PATH\n`)
}

export class MoveTrial {
  /** How often each fault, step and outcome came up. */
  readonly tally: Record<string, number> = {}
  private readonly numbers: number[]
  private box!: RemoteDriver
  private pane = ''
  private hostPid = 0
  private steps = 0
  /** How long a move to each host takes when nothing goes wrong. */
  private readonly moveMs: Record<string, number> = {}

  constructor(
    private readonly reprise: Reprise,
    private readonly remote: RemoteMachine,
    seed: number,
  ) {
    this.numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 20_000 })
  }

  async run(interruptions: number): Promise<void> {
    const { reprise, remote } = this
    for (const machine of [reprise.machine, remote.machine]) useStandIn(machine)
    reprise.env.PATH = `${reprise.machine.home}/bin:${dirname(node22)}:${reprise.env.PATH}`
    this.hostPid = await reprise.start()
    this.box = await addHost(reprise, remote, [])
    await remote.link.delay(LINK_DELAY_MS)
    this.pane = await reprise.open(['claude'])
    await this.takeTurn()
    await reprise.call('pane.prompt', {
      pane: this.pane,
      promptId: 'later',
      text: 'much later',
      notBefore: IN_A_YEAR,
    })
    for (const to of ['box', 'local', 'box', 'local']) {
      const start = performance.now()
      await reprise.call('pane.moveTo', { pane: this.pane, to })
      this.moveMs[to] = performance.now() - start
    }
    while ((this.tally.interrupted ?? 0) < interruptions) await this.round()
  }

  private count(...names: string[]): void {
    for (const name of names) this.tally[name] = (this.tally[name] ?? 0) + 1
  }

  private fraction(): number {
    return (this.numbers.pop() ?? 0) / 1_000_000
  }

  private async round(): Promise<void> {
    const { reprise, pane } = this
    const to = (await reprise.pane(pane)).host === 'local' ? 'box' : 'local'
    const fault = FAULTS[Math.floor(this.fraction() * FAULTS.length)]
    // Half of the faults follow the release, in the short time until the move is settled.
    const isLate = this.fraction() < 0.5
    let isOver = false
    const start = performance.now()
    const moving = reprise
      .call('pane.moveTo', { pane, to })
      .then(
        () => true,
        () => false,
      )
      .finally(() => (isOver = true))
    const isReleased = async () =>
      [undefined, to].includes((await reprise.state()).panes[pane]?.host)
    while (isLate && !isOver && !(await isReleased())) await delay(2)
    await Promise.race([delay(this.fraction() * (isLate ? SETTLING_MS : this.moveMs[to])), moving])
    if (isOver) {
      expect(await moving, 'a move with no fault').toBe(true)
      this.moveMs[to] = performance.now() - start
      return this.count('over before its fault')
    }
    const step = isLate
      ? 'Released'
      : ((await reprise.state()).moves?.[0]?.label.split(' ')[0] ?? 'Settling')
    const described = `fault ${(this.tally.interrupted ?? 0) + 1}, ${fault}, at ${step}, on the way to ${to}`
    await this.cause(fault)
    const isMoved = await moving
    if (fault === 'link cut') expect((await this.owners()).length, described).toBeLessThan(2)
    await this.mend(fault)
    await expect.poll(() => this.owners(), { ...QUICKLY, message: described }).toHaveLength(1)
    await expect
      .poll(async () => (await reprise.state()).moves ?? [], { ...QUICKLY, message: described })
      .toEqual([])
    const [owner, ...others] = await this.owners()
    expect(others, described).toEqual([])
    if (isMoved) expect(owner, described).toBe(to)
    await reprise.until(pane, { host: owner, offline: false })
    await this.takeTurn(described)
    expect(
      (await reprise.pane(pane)).queue?.prompts.map(({ id }) => id),
      described,
    ).toEqual(['later'])
    this.count('interrupted', fault, `at ${step}`, owner === to ? 'moved' : 'stayed')
  }

  private async cause(fault: Fault): Promise<unknown> {
    const { reprise, remote, pane } = this
    if (fault === 'link cut') return remote.link.cut()
    if (fault === 'power off here') return reprise.powerOff()
    if (fault === 'power off there') return remote.powerOff()
    if (fault === 'disk full there')
      return remote.run(
        'fallocate -l $(df -B1 --output=avail .local | tail -1) .local/filler; cat /dev/zero >>.local/filler',
      )
    if (fault === 'cancelled') return reprise.call('pane.cancelMove', { pane }).catch(() => {})
    const pid =
      fault === 'host killed here' ? this.hostPid : Number((await this.box.info()).info?.pid)
    sendSignal(pid, 'SIGKILL')
    return expect.poll(() => isAlive(pid), QUICKLY).toBe(false)
  }

  private async mend(fault: Fault): Promise<void> {
    const { reprise, remote } = this
    if (fault === 'link cut') await remote.link.restore()
    if (fault === 'power off there') await remote.powerOn()
    if (fault === 'disk full there') await remote.run('rm .local/filler')
    if (fault.endsWith(' here')) this.hostPid = await reprise.start()
    else if (fault !== 'cancelled' && fault !== 'disk full there')
      await reprise.call('remote.reconnect', { host: 'box' })
    await this.box.until({ state: 'connected' })
  }

  /** The machines that would resume the pane, each by its own word. */
  private async owners(): Promise<string[]> {
    const here = await this.reprise.call('pane.list', {})
    const there: Pane[] = await this.box.there('pane list')
    return [
      ...here.filter(({ host }) => host === 'local').map(() => 'local'),
      ...there.map(() => 'box'),
    ]
  }

  private async takeTurn(described = 'the first turn'): Promise<void> {
    const { reprise, pane } = this
    const request = { pane, promptId: randomId('q') }
    await reprise.call('pane.prompt', { ...request, text: `step ${++this.steps}` })
    const ended = await reprise.call('pane.awaitPrompt', { ...request, timeoutSeconds: 60 })
    expect(ended, `${described}: ${JSON.stringify(ended)}`).toMatchObject({ outcome: 'finished' })
    const all = Array.from({ length: this.steps }, (_, index) => String(index + 1))
    expect(JSON.parse(ended.text ?? ''), described).toEqual({ turns: all, files: all })
    await reprise.call('pane.turns', { pane })
  }
}
