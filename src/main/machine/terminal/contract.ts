// What the rest of the host knows of terminals.

import type { Fit, TerminalMessage, TerminalSize } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { Screen } from '../../agents/input-contract'

export type TerminalColours = Params<'terminal.setColours'>

export interface SpawnRequest {
  /** An absolute path. */
  file: string
  args: string[]
  cwd: string
  env: Record<string, string>
}

export interface ProcessExit {
  /** Null when a signal ended the process. */
  code: number | null
  signal: number | null
}

export interface TerminalProcess {
  /** Windows starts the process a moment later, and rejects if it cannot. */
  pid: number | Promise<number>
  /** Settles once the mirror has parsed all that the process wrote. */
  exited: Promise<ProcessExit>
}

export interface TerminalEvents {
  /** Once per batch of output. */
  output(): void
  /** Asked before `keys`. True if the pane keeps these bytes from its process. */
  keepsBack?(data: Uint8Array): boolean
  /** Bytes from a user: not query replies, focus reports or mouse reports. */
  keys(data: Uint8Array): void
  /** What to send for Ctrl+J, to a program that would take that for Enter. */
  newLineKey?(): string | undefined
  title(title: string): void
  /** OSC 7501, in which an agent reports its own state: `working`, `idle`, `blocked`… */
  programState(state: string): void
  /** The text of an OSC 7777, which Reprise's shell integration sends at each prompt. */
  shellReport(text: string): void
  /** A desktop notice, or with no text the bell. Of several close together, only the last text comes. */
  notice(text: string): void
}

export interface Viewer {
  input(data: Uint8Array): void
  ack(bytes: number): void
  fit(size: Fit): void
  detach(): void
}

/** A pane's screen. It outlives the processes that run in it, one after another. */
export interface PaneTerminal {
  readonly size: TerminalSize
  /** Throws if a process is running, or if no PTY can be opened. */
  spawn(request: SpawnRequest): TerminalProcess
  /** Closes the running process's PTY. The screen stays. */
  hangUp(): void
  /** Input that comes from no viewer. Dropped when no process runs. */
  type(text: string): void
  /** Like `type`, but bracketed when the program asked for bracketed paste. */
  paste(text: string): Promise<void>
  /** Keeps viewers' keys back until the returned function is called, which passes them on. */
  holdKeys(): () => void
  /**
   * Viewers get the text so far, dimmed, with `note` in place of the shell's prompt, and none of
   * the shell's output. Null shows the terminal as it is again.
   */
  cover(note: string | null): void
  /** Writes to the screen, in order with the process's output. */
  print(text: string): void
  /**
   * Undoes what a dead process left on (alternate screen, mouse, paste and keyboard modes, colours,
   * scroll region, hidden cursor) and moves to a fresh line below all text. What the alternate
   * screen showed is kept as ordinary lines.
   */
  settle(): Promise<void>
  /** Like `settle`, without moving the cursor, for when a shell outlives the program. */
  resetInputModes(): void
  /** Scrollback and screen as plain text, wrapped lines joined; or the last `lines` of that. */
  read(lines?: number): Promise<string>
  screen(): Promise<Screen>
  /** Scrollback and screen, to be given to `Terminals.create` after a restart. */
  save(): Promise<Uint8Array>
  attach(send: (message: TerminalMessage) => void): Viewer
  /** Closes the PTY, which hangs up whatever runs in it, and frees the mirror. */
  dispose(): void
}

export interface TerminalOptions {
  size: TerminalSize
  scrollback: number
  /** From `save`. It is shown settled, at its own size; unreadable bytes are ignored. */
  saved?: Uint8Array
  events: TerminalEvents
}

export interface Terminals {
  create(options: TerminalOptions): PaneTerminal
  setColours(colours: TerminalColours): void
  dispose(): Promise<void>
}
