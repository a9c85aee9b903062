// This browser as a paired device. Its credential is in localStorage and not in a cookie, which
// every other server on localhost would be sent too.
import type { DeviceRole } from '../../shared/protocol/roles'
import type { OwnDevice } from '../../shared/protocol/web'

const KEY = 'pairing'
const REVOKED_KEY = 'revoked'
const REQUEST_LIMIT_MS = 8000

const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ }
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  macOS: /Mac/,
  Windows: /Windows/,
  Linux: /Linux/,
}

interface Pairing {
  credential: string
  /** As the host last said. It only chooses which page is loaded. */
  role?: DeviceRole
}

export function storedPairing(): Pairing | null {
  return JSON.parse(localStorage.getItem(KEY) ?? 'null')
}

/** Another tab has paired again, perhaps in a role that gets another page, or has unpaired. */
export function reloadWhenPairingChanges(): void {
  addEventListener('storage', ({ key }) => key === KEY && location.reload())
}

export function wasRevoked(): boolean {
  return sessionStorage.getItem(REVOKED_KEY) !== null
}

/** The reload takes all that was on screen away. */
function forgetPairing(): void {
  localStorage.removeItem(KEY)
  sessionStorage.setItem(REVOKED_KEY, '')
  location.reload()
}

export async function askServer<Answer>(
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  const credential = storedPairing()?.credential
  const response = await fetch(`/api/${path}`, {
    ...{
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_LIMIT_MS),
    },
    headers: { Authorization: `Bearer ${credential}` },
  }).catch(() => null)
  // A proxy's own error page, or its own sign-in, is no answer of the host's.
  const answer = await response?.json().catch(() => null)
  if (!response || !answer) throw new Error('Reprise cannot be reached.')
  // Another tab may have paired again since this was asked.
  if (answer.isUnpaired && credential === storedPairing()?.credential) forgetPairing()
  if (!response.ok) throw new Error(answer.message)
  return answer
}

export async function lookUpDevice(): Promise<OwnDevice> {
  const device = await askServer<OwnDevice>('GET', 'device')
  localStorage.setItem(KEY, JSON.stringify({ ...storedPairing(), role: device.role }))
  return device
}

export async function pair(code: string): Promise<void> {
  const first = (kinds: Record<string, RegExp>): string | undefined =>
    Object.keys(kinds).find((name) => kinds[name]?.test(navigator.userAgent))
  const name = [first(BROWSERS) ?? 'A browser', first(SYSTEMS)].filter(Boolean).join(' on ')
  localStorage.setItem(
    KEY,
    JSON.stringify(await askServer<Pairing>('POST', 'pair', { code, name })),
  )
  sessionStorage.removeItem(REVOKED_KEY)
  // So that a phone does not clear the credential away when it is short of room.
  void navigator.storage?.persist()
}

export async function unpair(): Promise<void> {
  await askServer('DELETE', 'device')
  forgetPairing()
}
