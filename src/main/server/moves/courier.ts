// Carries a parcel from one machine to another, through this host.
import { setTimeout as delay } from 'node:timers/promises'
import { PARCEL_PIECE_BYTES } from '../../../shared/protocol/moves'
import type { Machine } from '../../machine/machine'
import type { Typing } from '../typing'

/** Enough to keep a slow link busy, and few enough that a key does not wait long behind them. */
const PIECES_AT_ONCE = 3
/** While the user types, pieces rest for up to this long, so that few keys meet one. */
const REST_FOR_KEYS = { mostMs: 2000, lookEveryMs: 100 }

export interface Route {
  from: Machine
  to: Machine
  parcel: string
  typing: Typing
}

export async function carry(
  { from, to, parcel, size, typing }: Route & { size: number },
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<void> {
  let [next, sent, hasFailed] = [0, 0, false]
  const carryPieces = async (): Promise<void> => {
    while (next < size) {
      signal.throwIfAborted()
      const offset = next
      next += PARCEL_PIECE_BYTES
      const piece = await from.call('parcel.read', { parcel, offset })
      await to.call('parcel.write', { parcel, size, offset, piece })
      // The caller has already been told, and must not be shown progress after that.
      if (hasFailed) return
      sent += PARCEL_PIECE_BYTES
      onProgress(Math.min(1, Math.floor((100 * sent) / size) / 100))
      const { mostMs, lookEveryMs } = REST_FOR_KEYS
      for (let ms = 0; ms < mostMs && typing.isUnderWay && next < size; ms += lookEveryMs)
        await delay(lookEveryMs)
    }
  }
  const stopAll = (error: unknown): never => {
    next = size
    hasFailed = true
    throw error
  }
  await Promise.all(Array.from({ length: PIECES_AT_ONCE }, () => carryPieces().catch(stopAll)))
}

/** A machine that is out of reach clears its parcels away by itself, later. */
export function discardParcel(parcel: string, ...machines: Machine[]): void {
  for (const machine of machines) machine.call('parcel.discard', { parcel }).catch(() => {})
}

/** Stops waiting when the signal comes. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
