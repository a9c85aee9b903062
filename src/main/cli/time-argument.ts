// The time that `--at` names.
import { InvalidArgumentError } from 'commander'
import * as z from 'zod'

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

function afterDelay(text: string, now: Date): number | null {
  if (!/^\+?(\d{1,5}[smhd]){1,4}$/.test(text)) return null
  return [...text.matchAll(/(\d+)(\w)/g)].reduce(
    (time, [, count, unit = '']) => time + Number(count) * (UNIT_MS[unit] ?? 0),
    now.getTime(),
  )
}

function nextOnClock(text: string, now: Date): number | null {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? []
  if (!hours) return null
  const onDay = (day: number): number =>
    new Date(now.getFullYear(), now.getMonth(), day, Number(hours), Number(minutes)).getTime()
  const today = onDay(now.getDate())
  return today > now.getTime() ? today : onDay(now.getDate() + 1)
}

function onDate(text: string): number | null {
  const iso = text.replace(' ', 'T')
  // Date.parse alone would take 30 February for 2 March.
  const isValid = z.iso
    .datetime({ local: true, offset: true })
    .safeParse(iso.replace(/(T\d\d:\d\d)(?=$|[Z+-])/, '$1:00')).success
  return isValid ? Math.max(0, Date.parse(iso)) : null
}

/** @returns epoch milliseconds. A time with no offset is in this machine's time zone. */
export function parseTime(text: string, now: Date): number {
  if (text === 'now') return now.getTime()
  if (/^\d{13}$/.test(text)) return Number(text)
  const time = afterDelay(text, now) ?? nextOnClock(text, now) ?? onDate(text)
  if (time !== null) return time
  throw new InvalidArgumentError(
    'Give a delay (90m), a time of day (17:30), a date and time (2027-03-01T09:00), epoch milliseconds, or "now".',
  )
}
