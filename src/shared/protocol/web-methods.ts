// The methods that serve the workspace to browsers, and pair devices with it.
import * as z from 'zod'
import { id, onHost, path, strings, textOrNull } from './fields'
import type { MethodRows } from './method-row'
import { DEVICE_ROLES } from './roles'

const row = { on: 'host', role: 'everything', needs: 'web.v1' } as const
const address = z.string().max(500)
export const deviceName = z.string().trim().min(1).max(80)

export const webOptionsSchema = z.object({
  /** 0 takes a free one, which is then kept. */
  port: z.int().min(0).max(65_535),
  /** The address to listen on. */
  listen: address,
  /** Where devices reach it, if that is not where it listens. */
  url: address.nullable(),
  tls: z.object({ cert: path, key: path }).nullable(),
  /** The origins of push services, besides those of the well-known browsers. */
  pushServices: strings.max(20),
})

export const deviceSchema = z.object({
  id,
  name: z.string(),
  role: z.enum(DEVICE_ROLES).catch('watch'),
  pairedAt: z.number(),
  lastSeenAt: z.number(),
  isConnected: z.boolean(),
  takesPush: z.boolean(),
  /** Why its last push was not delivered. */
  pushProblem: textOrNull,
})

export const webStatusSchema = z.object({
  isOn: z.boolean(),
  /** Null unless it is listening. */
  url: textOrNull,
  options: webOptionsSchema,
  /** Why it is not listening, unless the user turned it off. */
  problem: textOrNull,
  devices: z.array(deviceSchema),
})

export const WEB_METHODS = {
  'web.start': {
    about:
      'Serves the workspace to paired browsers, from now on. An option that is left out stays as it was.',
    ...row,
    params: onHost.extend(webOptionsSchema.partial().shape),
    result: webStatusSchema,
  },
  'web.stop': {
    about: 'Stops that, and closes its connections. Devices stay paired.',
    ...row,
    params: onHost,
    result: webStatusSchema,
  },
  'web.status': {
    about: 'Says where it is served, and lists the devices.',
    ...row,
    params: onHost,
    result: webStatusSchema,
  },
  'web.pair': {
    about: 'Makes a code that pairs one device, and an address that holds it.',
    ...row,
    params: onHost.extend({ role: z.enum(DEVICE_ROLES), name: deviceName.optional() }),
    result: z.object({
      url: z.string(),
      code: z.string(),
      expiresAt: z.number(),
      isLoopback: z.boolean(),
    }),
  },
  'web.revoke': {
    about: "Withdraws a device's credential, and closes its connections.",
    ...row,
    params: onHost.extend({ device: z.string() }),
    result: webStatusSchema,
  },
} satisfies MethodRows
