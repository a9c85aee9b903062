// One machine of the power trial, on a disk of its own. Each round boots it, judges what came back
// from the last cut, and cuts the power again.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { writeFile } from '../files'
import { createMachine } from '../machine'
import { node22, Reprise } from '../reprise'
import type { Cast } from './cast'
import { countSetAside } from './damage'
import { DURABLE_AFTER_MS, type Verdict } from './oracle'
import { type Command, PaneUser, TOOL_MS } from './pane-user'
import { AFTER_TURN, type Moment, type Round } from './schedule'
import { currentLoad, type Tally } from './tally'
import { until } from './until'
import { Witness } from './witness'

/** How long after its start a cut can come, for each moment that has no span of its own. */
const SPAN_MS = { prompt: 100, model: 800, tool: TOOL_MS + 300, command: 500, mend: 20 }

const COMMANDS: Partial<Record<Moment, (user: PaneUser) => Promise<Command>>> = {
  clear: (user) => user.prepareClear(),
  compaction: (user) => user.prepareCompaction(),
  rewind: (user) => user.prepareRewind(),
}

export interface MachineNeeds {
  cast: Cast
  /** The folder of the host's bundle. */
  bundle: string
  tally: Tally
}

export class TrialMachine {
  private readonly users: PaneUser[]
  /** Off the disk. Tools leave a file here when they start. */
  private readonly markers = mkdtempSync(join(tmpdir(), 'reprise-markers-'))
  private faults: string[] = []
  /** The cuts since the last verdict, for a fault's description. */
  private cuts: string[] = []
  private loadAtCut = 0
  /** How long the last restore took, so that cuts land inside one on any machine. */
  private restoreMs = 1000

  private constructor(
    private readonly needs: MachineNeeds,
    private readonly reprise: Reprise,
    private readonly witness: Witness,
  ) {
    this.users = needs.cast.roles.map((role, at) => new PaneUser(role, at, reprise, witness))
  }

  static async create(needs: MachineNeeds): Promise<TrialMachine> {
    const witness = new Witness()
    const machine = await createMachine({ canLosePower: true, ownAnswer: witness.answer })
    const reprise = new Reprise(machine)
    needs.cast.setUp(reprise)
    await machine.disk.flush()
    return new TrialMachine(needs, reprise, witness)
  }

  /** Boots the machine, and takes a turn in each pane. @returns the faults of this restore */
  async restore(): Promise<string[]> {
    const began = performance.now()
    await this.boot(this.spawnHost())
    if (this.cuts.length === 0) for (const user of this.users) await user.open()
    const { panes } = await this.reprise.state()
    if (
      Object.keys(panes).toSorted().join() !==
      this.users
        .map(({ id }) => id)
        .toSorted()
        .join()
    )
      throw new Error(`lost or gained a pane: ${Object.keys(panes)}`)
    await this.each((user) => user.untilSettled())
    this.restoreMs = performance.now() - began

    this.faults = []
    await this.each((user) => user.prove((verdict) => this.note(user, verdict)))
    this.cuts = []
    return this.faults
  }

  /** Call it with the machine restored. */
  async cutWhileInUse(round: Round): Promise<void> {
    await this.each(async (user) => {
      for (let turn = 0; turn < round.earlierTurns; turn++) await user.takeTurn()
    })
    if (round.rests) await delay(DURABLE_AFTER_MS)
    await this.reach(round)
    await this.cut(round)
  }

  /** Call it with the machine off. */
  async cutWhileRestoring(round: Round): Promise<void> {
    const { moment, position, coin } = round
    const { kept } = this.reprise.paths
    if (moment === 'mending')
      for (const user of this.users) user.damageLastTurn(coin ? 'cut' : 'zeros')
    const setAside = countSetAside(kept)
    const host = this.spawnHost()
    if (moment === 'mending') {
      await until('a mend to begin', () => countSetAside(kept) > setAside, 3)
      await delay(position * SPAN_MS.mend)
    } else {
      await delay((0.2 + position * 0.8) * this.restoreMs)
    }
    // The host and its helpers, at once: a mend is over sooner than all processes can be listed.
    process.kill(-host.pid, 'SIGSTOP')
    await this.cut(round)
  }

