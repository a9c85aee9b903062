import type { Terminal } from '@xterm/headless'
import type { TerminalSize } from '../../../../shared/protocol/messages'
import { resizeTerminal } from '../../../../shared/terminal/resize'
import type { TerminalColours } from '../contract'
import type { Cover, MirrorCommand, MirrorEvent, OpenCommand, Outcome } from '../mirror-protocol'
import { packScreen, savedSize, savedText } from '../saved-screen'
import { coveredScreen, PromptHeight } from './cover'
import { inputModes } from './modes'
import { hearNotices } from './notices'
import { Palette } from './palette'
import { PromptModes } from './prompt-modes'
import { answerQueries } from './queries'
import { screenOf } from './screen'
import { cursor, snapshot } from './snapshot'
import { plainText, resetModes, settle, settledText } from './text'
import { TextGuard } from './text-guard'
import { UnparsedText } from './unparsed-text'
import { coreOf, createHeadless, isOnAlternateScreen, writeNow } from './xterm'

/** A shorter mirror takes under 1.5 MiB, which is not worth parking. */
const PARK_ABOVE_LINES = 300

const KEEPS_TEXT: MirrorCommand['type'][] = ['read', 'screen', 'snapshot', 'guard']

interface Awake {
  terminal: Terminal
  guard: TextGuard
  unparsed: UnparsedText
}

/** A compressed snapshot: a few hundred KiB, where 10,000 lines take over 20 MiB awake. */
interface Parked {
  packed: Uint8Array
  guardedLines: number
}

interface Heard {
  replies: string
  events: MirrorEvent[]
  /** The text of the last notice; empty if there were only bells. */
  notice: string | null
}

const encode = (text: string): Uint8Array => new TextEncoder().encode(text)

/** One pane's headless terminal: the truth about its screen, and the only one to answer queries. */
export class Mirror {
  private state: Awake | Parked
  private size: TerminalSize
  private readonly scrollback: number
  private readonly palette: Palette
  private readonly promptModes = new PromptModes()
  private readonly promptHeight = new PromptHeight()
  /** Set only while live output is parsed. */
  private heard?: Heard
  private reportedModes = ''
  /** Until the text changes, so that a save neither repeats its work nor wakes the mirror. */
  private lastSave?: Uint8Array

  constructor(
    { size, scrollback, saved }: OpenCommand,
    private readonly colours: () => TerminalColours,
  ) {
    const ownSize = saved && savedSize(saved)
    this.size = ownSize ?? size
    this.scrollback = scrollback
    this.palette = new Palette(colours)
    this.state = this.open(ownSize && saved)
    this.resize(this.state, size)
  }

  get isParked(): boolean {
    return 'packed' in this.state
  }

  get isWorthParking(): boolean {
    return 'terminal' in this.state && this.state.terminal.buffer.normal.length > PARK_ABOVE_LINES
  }

  run(command: MirrorCommand): Outcome {
    if (command.type === 'sync') return {}
    if (command.type === 'save' && this.lastSave) return { data: this.lastSave }
    if (!KEEPS_TEXT.includes(command.type)) this.lastSave = undefined
    if (command.type === 'snapshot' && !command.cover && 'packed' in this.state) {
      return {
        data: Buffer.concat([encode(this.palette.sequence()), savedText(this.state.packed)]),
      }
    }
    const awake = this.wake()
    const isPicture = command.type === 'snapshot' && !command.scrollback && !command.cover
    const ending = isPicture && awake.unparsed.ending()
    if (ending) return { data: this.pictureAfter(awake.terminal, ending) }
    awake.unparsed.parse()
    const outcome = this.apply(awake, command)
    const modes = inputModes(awake.terminal)
    if (modes.sequence === this.reportedModes) return outcome
    this.reportedModes = modes.sequence
    return { ...outcome, modes }
  }

  /** Takes part of a flood without parsing it yet. @returns false if it needs a `write` */
  putOff(data: Uint8Array): boolean {
    if ('packed' in this.state || this.state.guard.guardedLines > 0) return false
    this.lastSave = undefined
    return this.state.unparsed.offer(data)
  }

  /** Frees an idle mirror's memory. Commands that need the terminal bring it back. */
  park(): void {
    if ('packed' in this.state || !this.isWorthParking) return
    const { terminal, guard } = this.state
    this.run({ type: 'save' })
    const packed = packScreen(this.size, snapshot(terminal, true))
    this.state = { packed, guardedLines: guard.guardedLines }
    terminal.dispose()
  }

  dispose(): void {
    if ('terminal' in this.state) this.state.terminal.dispose()
  }

