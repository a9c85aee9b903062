import {
  HostError,
  type TerminalMessage,
  type TerminalSize,
} from '../../../shared/protocol/messages'
import type { Screen } from '../../agents/input-contract'
import { openPty, type Pty } from '../../platform/pty'
import { BacklogLimit } from './backlog-limit'
import type {
  PaneTerminal,
  ProcessExit,
  SpawnRequest,
  TerminalEvents,
  TerminalOptions,
  TerminalProcess,
  Viewer,
} from './contract'
import { FloodPace } from './flood-pace'
import { bracketPaste, holdsEnter, isFromKeyboard } from './input-kinds'
import { MirrorLink } from './mirror-link'
import type { Cover, MirrorCommand, Outcome } from './mirror-protocol'
import type { MirrorThread } from './mirror-thread'
import { OutputBatcher } from './output-batcher'
import { mendScreen, savedSize } from './saved-screen'
import { SizeOwner } from './size-owner'
import { type StreamSource, ViewerStream } from './viewer-stream'

const LINE_FEED = 10

const encode = (text: string): Uint8Array => new TextEncoder().encode(text)

/** What a terminal shares with the others of its host. */
export interface Surroundings {
  thread: MirrorThread
  noteTyping(): void
  isTypingElsewhere(): boolean
  onDisposed(closed: Promise<void>): void
}

interface Run {
  pty: Pty
  batcher: OutputBatcher
  isPaused: boolean
}

/** Joins a pane's PTY, its mirror and its viewers. */
export class MirroredTerminal implements PaneTerminal {
  private currentSize: TerminalSize
  private readonly events: TerminalEvents
  private readonly mirror: MirrorLink
  private readonly streams = new Set<ViewerStream>()
  private readonly sizeOwner = new SizeOwner((size) => this.resize(size))
  private readonly backlogLimit = new BacklogLimit()
  private readonly pace = new FloodPace(() => this.regulate())
  private run?: Run
  private readonly heldKeys: Uint8Array[] = []
  private keyHolds = 0
  private coverNote: string | null = null
  private isGuarding = false
  private isAtPrompt = false
  private isDisposed = false

  constructor(
    options: TerminalOptions,
    private readonly surroundings: Surroundings,
  ) {
    const saved = options.saved && mendScreen(options.saved, options.size)
    this.currentSize = (saved && savedSize(saved)) ?? options.size
    this.events = options.events
    this.mirror = new MirrorLink(
      surroundings.thread,
      { type: 'open', size: this.currentSize, scrollback: options.scrollback, saved },
      {
        progressed: () => this.regulate(),
        diverged: () => {
          if (this.coverNote === null) this.invalidateViewers()
        },
      },
    )
  }

  get size(): TerminalSize {
    return this.currentSize
  }

  spawn(request: SpawnRequest): TerminalProcess {
    if (this.isDisposed) throw new HostError('failed', 'The terminal is closed.')
    if (this.run) throw new HostError('failed', 'A process is already running in this terminal.')
    this.sizeOwner.apply()
    const exited = Promise.withResolvers<ProcessExit>()
    const batcher = new OutputBatcher((batch) => this.forward(run, batch))
    const pty = openPty({
      ...request,
      ...this.currentSize,
      onData: (data) => batcher.push(data),
      onExit: (exit) => {
        batcher.end()
        this.run = undefined
        this.mirror.send({ type: 'sync' }, () => exited.resolve(exit))
      },
    })
    const run: Run = { pty, batcher, isPaused: false }
    this.run = run
    this.isAtPrompt = false
    this.setGuard(true)
    return { pid: pty.pid, exited: exited.promise }
  }

  hangUp(): void {
    this.run?.pty.hangUp()
  }

  type(text: string): void {
    this.input(encode(text))
  }

  async paste(text: string): Promise<void> {
    const { run } = this
    await this.request({ type: 'sync' })
    if (this.run === run) this.type(this.mirror.modes.bracketedPaste ? bracketPaste(text) : text)
  }

  holdKeys(): () => void {
    this.keyHolds++
    return () => {
      if (--this.keyHolds > 0) return
      for (const keys of this.heldKeys.splice(0)) this.keysTyped(keys)
    }
  }

  cover(note: string | null): void {
    if (note === this.coverNote) return
    this.coverNote = note
    this.redraw()
  }

  print(text: string): void {
    if (text === '') return
    this.run?.batcher.flush()
    const data = encode(text)
    this.mirror.send({ type: 'write', data, live: false })
    if (this.coverNote === null) this.broadcast({ type: 'output', data })
    else this.redraw()
  }

  async settle(): Promise<void> {
    await this.request({ type: 'settle' })
  }

  resetInputModes(): void {
    this.run?.batcher.flush()
    this.mirror.send({ type: 'resetModes', atPrompt: this.isAtPrompt })
  }

  async read(lines?: number): Promise<string> {
    const { text, error } = await this.request({ type: 'read', lines })
    if (text === undefined) throw new HostError('failed', `Cannot read the terminal. ${error}`)
    return text
  }

  async screen(): Promise<Screen> {
    const { screen, error } = await this.request({ type: 'screen' })
    if (!screen) throw new HostError('failed', `Cannot read the terminal. ${error}`)
    return screen
  }

