// The demo's Reprise, driven as a user would: by starting the app, and through its command.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import type { Scratch } from './scratch'
import type { Runtime, Tools } from './tools'

/** Generous, since three agents start at once, perhaps on a busy machine. */
const WAIT_SECONDS = 180
const POLL_MS = 250
const APP_LOG_LINES = 10

/** Under `--json` the command writes JSON lines, but a runtime that fails to start writes text. */
function messagesIn(stderr: string): string {
  return stderr
    .trim()
    .replace(/^\{"(error|warning)":.*\}$/gm, (line, kind) => JSON.parse(line)[kind].message)
}

export class Reprise {
  /** @param signal ends every wait, and keeps further commands from starting */
  constructor(
    private readonly scratch: Scratch,
    private readonly tools: Tools,
    private readonly env: Record<string, string>,
    private readonly signal: AbortSignal,
  ) {}

  /** Runs a verb, which must succeed. @returns its JSON */
  async run<T>(...words: string[]): Promise<T> {
    const { status, output, errors } = await this.attempt(words)
    if (status !== 0) throw new Error(`"reprise ${words.join(' ')}" failed: ${errors || output}`)
    return JSON.parse(output)
  }

  async succeeds(...words: string[]): Promise<boolean> {
    return (await this.attempt(words)).status === 0
  }

  async waitForPane(pane: string, ...condition: string[]): Promise<void> {
    await this.run('pane', 'wait', pane, ...condition, '--timeout', String(WAIT_SECONDS))
  }

  /** Asks until the answer is truthy, and returns that answer. */
  async until<T>(awaited: string, ask: () => Promise<T | false | undefined>): Promise<T> {
    const deadline = performance.now() + WAIT_SECONDS * 1000
    for (;;) {
      const answer = await ask()
      if (answer) return answer
      if (performance.now() > deadline) throw new Error(`Waited ${WAIT_SECONDS} s for ${awaited}.`)
      await delay(POLL_MS, undefined, { signal: this.signal })
    }
  }

  /** Starts the app, or a headless host. @param onQuit called if the app later ends by itself */
  async start(onQuit: () => void): Promise<void> {
    if (this.tools.electron) await this.startApp(this.tools.electron, onQuit)
    else await this.run('host', 'start')
  }

  private async startApp({ path, args, env }: Runtime, onQuit: () => void): Promise<void> {
    this.signal.throwIfAborted()
    const { appLog, home } = this.scratch
    const log = openSync(appLog, 'w')
    const app = spawn(path, [...args, this.tools.checkout], {
      cwd: home,
      env: { ...this.env, ...env },
      detached: true,
      stdio: ['ignore', log, log],
    })
    closeSync(log)
    await once(app, 'spawn')
    await this.until('the window to open', async () => {
      if (await this.succeeds('host', 'status')) return true
      const ending = app.signalCode ?? app.exitCode
      if (ending === null) return false
      const printed = readFileSync(appLog, 'utf8').trim().split('\n').slice(-APP_LOG_LINES)
      const advice = 'To go without the window: npm run demo -- --headless'
      throw new Error([`The app ended as it started (${ending}):`, ...printed, advice].join('\n'))
    })
    app.on('exit', () => this.signal.aborted || onQuit())
  }

  private async attempt(
    words: string[],
  ): Promise<{ status: number | null; output: string; errors: string }> {
    this.signal.throwIfAborted()
    const command = spawn(join(this.scratch.bin, 'reprise'), ['--json', ...words], {
      cwd: this.scratch.project,
      env: this.env,
      // Ctrl+C in the terminal is for the demo alone.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: this.signal,
    })
    const [[status], output, errors] = await Promise.all([
      once(command, 'close'),
      text(command.stdout),
      text(command.stderr),
    ])
    return { status, output, errors: messagesIn(errors) }
  }
}
