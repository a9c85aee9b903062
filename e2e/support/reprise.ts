// Reprise on a scratch machine: its command, a direct connection to its host, and reboots.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { test as base, expect } from '@playwright/test'
import { type StatePaths, statePaths } from '../../src/main/platform/paths'
import { connectToHost } from '../../src/main/platform/socket'
import { HostClient } from '../../src/shared/protocol/client'
import type { Method, Params, Result } from '../../src/shared/protocol/methods'
import {
  type Pane,
  type PaneStatus,
  type RestoreState,
  randomId,
} from '../../src/shared/protocol/pane'
import type { HostState } from '../../src/shared/protocol/state'
import { CORE_AGENTS, DRIVERS } from './agent-driver'
import { createMachine, type Machine, READY_TEXT } from './machine'
import { isPrivileged, MISSING_PRIVILEGES } from './privileges'
import { killEverything } from './processes'
import { type CliResult, type RunOptions, runProgram } from './run-program'

export const checkout = fileURLToPath(new URL('../..', import.meta.url))
export const { node22 } = JSON.parse(readFileSync(join(checkout, 'out/test-tools.json'), 'utf8'))

const UNCONFIRMED = /^Resuming…$|has not yet shown which conversation/
const POLL = { intervals: [100] }

export class Reprise {
  readonly env: Record<string, string>
  readonly paths: StatePaths
  /** The words that run the `reprise` command. */
  command: string[] = [node22, join(checkout, 'bin/reprise.mjs')]
  private connection: HostClient | null = null
  private recalls = 0

  constructor(readonly machine: Machine) {
    // Too long for a socket's path, and with spaces.
    const home = join(machine.root, `Reprise's state ${'folder '.repeat(10)}here`)
    this.env = { ...machine.env, REPRISE_HOME: home }
    this.paths = statePaths(this.env)
  }

  cli(...args: string[]): Promise<CliResult> {
    return this.cliWith({}, ...args)
  }

  cliWith(
    { cwd = this.machine.project, env = {}, input = '' }: RunOptions,
    ...args: string[]
  ): Promise<CliResult> {
    return runProgram([...this.command, ...args], { cwd, env: { ...this.env, ...env }, input })
  }

  /** Runs a verb with `--json`, which must succeed. */
  async json(...args: string[]) {
    const { status, stdout, stderr } = await this.cli('--json', ...args)
    expect(status, `reprise ${args.join(' ')}: ${stderr}`).toBe(0)
    return JSON.parse(stdout)
  }

  writeSettings(settings: object): void {
    mkdirSync(this.paths.home, { recursive: true })
    writeFileSync(this.paths.settingsFile, JSON.stringify(settings))
  }

  /** Starts a headless host. @returns its pid */
  async start(): Promise<number> {
    return (await this.json('host', 'start')).pid
  }

  /** SIGKILL for the host or app and all its descendants; the runtime folder goes too. */
  async powerOff(): Promise<void> {
    await killEverything(this.machine.home)
    rmSync(this.paths.runtime, { recursive: true, force: true })
    await this.connection?.closed
  }

  /**
   * As `powerOff`, and the disk loses every write that was not synced. Set-up that must outlast the
   * cut needs `machine.disk.flush()`. @returns the time of the cut
   */
  async cutPower(): Promise<number> {
    if (!this.machine.disk) throw new Error('This test needs `test.use({ canLosePower: true })`.')
    const cutAt = await this.machine.disk.cut()
    await this.powerOff()
    return cutAt
  }

  async reboot(): Promise<number> {
    await this.powerOff()
    return this.start()
  }

  async client(): Promise<HostClient> {
    if (this.connection) return this.connection
    const channel = await connectToHost(this.paths)
    if (!channel) throw new Error('No host is running.')
    const client = new HostClient(channel)
    this.connection = client
    void client.closed.then(() => {
      if (this.connection === client) this.connection = null
    })
    return client
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return (await this.client()).call(method, params)
  }

  state(): Promise<HostState> {
    return this.call('state.get', {})
  }

  pane(id: string): Promise<Pane> {
    return this.call('pane.get', { pane: id })
  }

  read(id: string): Promise<string> {
    return this.call('pane.read', { pane: id })
  }

  /** A shell, or `argv`, in the project folder unless told otherwise. @returns the pane's id */
  async open(argv?: string[], options: Partial<Params<'pane.create'>> = {}): Promise<string> {
    const request = { id: randomId('p'), cwd: this.machine.project, argv, ...options }
    return (await this.call('pane.create', request)).id
  }

  /** Types a line and submits it. */
  async enter(id: string, text: string): Promise<void> {
    await this.call('pane.send', { pane: id, text, enter: true })
  }

  async type(id: string, text: string): Promise<void> {
    await this.call('pane.send', { pane: id, text })
  }

  async untilText(id: string, text: string | RegExp): Promise<void> {
    await expect.poll(() => this.read(id).catch(String), POLL).toMatch(text)
  }

