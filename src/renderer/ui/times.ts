const MINUTE_MS = 60_000
const DAY_MINUTES = 24 * 60

export function fullTime(time: string | number): string {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })
}

/** As short as a narrow list needs. */
export function ago(time: string, now: number): string {
  const date = new Date(time)
  const minutes = Math.floor((now - date.getTime()) / MINUTE_MS)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes}m`
  if (minutes < DAY_MINUTES) return `${Math.floor(minutes / 60)}h`
  if (minutes < 7 * DAY_MINUTES) return `${Math.floor(minutes / DAY_MINUTES)}d`
  const isThisYear = date.getFullYear() === new Date(now).getFullYear()
  return date.toLocaleDateString([], {
    month: 'short',
    ...(isThisYear ? { day: 'numeric' } : { year: 'numeric' }),
  })
}

export function duration(ms: number): string {
  const minutes = Math.floor(Math.max(0, ms) / MINUTE_MS)
  if (minutes < 1) return `${Math.floor(Math.max(0, ms) / 1000)} s`
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

/** A time of day, with its date unless that is today. */
export function clockTime(time: number, now: number): string {
  const date = new Date(time)
  const isToday = date.toDateString() === new Date(now).toDateString()
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const)
  return date.toLocaleString([], { ...day, hour: 'numeric', minute: '2-digit' })
}
