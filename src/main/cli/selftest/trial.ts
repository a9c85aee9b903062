// What the steps of one selftest share: its host, the pane under test, and ways to wait on them.
import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import type { HostClient } from '../../../shared/protocol/client'
import { type Pane, type PaneId, randomId } from '../../../shared/protocol/pane'
import { pollUntil, within } from '../../base/async'
import { readIfPresent } from '../../base/files'
import type { Scratch } from './scratch'
import { type ScratchHost, startScratchHost } from './scratch-host'
import { isAlive, ScratchProcesses } from './scratch-processes'
import { type Entry, parseTranscript, sessionsFolder, transcriptFile } from './stand-in-record'

const SCREEN_LINES = 4
const DESCRIBE_LIMIT_MS = 1000

export class Trial {
  readonly processes: ScratchProcesses
  /** What the step under way is waiting for, worded as the failure if it never comes. */
  lacking: string | null = null
  private running: ScratchHost | null = null
  private paneId: PaneId = ''

  constructor(readonly scratch: Scratch) {
    this.processes = new ScratchProcesses(scratch)
  }

  get host(): ScratchHost {
    if (!this.running) throw new Error('The host is not running.')
    return this.running
  }

  get client(): HostClient {
    return this.host.client
  }

  async startHost(): Promise<void> {
    this.running = null
    this.lacking = 'The host did not start'
    this.running = await startScratchHost(this.scratch, this.processes)
  }

  /** Opens a shell or `argv`, as the pane under test. */
  async open(cwd: string, argv?: string[]): Promise<void> {
    this.paneId = randomId('p')
    this.lacking = 'The pane did not open'
    await this.client.call('pane.create', { id: this.paneId, cwd, argv })
  }

  pane(): Promise<Pane> {
    return this.client.call('pane.get', { pane: this.paneId })
  }

  screen(): Promise<string> {
    return this.client.call('pane.read', { pane: this.paneId })
  }

  async enter(text: string): Promise<void> {
    await this.client.call('pane.send', { pane: this.paneId, text, enter: true })
  }

  /** The stand-in's one session, by its own files. Null until it has started. */
  sessionId(): string | null {
    const [file] = readdirSync(sessionsFolder(this.scratch.root))
    return file === undefined ? null : basename(file, '.jsonl')
  }

  entries<K extends Entry['kind']>(kind: K): Extract<Entry, { kind: K }>[] {
    const id = this.sessionId()
    const text = id && readIfPresent(transcriptFile(this.scratch.root, id))?.toString()
    return parseTranscript(text ?? '').filter(
      (entry): entry is Extract<Entry, { kind: K }> => entry.kind === kind,
    )
  }

  /** Waits until the condition holds, or the step is given up. */
  async until(
    signal: AbortSignal,
    lacking: string,
    condition: () => boolean | Promise<boolean>,
  ): Promise<void> {
    signal.throwIfAborted()
    this.lacking = lacking
    await pollUntil(() => signal.aborted || condition(), Number.POSITIVE_INFINITY)
    signal.throwIfAborted()
  }

  /** What the host and the pane's screen can add to a failure. */
  async clues(): Promise<string[]> {
    if (!this.running) return []
    const { process: host } = this.running
    if (!isAlive(host) && host.exitCode !== 0)
      return [`The host has ended (${host.signalCode ?? host.exitCode}).`]
    // The host may be what is stuck.
    return within(
      DESCRIBE_LIMIT_MS,
      this.askForClues().catch(() => []),
      [],
    )
  }

  private async askForClues(): Promise<string[]> {
    const { notices, panes } = await this.client.call('state.get', {})
    const pane = panes[this.paneId]
    const lines = pane ? (await this.screen()).split('\n').filter((line) => line.trim()) : []
    return [
      ...notices.map(({ message }) => message),
      pane?.unprotected,
      pane?.restore.message,
      lines.length > 0 &&
        `Its screen ends: ${JSON.stringify(lines.slice(-SCREEN_LINES).join('\n'))}`,
    ].filter((clue) => typeof clue === 'string')
  }
}
