// Reprise on a Wine machine. Paths that go to the host are Windows' own; `wine.path` gives the test's.
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { test as base, expect } from '@playwright/test'
import { streamChannel } from '../../../src/main/base/transport/stream-channel'
import type { ProcessInfo } from '../../../src/main/platform/contract/processes'
import { statePaths } from '../../../src/main/platform/paths'
import { HostClient } from '../../../src/shared/protocol/client'
import { driver as claude } from '../../drivers/claude'
import type { Machine } from '../../support/machine'
import { startMockModel } from '../../support/mock-model'
import { Reprise } from '../../support/reprise'
import type { CliResult, RunOptions } from '../../support/run-program'
import { BUNDLE, HOME, NODE, Wine } from './wine'

export const PROJECT = `${HOME}\\project`
export const STATE = `${HOME}\\Reprise's state`

export class WindowsReprise extends Reprise {
  override command = [NODE, `${BUNDLE}\\reprise.cjs`]
  private bridged: Promise<HostClient> | null = null

  constructor(
    machine: Machine,
    readonly wine: Wine,
  ) {
    super(machine)
    this.env.REPRISE_HOME = STATE
    // The inherited `paths` are then the test's view of the state folder.
    Object.assign(this.paths, statePaths({ REPRISE_HOME: wine.path(STATE) }))
  }

  /** Runs any Windows program as this user, in the project folder unless told otherwise. */
  run(argv: string[], { cwd = PROJECT, env, input }: RunOptions = {}): Promise<CliResult> {
    return this.wine.run(argv, { cwd, env: { ...this.env, ...env }, input })
  }

  override cliWith(options: RunOptions, ...args: string[]): Promise<CliResult> {
    return this.run([...this.command, ...args], options)
  }

  override async powerOff(): Promise<void> {
    await this.wine.powerOff()
    this.bridged = null
  }

  override async reboot(): Promise<number> {
    await this.powerOff()
    await this.wine.powerOn()
    return this.start()
  }

  override client(): Promise<HostClient> {
    if (this.bridged) return this.bridged
    const bridged = this.bridge()
    const forget = (): void => {
      if (this.bridged === bridged) this.bridged = null
    }
    void bridged.then((client) => client.closed).then(forget, forget)
    this.bridged = bridged
    return bridged
  }

  private async bridge(): Promise<HostClient> {
    const server = createServer({ noDelay: true })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const { port } = server.address() as AddressInfo
    const program = this.wine.bundle('e2e/windows/support/inside/bridge.ts')
    const failed = this.run([NODE, program, String(port)]).then(({ stderr }) => {
      throw new Error(`The host was not reached: ${stderr}`)
    })
    const [socket] = await Promise.race([once(server, 'connection'), failed]).finally(() =>
      server.close(),
    )
    return new HostClient(streamChannel(socket))
  }

  /** Every process on the machine, as a program outside the host sees them. */
  async processes(): Promise<ProcessInfo[]> {
    const program = this.wine.bundle('e2e/windows/support/inside/processes.ts')
    const { status, stdout, stderr } = await this.run([NODE, program])
    expect(status, stderr).toBe(0)
    return JSON.parse(stdout)
  }
}

export const test = base.extend<{ wine: Wine; machine: Machine; reprise: WindowsReprise }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  wine: async ({}, use) => {
    const wine = new Wine()
    await wine.powerOn()
    await use(wine)
    await wine.dispose()
  },
  /** `home` and `root` are the test's paths, and `project` and `folder()` are Windows'. */
  machine: async ({ wine }, use) => {
    const model = await startMockModel()
    const home = wine.path(HOME)
    const env = claude.setUp({ home, modelUrl: model.url })
    const folder = (name: string): string => {
      const made = `${HOME}\\${name}`
      mkdirSync(wine.path(made), { recursive: true })
      claude.trust?.(home, made.replaceAll('\\', '/'))
      return made
    }
    const project = folder('project')
    const machine = { root: wine.folder, home, project, env, model, disk: null, folder }
    // It lacks the makers of further stores.
    await use(machine as Machine)
    await model.stop()
  },
  reprise: async ({ machine, wine }, use, testInfo) => {
    const reprise = new WindowsReprise(machine, wine)
    await use(reprise)
    if (testInfo.status !== testInfo.expectedStatus)
      writeFileSync(testInfo.outputPath('panes.txt'), await reprise.describe())
    await reprise.powerOff()
  },
})

export { expect }
