// Makes headless terminals, and names every private part of xterm that the mirror relies on.
// The snapshot tests exercise them all, so an upgrade that moves one fails there.
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import type { TerminalSize } from '../../../../shared/protocol/messages'
import { capCounts } from '../../../../shared/terminal/huge-counts'
import { SHARED_TERMINAL_OPTIONS } from '../../../../shared/terminal/options'

/** Colours and flags, packed as in xterm's `buffer/Constants.ts`. */
export interface Attributes {
  fg: number
  bg: number
  extended: { _ext: number; urlId: number }
}

export interface Cell extends Attributes {
  getChars(): string
}

export interface Line {
  readonly isWrapped: boolean
  loadCell(x: number, into: Cell): Cell
  getBg(x: number): number
  getWidth(x: number): number
  hasContent(x: number): number
  translateToString(trimRight: boolean, start?: number, end?: number): string
  clone(): Line
}

export type Charset = object | undefined

export interface ScreenBuffer {
  lines: {
    length: number
    readonly maxLength: number
    get(row: number): Line | undefined
    set(row: number, line: Line): void
    onTrim(listener: (count: number) => void): { dispose(): void }
  }
  /** The row of `lines` at the top of the screen. */
  ybase: number
  ydisp: number
  /** Equals the column count after a character in the last column, until the next one wraps. */
  x: number
  y: number
  scrollTop: number
  scrollBottom: number
  tabs: Record<number, boolean | undefined>
  savedX: number
  /** A row of `lines`, unlike `y`. */
  savedY: number
  savedCurAttrData: Attributes
  savedCharsets: Charset[]
  savedGlevel: number
  savedOriginMode: boolean
  savedWraparoundMode: boolean
  addMarker(row: number): { line: number; isDisposed: boolean; dispose(): void }
}

export interface Core {
  buffers: { normal: ScreenBuffer; alt: ScreenBuffer; active: ScreenBuffer }
  coreService: {
    decPrivateModes: {
      colorSchemeUpdates: boolean
      cursorStyle?: 'block' | 'underline' | 'bar'
      cursorBlink?: boolean
    }
    kittyKeyboard: {
      flags: number
      mainFlags: number
      altFlags: number
      mainStack: number[]
      altStack: number[]
    }
  }
  mouseStateService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' }
  _charsetService: { charsets: Charset[]; glevel: number }
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined }
  _inputHandler: {
    _curAttrData: Attributes
    _parser: {
      /** Not 0 when the last thing parsed was a character. */
      precedingJoinState: number
      /** 0 between sequences. */
      currentState: number
    }
    /** Holds the first bytes of a character whose last ones are still to come. */
    _utf8Decoder: { interim: Uint8Array }
    parse(data: string | Uint8Array): void
  }
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as Terminal & { _core: Core })._core
}

export function newCell(terminal: Terminal): Cell {
  return terminal.buffer.normal.getNullCell() as unknown as Cell
}

export function isOnAlternateScreen(terminal: Terminal): boolean {
  return terminal.buffer.active.type === 'alternate'
}

/** `write` would wait for a timer first, and the worker has nothing else to yield to. */
export function writeNow(terminal: Terminal, data: string | Uint8Array): void {
  coreOf(terminal)._inputHandler.parse(data)
}

export function createHeadless({ cols, rows }: TerminalSize, scrollback: number): Terminal {
  const terminal = new Terminal({
    ...SHARED_TERMINAL_OPTIONS,
    // Unlike a viewer, the mirror has to track whether a program wants theme changes.
    vtExtensions: { ...SHARED_TERMINAL_OPTIONS.vtExtensions, colorSchemeQuery: true },
    cols,
    rows,
    scrollback,
    logLevel: 'off',
  })
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  capCounts(terminal)
  return terminal
}