  /** Waits until the pane has these fields, and returns it. */
  async until(id: string, fields: Record<string, unknown>): Promise<Pane> {
    let pane = await this.pane(id)
    const latest = async () => {
      pane = await this.pane(id)
      return pane
    }
    await expect.poll(latest, POLL).toMatchObject(fields)
    return pane
  }

  untilStatus(id: string, status: PaneStatus): Promise<Pane> {
    return this.until(id, { status, offline: false })
  }

  untilRestore(id: string, state: RestoreState, reason: string | null = null): Promise<Pane> {
    return this.until(id, { restore: { state, reason } })
  }

  /** Waits until the pane's agent can take a prompt. */
  async untilReady(id: string): Promise<Pane> {
    const pane = await this.untilStatus(id, 'idle')
    // Until an agent has drawn its own screen, the text below is found on the one from before.
    if (!(CORE_AGENTS as readonly string[]).includes(pane.agent as string)) {
      const message = async () => (await this.pane(id)).restore.message
      await expect.poll(message, POLL).not.toEqual(expect.stringMatching(UNCONFIRMED))
    }
    const ready = READY_TEXT[pane.agent as string]
    await expect.poll(() => this.call('pane.read', { pane: id, lines: 40 }), POLL).toContain(ready)
    return pane
  }

  /** Submits a prompt or a command once the agent can take it. */
  async prompt(id: string, text: string): Promise<void> {
    const { agent } = await this.untilReady(id)
    const { busyText } = DRIVERS[agent as string]
    if (busyText) {
      await expect
        .poll(() => this.call('pane.read', { pane: id, lines: 2 }))
        .not.toContain(busyText)
    }
    await this.enter(id, text)
  }

  /** Gives the agent a word, and waits for the end of the turn. @returns the session's id */
  async remember(id: string, word: string): Promise<string> {
    await this.prompt(id, `remember ${word}`)
    await this.untilText(id, `noted ${word}`)
    const { sessionId } = await this.untilStatus(id, 'idle')
    // The agent's own write may trail its last hook.
    await expect
      .poll(async () => (await this.readiness(id))?.argv?.join(' '), POLL)
      .toContain(sessionId)
    await expect
      .poll(async () => (await this.readiness(id))?.reason, POLL)
      .not.toBe('session-missing')
    return sessionId as string
  }

  /** Prompts the agent. @returns the whole conversation that then reached the model */
  async recall(id: string, model = this.machine.model): Promise<string> {
    const turn = `turn${++this.recalls}x`
    await this.prompt(id, `recall ${turn}`)
    await this.untilText(id, `recalled ${turn}`)
    await this.untilStatus(id, 'idle')
    // Waits for the agent's last write, which a reboot would rightly report as lost. A host of the
    // last release has no such call.
    await this.call('pane.turns', { pane: id }).catch(() => {})
    return model.conversationFor(`recall ${turn}`)
  }

  async readiness(id: string) {
    return (await this.call('restore.check', {})).panes.find((pane) => pane.id === id)
  }

  /** For a failed test: every screen, and the host's log. */
  async describe(): Promise<string> {
    const panes = await this.state().then(
      ({ panes }) => Object.values(panes),
      () => [],
    )
    const screens = panes.map(
      async (pane) =>
        `${JSON.stringify(pane)}\n${await this.call('pane.read', { pane: pane.id, lines: 60 }).catch(String)}`,
    )
    const log = readFile(this.paths.logFile, 'utf8').catch(() => '')
    const remotes = this.state().then(({ remotes }) => JSON.stringify(remotes), String)
    return (await Promise.all([...screens, remotes, log])).join('\n\n')
  }
}

interface Fixtures {
  /** An option for `test.use`: the machine is on a disk of its own, for `reprise.cutPower()`. */
  canLosePower: boolean
  privileges: undefined
  machine: Machine
  reprise: Reprise
}

export const test = base.extend<Fixtures>({
  canLosePower: [false, { option: true }],
  privileges: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, testInfo) => {
      testInfo.skip(isPrivileged(testInfo) && Boolean(MISSING_PRIVILEGES), MISSING_PRIVILEGES)
      await use(undefined)
    },
    { auto: true },
  ],
  machine: async ({ canLosePower }, use, testInfo) => {
    if (canLosePower && !isPrivileged(testInfo)) {
      throw new Error('Tag this test @privileged: its machine can lose power.')
    }
    const machine = await createMachine({ canLosePower })
    await use(machine)
    await machine.dispose()
  },
  reprise: async ({ machine }, use, testInfo) => {
    const reprise = new Reprise(machine)
    await use(reprise)
    try {
      if (testInfo.status !== testInfo.expectedStatus) {
        writeFileSync(testInfo.outputPath('panes.txt'), await reprise.describe())
      }
    } finally {
      await reprise.powerOff()
    }
  },
})

export { expect, runProgram }
