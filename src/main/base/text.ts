import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/**
 * The one way from a whole file or input to text. It is the WHATWG decode algorithm: a byte order
 * mark chooses UTF-8 or UTF-16 and is dropped, and bytes without one are read as UTF-8.
 */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes)
}
