// The few requests that a page makes outside the host protocol: to pair, and about its own device.
import type { IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import * as z from 'zod'
import type { OwnDevice } from '../../../shared/protocol/web'
import { deviceName } from '../../../shared/protocol/web-methods'
import { parseJson } from '../../agents/kit/files'
import type { Devices } from './devices'
import type { Pairing } from './pairing'
import type { Pusher } from './pusher'
import { type StoredDevice, subscriptionSchema } from './web-file'

const MOST_BODY_BYTES = 8192

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

export interface ApiNeeds {
  devices: Devices
  pairing: Pairing
  pusher: Pusher
}

export function requireDevice(devices: Devices, credential = ''): StoredDevice {
  const device = devices.withCredential(credential)
  if (!device) throw new Refusal(401, 'This device is not paired, or has been revoked.')
  devices.saw(device.id)
  return device
}

function credentialOf({ headers }: IncomingMessage): string {
  return headers.authorization?.replace(/^Bearer /, '') ?? ''
}

async function bodyOf<Body>(request: IncomingMessage, schema: z.ZodType<Body>): Promise<Body> {
  if (!(Number(request.headers['content-length']) <= MOST_BODY_BYTES))
    throw new Refusal(413, `A request must state its length, of ${MOST_BODY_BYTES} bytes at most.`)
  const body = parseJson(await text(request), schema)
  if (body === null) throw new Refusal(400, 'The request was not understood.')
  return body
}

async function pair({ devices, pairing }: ApiNeeds, request: IncomingMessage): Promise<object> {
  const { code, name } = await bodyOf(request, z.object({ code: z.string(), name: deviceName }))
  const offer = pairing.take(code)
  if (offer === 'too-many-tries')
    throw new Refusal(429, 'Too many wrong codes were tried. Make a new one.')
  if (offer === 'wrong')
    throw new Refusal(403, 'That code is wrong, has been used, or has expired. Make a new one.')
  const credential = devices.add(offer.name ?? name, offer.role)
  // A browser that pairs again forgets its earlier credential, which must not stay valid.
  const earlier = devices.withCredential(credentialOf(request))
  if (earlier) devices.revoke(earlier.id)
  return { credential, role: offer.role }
}

export async function answerApi(needs: ApiNeeds, request: IncomingMessage): Promise<object> {
  const { devices, pusher } = needs
  const route = `${request.method} ${request.url}`
  if (route === 'POST /api/pair') return pair(needs, request)
  const { id, name, role, push } = requireDevice(devices, credentialOf(request))
  switch (route) {
    case 'GET /api/device':
      return { name, role, pushKey: pusher.publicKey, takesPush: push !== null } satisfies OwnDevice
    case 'DELETE /api/device':
      devices.revoke(id)
      return {}
    case 'PUT /api/push': {
      const subscription = await bodyOf(request, subscriptionSchema)
      const refusal = pusher.refusalOf(subscription)
      if (refusal) throw new Refusal(400, refusal)
      devices.change(id, { push: subscription })
      devices.pushProblems.delete(id)
      return {}
    }
    case 'DELETE /api/push':
      devices.change(id, { push: null })
      return {}
    default:
      throw new Refusal(404, 'There is no such request.')
  }
}
