import { setTimeout as delay } from 'node:timers/promises'

const LIMIT_MS = 60_000

/** Not `expect.poll`, which keeps a record of every call until the test ends, hours later. */
export async function until<T>(
  what: string,
  look: () => T | Promise<T>,
  everyMs = 50,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + LIMIT_MS; Date.now() < deadline; await delay(everyMs)) {
    const seen = await look()
    if (seen) return seen
  }
  throw new Error(`waited in vain for ${what}`)
}
