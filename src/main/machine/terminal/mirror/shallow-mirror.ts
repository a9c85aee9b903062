// A restored pane that nobody looks at needs only the end of its saved screen awake.
import type { TerminalColours } from '../contract'
import type { MirrorCommand, OpenCommand, Outcome } from '../mirror-protocol'
import { packScreen, savedSize, savedText } from '../saved-screen'
import { Mirror } from './mirror'

/** A smaller saved screen is as quick to parse whole. */
const WORTH_SPLITTING_BYTES = 64 * 1024
const LINES_ABOVE_SCREEN = 20
/** The commands since the restore are kept, to be run again on the whole screen, up to this much. */
const MOST_LOG_BYTES = 16 * 1024
const COMMAND_BYTES = 64
/** A saved screen's colours and links are all closed there. */
const LINE_END = '\r\n'
/** Stands for the lines that are left out. It is a noncharacter, so no text has it. */
const OLDER_LINES = '\ufdd0'

/** Where the last `count` lines before `end` start; 0 if there are no more than that. */
function startOfLines(text: Buffer, end: number, count: number): number {
  let start = end
  for (let left = count; left > 0; left--) {
    const lineEnd = start > LINE_END.length ? text.lastIndexOf(LINE_END, start - 3) : -1
    if (lineEnd < 0) return 0
    start = lineEnd + LINE_END.length
  }
  return start
}

/** Runs what it can on a screen's last lines, and makes the whole mirror for the rest. */
export class ShallowMirror {
  private readonly log: MirrorCommand[] = []
  private logBytes = 0

  private constructor(
    private readonly open: OpenCommand & { saved: Uint8Array },
    private readonly colours: () => TerminalColours,
    private readonly lastLines: Mirror,
    /** How many bytes of the saved text are left out. */
    private readonly cut: number,
  ) {}

  /** Undefined if there is too little to leave out. */
  static of(open: OpenCommand, colours: () => TerminalColours): ShallowMirror | undefined {
    const { saved } = open
    const size = saved && savedSize(saved)
    if (!saved || size?.cols !== open.size.cols || size.rows !== open.size.rows) return undefined
    const text = savedText(saved)
    const cut = startOfLines(text, text.length, size.rows + LINES_ABOVE_SCREEN)
    if (cut < WORTH_SPLITTING_BYTES) return undefined
    const end = packScreen(size, `${OLDER_LINES}${LINE_END}${text.subarray(cut)}`)
    const lastLines = new Mirror({ ...open, saved: end }, colours)
    return new ShallowMirror({ ...open, saved }, colours, lastLines, cut)
  }

  /** Undefined, with nothing changed, if the command needs the whole mirror. */
  run(command: MirrorCommand): Outcome | undefined {
    if (this.lastLines.isWorthParking) return undefined
    switch (command.type) {
      case 'resize':
      case 'snapshot':
        return undefined
      case 'screen':
        return this.lastLines.run(command)
      case 'read': {
        const outcome = this.lastLines.run(command)
        return outcome.text?.startsWith(OLDER_LINES) ? undefined : outcome
      }
      case 'save':
        return this.withOlderLines(this.lastLines.run(command))
      default:
        this.logBytes += COMMAND_BYTES + (command.type === 'write' ? command.data.length : 0)
        if (this.logBytes > MOST_LOG_BYTES) return undefined
        this.log.push(command)
        return this.lastLines.run(command)
    }
  }

  /** This one is of no more use afterwards. */
  whole(): Mirror {
    this.dispose()
    const mirror = new Mirror(this.open, this.colours)
    for (const command of this.log) mirror.run(command)
    return mirror
  }

  dispose(): void {
    this.lastLines.dispose()
  }

  private withOlderLines(outcome: Outcome): Outcome | undefined {
    const { size, scrollback, saved } = this.open
    const newer = outcome.data && savedText(outcome.data)
    const mark = Buffer.from(OLDER_LINES + LINE_END)
    if (!newer?.subarray(0, mark.length).equals(mark)) return undefined
    const text = savedText(saved)
    const older = text.subarray(startOfLines(text, this.cut, scrollback), this.cut)
    const whole = Buffer.concat([older, newer.subarray(mark.length)])
    return { ...outcome, data: packScreen(size, whole) }
  }
}
