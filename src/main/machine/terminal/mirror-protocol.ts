// The messages between the host's thread and the mirror worker. Each command gets one outcome, in order.

import type { TerminalSize } from '../../../shared/protocol/messages'
import type { Screen } from '../../agents/input-contract'
import type { TerminalColours } from './contract'

export interface OpenCommand {
  type: 'open'
  size: TerminalSize
  scrollback: number
  saved?: Uint8Array
}

/** Keeps a shell out of sight. */
export interface Cover {
  /** All that the running process wrote, the prompt under the cursor, or nothing since none runs. */
  hides: 'process' | 'prompt' | 'nothing'
  /** Plain text, shown below the rest. */
  note: string
}

export type MirrorCommand =
  /** Only `live` output, straight from a process, is answered and raises events. */
  | { type: 'write'; data: Uint8Array; live: boolean }
  | { type: 'resize'; size: TerminalSize }
  /** Whether the text now above the cursor survives attempts to erase it. */
  | { type: 'guard'; on: boolean }
  | { type: 'settle' }
  | { type: 'resetModes'; atPrompt: boolean }
  | { type: 'read'; lines?: number }
  | { type: 'screen' }
  | { type: 'save'; cover?: Cover }
  | { type: 'snapshot'; scrollback: boolean; cover?: Cover }
  /** Does nothing: its outcome shows that all before it is done. */
  | { type: 'sync' }

export type LinkCommand = OpenCommand | MirrorCommand | { type: 'close' }

export type WorkerRequest =
  { mirrorId: number; command: LinkCommand } | { colours: TerminalColours }

export interface MirrorEvent {
  type: 'title' | 'programState' | 'shellReport' | 'notice'
  text: string
}

export interface InputModes {
  bracketedPaste: boolean
  reportsColourScheme: boolean
  /** Switches on every mode that the program's input depends on. */
  sequence: string
}

export interface Outcome {
  /** From `read`. */
  text?: string
  /** From `screen`. */
  screen?: Screen
  /** From `save` and `snapshot`. */
  data?: Uint8Array
  /** For the process that wrote the output. */
  replies?: string
  events?: MirrorEvent[]
  /** Present when they changed. */
  modes?: InputModes
  /** The mirror changed in a way that the stream does not show: viewers need a snapshot. */
  diverged?: boolean
  /** From `write`: the time that parsing took. */
  tookMs?: number
  error?: string
}

export interface WorkerResponse {
  mirrorId: number
  outcome: Outcome
}