  /** The cuts that the machine has yet to be judged on. */
  describeCuts(): string {
    return `after ${this.cuts.join(', then ') || 'no cut'}`
  }

  /** Every screen, the host's log, the state and the agents' stores. */
  async saveEvidence(folder: string): Promise<void> {
    writeFile(join(folder, 'panes.txt'), await this.reprise.describe())
    await this.reprise.powerOff()
    cpSync(this.reprise.machine.root, join(folder, 'disk'), {
      recursive: true,
      filter: (path) => !/\.sock$|\/(node_modules|skills)$/.test(path),
    })
  }

  async dispose(): Promise<void> {
    await this.reprise.powerOff()
    await this.reprise.machine.dispose()
    rmSync(this.markers, { recursive: true })
  }

  private each<T>(act: (user: PaneUser) => Promise<T>): Promise<T[]> {
    return Promise.all(this.users.map(act))
  }

  private note({ role }: PaneUser, verdict: Verdict): void {
    this.needs.tally.restored(role.name, verdict, this.loadAtCut)
    this.faults.push(
      ...verdict.faults.map((fault) => `${fault}; ${role.name}, ${this.describeCuts()}`),
    )
  }

  private spawnHost(): ChildProcess {
    return spawn(node22, [join(this.needs.bundle, 'reprise.cjs'), 'host', 'run'], {
      env: this.reprise.env,
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
  }

  private async boot(host: ChildProcess): Promise<void> {
    const [answer] = await Promise.race([once(host, 'message'), once(host, 'exit')])
    if (JSON.stringify(answer) !== '{}')
      throw new Error(`the host did not start: ${JSON.stringify(answer)}`)
    // Dying while restoring, twice in a row, makes the host ask.
    await this.reprise.call('restore.run', {})
  }

  /** Brings every pane to the round's moment. */
  private async reach({ moment, position, coin, goesOn }: Round): Promise<void> {
    if (moment in AFTER_TURN) return this.endTurns(AFTER_TURN[moment], position)
    if (moment === 'in a turn') {
      const turns = await this.each((user) => user.begin())
      if (coin) await Promise.all(this.users.map((user, at) => user.untilAsked(turns[at])))
      return delay(position * (coin ? SPAN_MS.model : SPAN_MS.prompt))
    }
    if (moment === 'in a tool call') {
      const folder = mkdtempSync(join(this.markers, 'round-'))
      await this.each((user) => user.reachTool(join(folder, user.id)))
      await this.each((user) => user.approveTool(join(folder, user.id)))
      return delay(position * SPAN_MS.tool)
    }

    // A rewind needs a turn to take back. And on a busy machine Hermes can leave the first prompt
    // after a resume in its input, where it would turn a command into a prompt.
    await this.each((user) => user.takeTurn())
    const commands = await this.each(COMMANDS[moment])
    await Promise.all(commands.map(({ give }) => give()))
    if (!goesOn) return delay(position * SPAN_MS.command)
    await Promise.all(commands.map(({ untilDone }) => untilDone()))
    await this.endTurns(
      AFTER_TURN[coin ? 'over 2 s after a turn' : 'under 0.3 s after a turn'],
      position,
    )
  }

  /** Has the model answer every pane at once, and waits for a time between `least` and `most`. */
  private async endTurns([least, most]: readonly number[], position: number): Promise<void> {
    const turns = await this.each(async (user) => {
      const turn = await user.begin()
      await user.untilAsked(turn)
      return turn
    })
    for (const turn of turns) turn.release()
    await until('the answers', () => turns.every(({ isAnswered }) => isAnswered), 1)
    await delay(least + position * (most - least))
  }

  private async cut({ moment, goesOn, position }: Round): Promise<void> {
    const cutAt = await this.reprise.cutPower()
    this.witness.forgetExpected()
    // The mock keeps every request, which over a long run would fill the memory.
    this.reprise.machine.model.requests.length = 0
    for (const { oracle } of this.users) oracle.powerCut(cutAt)
    if (this.cuts.length === 0) this.loadAtCut = currentLoad()
    const turnFollowed = goesOn && moment in COMMANDS
    this.cuts.push(
      `"${moment}"${turnFollowed ? ' and a turn' : ''} at ${position}, load ${currentLoad()}`,
    )
    this.needs.tally.cut(moment)
  }
}
