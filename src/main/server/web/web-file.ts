// `web.json` in the state folder: whether browsers are served, and the paired devices.
import { existsSync } from 'node:fs'
import * as z from 'zod'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { DEVICE_ROLES } from '../../../shared/protocol/roles'
import { webOptionsSchema } from '../../../shared/protocol/web-methods'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const DEFAULT_PORT = 7377

export const subscriptionSchema = z.object({
  endpoint: z.url().max(2000),
  keys: z.object({ p256dh: z.string().max(200), auth: z.string().max(200) }),
})

const storedDevice = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(DEVICE_ROLES),
  /** Of its credential, which only the device has. */
  hash: z.string(),
  pairedAt: z.number(),
  lastSeenAt: z.number(),
  push: subscriptionSchema.nullable(),
})
export type StoredDevice = z.infer<typeof storedDevice>

const webFileSchema = z.object({
  version: z.literal(1),
  isOn: z.boolean(),
  options: webOptionsSchema,
  devices: z.array(storedDevice),
  pushKeys: z.object({ publicKey: z.string(), privateKey: z.string() }).nullable(),
})
type Contents = z.infer<typeof webFileSchema>

const BLANK: Contents = {
  version: 1,
  isOn: false,
  options: { port: DEFAULT_PORT, listen: '127.0.0.1', url: null, tls: null, pushServices: [] },
  devices: [],
  pushKeys: null,
}

export class WebFile {
  current: Contents
  /** Set if there was a file that could not be understood. Nothing is then served, and nobody is paired. */
  readonly damage: string | null

  constructor(private readonly file: string) {
    const read = parseJson(textOrEmpty(file), webFileSchema)
    this.current = read ?? BLANK
    this.damage =
      !read && existsSync(file)
        ? `${file} is damaged or unreadable, so browsers are not served. Run "reprise web start", and pair your devices anew.`
        : null
  }

  /** Throws, having changed nothing, if the disk refuses. */
  change(patch: Partial<Contents>): void {
    try {
      writePrivateFile(this.file, JSON.stringify({ ...this.current, ...patch }))
    } catch (error) {
      throw new HostError('failed', `${this.file} could not be written. ${messageOf(error)}`)
    }
    this.current = { ...this.current, ...patch }
  }

  /** For what must hold at once. If this throws, the change lasts only until the host stops. */
  force(patch: Partial<Contents>): void {
    this.current = { ...this.current, ...patch }
    this.change({})
  }
}
