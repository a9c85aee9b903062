// What a host and the page in a browser have agreed on, besides the host protocol.

import type * as z from 'zod'
import type { DeviceRole } from './roles'
import type * as schemas from './web-methods'

export type WebOptions = z.infer<typeof schemas.webOptionsSchema>
export type WebStatus = z.infer<typeof schemas.webStatusSchema>
export type Device = z.infer<typeof schemas.deviceSchema>

/** The answer to `GET /api/device`. */
export interface OwnDevice {
  name: string
  role: DeviceRole
  /** The host's public key for Web Push, in base64url. */
  pushKey: string
  takesPush: boolean
}

/** It names the pane, and holds nothing that was said in it: not even its title, which is often a prompt. */
export interface PushMessage {
  headline: string
  pane: string
}

/** A browser can set no header on a WebSocket, so its credential goes as a second subprotocol. */
export const SOCKET_PROTOCOL = 'reprise.v1'
export const MAX_WEB_FRAME_BYTES = 4 * 2 ** 20

export const ROLE_WORDS: Record<DeviceRole, string> = {
  watch: 'Watch',
  reply: 'Reply and answer questions',
  everything: 'Everything',
}
