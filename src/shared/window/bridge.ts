// All that the sandboxed page can ask of the app around it, and all that it is told.

import type { SessionSummary } from '../protocol/history'
import type { ClientMessage, HostMessage } from '../protocol/messages'
import type { ExportFormat } from '../text/transcript-export'
import type { CommandId } from './commands'

export const IPC = {
  /** Page to app: a connection number and a `ClientMessage`. */
  toHost: 'reprise:to-host',
  /** App to page: a `HostMessage`. */
  fromHost: 'reprise:from-host',
  /** Page to app: the name of one of `AppRequests`, and its argument. */
  request: 'reprise:request',
  /** App to page: an `AppEvent`. */
  event: 'reprise:event',
} as const

export type LinkStatus =
  | { kind: 'connecting' }
  /** The number tells this connection's messages from those of an earlier one. */
  | { kind: 'connected'; connection: number }
  /** A headless host went away. The app keeps looking for it. */
  | { kind: 'lost' }
  | { kind: 'failed'; message: string }

export const QUIT_CHOICES = ['keep-running', 'stop-when-idle', 'stop-now'] as const
export type QuitChoice = (typeof QUIT_CHOICES)[number]

export type AppEvent =
  | { kind: 'link'; status: LinkStatus }
  | { kind: 'command'; command: CommandId }
  | { kind: 'open-folder'; folder: string }
  | { kind: 'show-pane'; paneId: string }
  | { kind: 'problem'; message: string }
  /** The user asked to quit while agents work. Answered by `chooseQuit`, or not at all. */
  | { kind: 'confirm-quit' }

export interface AppRequests {
  /** Connects this page to the host, starting one if none runs. `link` events tell how it went. */
  connect(): Promise<void>
  pickFolder(): Promise<string | null>
  readClipboard(): Promise<string>
  /** As a PNG. Null when the clipboard holds no image. */
  readClipboardImage(): Promise<Uint8Array<ArrayBuffer> | null>
  writeClipboard(text: string): Promise<void>
  /** Resolves to a message for the user when the file could not be opened. */
  openSettings(): Promise<string | null>
  /** Opens `http://localhost:PORT` in the browser. */
  openLocalPort(port: number): Promise<void>
  /** Opens a web or mail address; others are ignored. */
  openLink(address: string): Promise<void>
  /** Asks where to save it. Null when the user cancels. */
  exportSession(request: {
    session: SessionSummary
    format: ExportFormat
    agentName: string
  }): Promise<{ path: string } | { failure: string } | null>
  quit(): Promise<void>
  chooseQuit(choice: QuitChoice): Promise<void>
}

export interface AppBridge extends AppRequests {
  isMac: boolean
  /** Where a dropped file is on this machine. Empty for one that exists only in memory. */
  pathOfFile(file: File): string
  sendToHost(connection: number, message: ClientMessage): void
  onHostMessage(listener: (message: HostMessage) => void): void
  onEvent(listener: (event: AppEvent) => void): void
}
