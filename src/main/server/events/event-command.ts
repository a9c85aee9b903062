// Runs the setting `onEvent` for each event: one at a time, in order, and never in a pane's way.
import { homedir } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { lastWords, runProgram } from '../../agents/kit/run-program'
import { within } from '../../base/async'
import { maskSecretsIn } from '../../base/secrets'
import type { ScriptEvent } from './events-between'

const LIMITS = {
  runMs: 30_000,
  waiting: 1000,
  /** As the host stops, the events that still wait have this long together. */
  stopMs: 2000,
}

export interface EventCommandNeeds {
  /** The setting as it is now. */
  command(): string[] | null
  environment(): Promise<Environment>
  /** Shows a notice, or with null withdraws it. */
  warn(id: string, message: string | null): void
}

const NOTICES = { failed: 'on-event', behind: 'on-event-behind' }

export class EventCommand {
  private waiting: ScriptEvent[] = []
  private running: Promise<void> | null = null
  private current?: AbortController
  private isStopped = false
  private hasDropped = false
  /** The notices that have been shown for this command. Each is shown once. */
  private told = { command: '', ids: new Set<string>() }

  constructor(
    private readonly needs: EventCommandNeeds,
    private readonly limits = LIMITS,
  ) {}

  add(event: ScriptEvent): void {
    if (this.isStopped) return
    this.waiting.push(event)
    if (this.waiting.length > this.limits.waiting) {
      // Statuses are the most frequent, and the next one makes up for a lost one.
      const least = this.waiting.findIndex(({ type }) => type === 'status')
      this.waiting.splice(Math.max(0, least), 1)
      this.hasDropped = true
    }
    this.running ??= this.runAll()
  }

  async stop(): Promise<void> {
    this.isStopped = true
    await within(this.limits.stopMs, Promise.resolve(this.running), null)
    this.waiting = []
    this.current?.abort()
  }

  private async runAll(): Promise<void> {
    // Not within the change that made the event.
    await nextTurn()
    for (let event = this.waiting.shift(); event; event = this.waiting.shift()) {
      const command = this.needs.command()
      this.noteCommand(command)
      if (!command) this.waiting = []
      else await this.runOne(command, event)
    }
    this.running = null
  }

  private async runOne(command: string[], event: ScriptEvent): Promise<void> {
    const problem = await this.problemOf(command, event).catch(messageOf)
    if (problem && !this.isStopped)
      this.tellOnce(
        NOTICES.failed,
        `The onEvent command failed on a "${event.type}" event. ${problem} It still runs for later events.`,
      )
    if (this.hasDropped)
      this.tellOnce(
        NOTICES.behind,
        `The onEvent command fell ${this.limits.waiting} events behind, so some were dropped. Make it quicker.`,
      )
  }

  private async problemOf(program: string[], event: ScriptEvent): Promise<string | null> {
    const current = new AbortController()
    this.current = current
    const env = await this.needs.environment()
    const late = new DOMException('Late', 'TimeoutError')
    const timer = setTimeout(() => current.abort(late), this.limits.runMs)
    const output = await runProgram(
      { program, args: [], cwd: homedir(), env },
      { input: `${JSON.stringify(event)}\n`, signal: current.signal },
    ).finally(() => clearTimeout(timer))
    if (output.status === 0) return null
    const ending =
      output.status === null ? 'A signal ended it.' : `It ended with status ${output.status}.`
    return `${ending} ${maskSecretsIn(lastWords(output))}`.trim()
  }

  /** Another command starts with a clean slate. */
  private noteCommand(command: string[] | null): void {
    const words = JSON.stringify(command)
    if (words === this.told.command) return
    for (const id of this.told.ids) this.needs.warn(id, null)
    if (this.told.command) this.hasDropped = false
    this.told = { command: words, ids: new Set() }
  }

  private tellOnce(id: string, message: string): void {
    if (!this.told.ids.has(id)) this.needs.warn(id, message)
    this.told.ids.add(id)
  }
}
