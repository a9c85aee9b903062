// All that the sandboxed page can ask of the app or browser around it, and all that it is told.

import type { SessionSummary } from '../protocol/history'
import type { ClientMessage, HostMessage } from '../protocol/messages'
import type { DeviceRole } from '../protocol/roles'
import type { ViewPlace } from '../protocol/view-place'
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
  | {
      kind: 'connected'
      connection: number
      /** Set for a page with a view of its own: any but the app's first window. */
      ownView?: { place?: ViewPlace }
      /** Absent for `everything`. */
      role?: DeviceRole
    }
  /** The host went away, or out of reach. It is looked for again and again. */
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

interface PageRequests {
  /** Connects this page to the host. The app starts one if none runs. `link` events tell how it went. */
  connect(): Promise<void>
  /** Notes where a view of the page's own is, for its next connection. */
  keepView(place: ViewPlace): Promise<void>
  readClipboard(): Promise<string>
  /** As a PNG. Null when the clipboard holds no image. */
  readClipboardImage(): Promise<Uint8Array<ArrayBuffer> | null>
  writeClipboard(text: string): Promise<void>
  /** Opens a web or mail address; others are ignored. */
  openLink(address: string): Promise<void>
  /** Asks where to save it. Null when the user cancels, or a browser has taken it as a download. */
  exportSession(request: {
    session: SessionSummary
    format: ExportFormat
    agentName: string
  }): Promise<{ path: string } | { failure: string } | null>
}

/** What a browser cannot do. */
interface DesktopRequests {
  pickFolder(): Promise<string | null>
  /** Resolves to a message for the user when the file could not be opened. */
  openSettings(): Promise<string | null>
  /** Opens `http://localhost:PORT` in the browser. */
  openLocalPort(port: number): Promise<void>
  newWindow(): Promise<void>
  quit(): Promise<void>
  chooseQuit(choice: QuitChoice): Promise<void>
}

export type AppRequests = PageRequests & DesktopRequests

export interface AppBridge extends PageRequests {
  isMac: boolean
  /** Absent in a browser. */
  desktop?: DesktopRequests
  /** Where a dropped file is on this machine. Empty for one that exists only in memory. */
  pathOfFile(file: File): string
  sendToHost(connection: number, message: ClientMessage): void
  onHostMessage(listener: (message: HostMessage) => void): void
  onEvent(listener: (event: AppEvent) => void): void
}
