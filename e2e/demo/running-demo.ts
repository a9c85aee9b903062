// The demo as a user starts it. The test's machine stands for that user's own.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir } from '../../scripts/setup/common.mjs'
import type { Pane } from '../../src/shared/protocol/pane'
import { processesOf } from '../support/processes'
import { checkout, expect, type Reprise } from '../support/reprise'
import { runProgram } from '../support/run-program'
import { test as base } from '../support/window'

const COMMAND = [process.execPath, join(checkout, 'scripts/demo.mjs')]

/** Each of these would lead an agent or Reprise into the user's files, if it were passed on. */
function userEnvironment({ env, machine: { home, root } }: Reprise): Record<string, string> {
  mkdirSync(join(root, 't'), { recursive: true })
  return {
    ...env,
    PATH: process.env.PATH as string,
    TMPDIR: join(root, 't'),
    REPRISE_CACHE: cacheDir,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CODEX_HOME: join(home, '.codex'),
    HERMES_HOME: join(home, '.hermes'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
  }
}

export function demoCommand(user: Reprise, ...words: string[]) {
  return runProgram([...COMMAND, ...words], { env: userEnvironment(user) })
}

export class RunningDemo {
  readonly process: ChildProcessWithoutNullStreams
  /** The exit status, once the demo's sweeper has gone too. */
  readonly ended: Promise<number | null>
  output = ''
  private readonly env: Record<string, string>
  private outputSeen = 0

  constructor(user: Reprise, words: string[], env: NodeJS.ProcessEnv) {
    this.env = userEnvironment(user)
    this.process = spawn(COMMAND[0], [COMMAND[1], ...words], { env: { ...this.env, ...env } })
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
      })
    }
    this.ended = once(this.process, 'close').then(([status]) => status)
  }

  get root(): string {
    return /Everything runs in (\S+),/.exec(this.output)?.[1] as string
  }

  /** Waits for `text` to be printed after the text of the last such wait. */
  async untilPrinted(text: string): Promise<void> {
    await expect
      .poll(() => this.output.slice(this.outputSeen), { timeout: 180_000 })
      .toContain(text)
    this.outputSeen = this.output.indexOf(text, this.outputSeen) + text.length
  }

  /** Runs the demo's `reprise` command from the user's environment. */
  async reprise(...words: string[]) {
    const command = [join(this.root, 'bin/reprise'), '--json', ...words]
    const { status, stdout, stderr } = await runProgram(command, { env: this.env })
    expect(status, stderr).toBe(0)
    return JSON.parse(stdout)
  }

  async pane(agent: string | null): Promise<Pane> {
    return (await this.reprise('pane', 'list')).find((pane: Pane) => pane.agent === agent)
  }

  /** With the lines joined, since a pane wraps them. */
  async untilShown(pane: string, text: string): Promise<void> {
    const screen = async () => (await this.reprise('pane', 'read', pane)).replace(/[\s│┃]+/g, ' ')
    await expect.poll(screen).toContain(text)
  }

  processes() {
    return processesOf(join(this.root, 'home'))
  }

  async expectNothingLeft(): Promise<void> {
    expect(await this.processes()).toEqual([])
    expect(existsSync(this.root)).toBe(false)
    expect(readdirSync(this.env.TMPDIR)).toEqual([])
  }
}

type StartDemo = (words: string[], env?: NodeJS.ProcessEnv) => RunningDemo

export const test = base.extend<{ startDemo: StartDemo }>({
  startDemo: async ({ reprise }, use) => {
    const demos: RunningDemo[] = []
    await use((words, env = {}) => {
      const demo = new RunningDemo(reprise, words, env)
      demos.push(demo)
      return demo
    })
    for (const demo of demos) {
      demo.process.kill()
      await demo.ended
    }
  },
})