  async save(): Promise<Uint8Array> {
    const { data, error } = await this.request({ type: 'save', cover: this.currentCover() })
    if (!data) throw new HostError('failed', `Cannot save the terminal. ${error}`)
    return data
  }

  attach(send: (message: TerminalMessage) => void): Viewer {
    const stream = new ViewerStream(this.streamSource(), send)
    if (this.isDisposed) stream.close()
    else this.streams.add(stream)
    return {
      input: (data) => {
        if (!this.streams.has(stream)) return
        if (!isFromKeyboard(data)) return this.coverNote === null ? this.input(data) : undefined
        this.sizeOwner.typed(stream)
        if (this.keyHolds > 0) this.heldKeys.push(data)
        else this.keysTyped(data)
      },
      ack: (bytes) => stream.ack(bytes),
      fit: (size) => {
        if (this.streams.has(stream)) this.sizeOwner.fit(stream, size)
      },
      detach: () => {
        stream.close()
        if (this.streams.delete(stream)) this.sizeOwner.remove(stream)
      },
    }
  }

  /** Tells a program that asked for it (mode 2031) that the theme changed. */
  reportColourScheme(report: string): void {
    if (this.mirror.modes.reportsColourScheme) this.run?.pty.write(encode(report))
  }

  dispose(): void {
    if (this.isDisposed) return
    this.isDisposed = true
    for (const stream of this.streams) stream.close()
    this.streams.clear()
    this.sizeOwner.dispose()
    this.hangUp()
    this.surroundings.onDisposed(this.mirror.close())
  }

  private currentCover(): Cover | undefined {
    if (this.coverNote === null) return undefined
    const hides = !this.run ? 'nothing' : this.isGuarding ? 'process' : 'prompt'
    return { hides, note: this.coverNote }
  }

  private invalidateViewers(): void {
    for (const stream of this.streams) stream.invalidate()
  }

  /** Also for a viewer whose snapshot is on its way, and so is from before the change. */
  private redraw(): void {
    if (this.streams.size === 0) return
    this.mirror.send({ type: 'sync' }, () => this.invalidateViewers())
    this.invalidateViewers()
  }

  private streamSource(): StreamSource {
    return {
      snapshot: (scrollback, done) => {
        const size = this.currentSize
        this.mirror.send({ type: 'snapshot', scrollback, cover: this.currentCover() }, ({ data }) =>
          done(data && { ...size, data }),
        )
      },
      backlogBytes: () => this.mirror.backlogBytes,
      isTypingElsewhere: () => this.surroundings.isTypingElsewhere(),
    }
  }

  private request(command: MirrorCommand): Promise<Outcome> {
    this.run?.batcher.flush()
    return this.mirror.request(command)
  }

  private keysTyped(data: Uint8Array): void {
    if (this.events.keepsBack?.(data)) return
    const other = data.length === 1 && data[0] === LINE_FEED && this.events.newLineKey?.()
    this.input(other ? encode(other) : data)
    this.surroundings.noteTyping()
    this.events.keys(data)
  }

  private input(data: Uint8Array): void {
    if (!this.run) return
    this.run.pty.write(data)
    if ((this.isGuarding || this.isAtPrompt) && holdsEnter(data)) {
      this.isAtPrompt = false
      // From here on, a cleared screen may be what the user asked for.
      this.setGuard(false)
    }
  }

  private setGuard(on: boolean): void {
    if (on || this.isGuarding) this.mirror.send({ type: 'guard', on })
    this.isGuarding = on
  }

  private forward(run: Run, data: Uint8Array): void {
    if (this.isDisposed) return
    // First, since waking the worker may take this thread's core.
    if (this.coverNote === null) this.broadcast({ type: 'output', data })
    this.mirror.send({ type: 'write', data, live: true }, (outcome) => {
      if (outcome.tookMs) this.backlogLimit.parsed(data.length, outcome.tookMs)
      this.parsed(run, outcome)
    })
    if (this.surroundings.isTypingElsewhere()) this.pace.count(data.length)
    this.regulate()
    this.events.output()
  }

  /** Replies go to the PTY that asked, which ignores them once closed: never to a later process. */
  private parsed(run: Run, { replies, events = [] }: Outcome): void {
    if (replies) run.pty.write(encode(replies))
    for (const { type, text } of events) {
      if (type === 'shellReport') this.isAtPrompt = this.run === run
      if (!this.isDisposed) this.events[type](text)
    }
  }

  private regulate(): void {
    const { run } = this
    if (!run) return
    // It resumes at half, so that the mirror never runs dry.
    const limit = this.backlogLimit.bytes / (run.isPaused ? 2 : 1)
    const isPaused = this.pace.isResting || this.mirror.backlogBytes > limit
    if (run.isPaused === isPaused) return
    run.isPaused = isPaused
    run.pty.setPaused(isPaused)
  }

  private broadcast(message: TerminalMessage): void {
    for (const stream of this.streams) stream.push(message)
  }

  private resize(size: TerminalSize): void {
    if (size.cols === this.currentSize.cols && size.rows === this.currentSize.rows) return
    this.run?.batcher.flush()
    this.currentSize = size
    this.mirror.send({ type: 'resize', size })
    this.broadcast({ type: 'size', ...size })
    this.run?.pty.resize(size.cols, size.rows)
  }
}
