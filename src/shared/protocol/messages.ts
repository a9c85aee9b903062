// The messages between a client and a host, the same over every transport.
import type { PaneId } from './pane'
import type { StateEvent } from './state'

/** Raised only when an older peer could no longer be served. Additions use capabilities. */
export const PROTOCOL_VERSION = 1

export interface TerminalSize {
  cols: number
  rows: number
}

export interface Fit extends TerminalSize {
  /** The viewer is only looking: its size is used while it types, or if no other viewer has one. */
  yields?: boolean
}

export type ClientMessage = ClientRequest & {
  /** By the clock that `host.ping` reports. A host drops a message that arrives later. */
  notAfter?: number
}

type ClientRequest =
  | { type: 'call'; id: number; method: string; params: unknown }
  /** Keys, pastes and mouse reports. */
  | { type: 'input'; paneId: PaneId; data: Uint8Array }
  /** The viewer has parsed this many more bytes of `screen` and `output` data. */
  | { type: 'ack'; paneId: PaneId; bytes: number }
  /** The size that would fill the viewer. It resizes only when told to by `size` or `screen`. */
  | ({ type: 'fit'; paneId: PaneId } & Fit)

/** A viewer applies these strictly in order, each after the data before it has been parsed. */
export type TerminalMessage =
  /** Resize, then write `data`, which replaces all that the viewer showed. */
  | ({ type: 'screen'; data: Uint8Array } & TerminalSize)
  | { type: 'output'; data: Uint8Array }
  | ({ type: 'size' } & TerminalSize)

export type HostMessage =
  /** `unsaved` says why a change that the call made is not on the disk. */
  | { type: 'result'; id: number; value: unknown; unsaved?: string }
  | { type: 'error'; id: number; code: ErrorCode; message: string }
  | { type: 'event'; seq: number; event: StateEvent }
  | (TerminalMessage & { paneId: PaneId })

/** One end of a connection: in process, over a socket, or between a window and its app. */
export interface Channel<Incoming, Outgoing> {
  send(message: Outgoing): void
  onMessage(listener: (message: Incoming) => void): void
  onClose(listener: () => void): void
  close(): void
}

/** What a host may answer with. `forbidden` is for a call above the connection's role. */
export const HOST_ERROR_CODES = [
  'invalid',
  'not-found',
  'unknown-method',
  'forbidden',
  'failed',
] as const

export type ErrorCode = (typeof HOST_ERROR_CODES)[number] | 'disconnected'

/** An error whose message is written for the user: the cause and the way out. */
export class HostError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