  private apply(awake: Awake, command: Exclude<MirrorCommand, { type: 'sync' }>): Outcome {
    const { terminal, guard } = awake
    switch (command.type) {
      case 'write':
        return this.write(awake, command.data, command.live)
      case 'resize':
        this.resize(awake, command.size)
        return {}
      case 'guard': {
        const { ybase, y } = coreOf(terminal).buffers.normal
        guard.guard(command.on ? ybase + y : 0)
        return {}
      }
      case 'settle':
        guard.guard(0)
        this.palette.reset()
        settle(terminal)
        return { diverged: true }
      case 'resetModes':
        return this.resetModes(terminal, command.atPrompt)
      case 'read':
        return { text: plainText(terminal, command.lines) }
      case 'screen':
        return { screen: screenOf(terminal) }
      case 'save':
        this.lastSave = packScreen(
          this.size,
          settledText(terminal, this.endRow(awake, command.cover)),
        )
        return { data: this.lastSave }
      case 'snapshot':
        if (command.cover) {
          const endRow = this.endRow(awake, command.cover)
          return { data: encode(coveredScreen(terminal, command.cover, endRow)) }
        }
        return { data: encode(this.palette.sequence() + snapshot(terminal, command.scrollback)) }
    }
  }

  /** Drawn on a copy of the screen, so that a flood's scrollback stays unparsed. */
  private pictureAfter(terminal: Terminal, output: Uint8Array): Uint8Array {
    const copy = createHeadless(this.size, 0)
    writeNow(copy, snapshot(terminal, false))
    writeNow(copy, output)
    const picture = snapshot(copy, false)
    copy.dispose()
    return encode(this.palette.sequence() + picture)
  }

  /** The first row that the cover hides, if it hides any. */
  private endRow({ terminal, guard }: Awake, cover: Cover | undefined): number | undefined {
    if (cover?.hides === 'process') return isOnAlternateScreen(terminal) ? 0 : guard.guardedLines
    return cover?.hides === 'prompt' ? this.promptHeight.firstRow(terminal) : undefined
  }

  private write({ terminal, guard }: Awake, data: Uint8Array, live: boolean): Outcome {
    const heard: Heard = { replies: '', events: [], notice: null }
    this.heard = live ? heard : undefined
    try {
      writeNow(terminal, data)
    } finally {
      this.heard = undefined
    }
    const { replies, events, notice } = heard
    if (notice !== null) events.push({ type: 'notice', text: notice })
    return { replies, events, diverged: guard.repair() }
  }

  private resize({ terminal, guard }: Awake, size: TerminalSize): void {
    this.size = size
    guard.across(() => resizeTerminal(terminal, size))
  }

  private resetModes(terminal: Terminal, atPrompt: boolean): Outcome {
    const describe = (): string => {
      const { scrollTop, scrollBottom } = coreOf(terminal).buffers.active
      return [inputModes(terminal).sequence, scrollTop, scrollBottom, cursor(terminal)].join()
    }
    // Any sequence changes how `cursor` describes the same place, so one goes first.
    writeNow(terminal, '\x1b\\')
    const before = describe()
    const shellModes = atPrompt ? this.promptModes.sequence() : ''
    resetModes(terminal)
    writeNow(terminal, shellModes)
    // Most programs clean up after themselves, and then viewers need no snapshot.
    return { diverged: describe() !== before }
  }

  private wake(): Awake {
    if ('terminal' in this.state) return this.state
    const awake = this.open(this.state.packed)
    awake.guard.guard(this.state.guardedLines)
    this.state = awake
    return awake
  }

  private open(packed: Uint8Array | undefined): Awake {
    const terminal = createHeadless(this.size, this.scrollback)
    // Before anything listens, so that replayed output has no effect but on the screen.
    if (packed) writeNow(terminal, savedText(packed))
    const reply = (text: string): void => {
      if (this.heard) this.heard.replies += text
    }
    const event = (event: MirrorEvent): void => {
      if (event.type === 'shellReport') {
        this.promptModes.startPrompt()
        this.promptHeight.startPrompt()
      }
      this.heard?.events.push(event)
    }
    answerQueries(terminal, { colours: this.colours, reply, event })
    hearNotices(terminal, (text) => {
      if (this.heard) this.heard.notice = text || (this.heard.notice ?? '')
    })
    this.palette.listen(terminal.parser, reply)
    this.promptHeight.listen(terminal)
    this.promptModes.listen(terminal.parser)
    return { terminal, guard: new TextGuard(terminal), unparsed: new UnparsedText(terminal) }
  }
}
