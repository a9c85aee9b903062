const EARLIEST = Date.UTC(2000, 0)
/** Clocks and time zones differ, but a session dated further ahead would top the list for ever. */
const AHEAD_MS = 24 * 60 * 60 * 1000
/** Some stores round their times down to a whole second. */
export const ROUNDING_MS = 1000

/** Epoch milliseconds from a date in text, seconds or milliseconds. Null if it cannot be right. */
export function timeOf(written: unknown): number | null {
  const number = typeof written === 'string' ? Number(written) || Date.parse(written) : written
  if (typeof number !== 'number') return null
  const time = Math.round(number < 1e11 ? number * 1000 : number)
  return time >= EARLIEST && time < Date.now() + AHEAD_MS ? time : null
}
