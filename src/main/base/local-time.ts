/** By this machine's clock, as in `2027-03-01 09:00`. */
export function localTime(at: number | string | Date): string {
  const time = new Date(at)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ')
}
