// Finds when a rate limit resets, in an agent's or a provider's words.

const MINUTE_MS = 60_000
const DAY_MS = 86_400_000
/** A time of day that passed this recently is today's. Agents drop the seconds, and clocks differ. */
const JUST_PASSED_MS = 5 * MINUTE_MS
/** No limit lasts longer, so a later time has been misread. */
const FARTHEST_MS = 400 * DAY_MS
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: 3_600_000, d: DAY_MS }

const LEAD = String.raw`\b(?:resets?|try again|retry)`
/** "resets 3pm (Europe/London)", "resets Jan 3, 2027 at 7:30pm", "try again at Jan 3rd, 2027 7:30 PM" */
const CLOCK_TIME = new RegExp(
  String.raw`${LEAD}(?: at| on)? (?:(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?` +
    String.raw`(?:, (?<year>\d{4}))?(?:,| at)? )?(?<hour>1[0-2]|[1-9])(?::(?<minute>[0-5]\d))?` +
    String.raw`\s?(?<half>[ap])m\b(?: \((?<zone>[^()]{1,60})\))?`,
  'i',
)
const AMOUNT = String.raw`(\d{1,9}(?:\.\d{1,12})?) ?(ms|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])`
/** "try again in 1m30.5s", "resets in 4 days 2 hours" */
const DURATION = new RegExp(`${LEAD} (?:in|after) ((?:${AMOUNT},? ?(?:and )?){1,4})`, 'i')
/** A field of a provider's answer, in seconds. */
const EPOCH = /\bresets?_at['"]?: ?['"]?(\d{10})\b/

/** Gives what the zone's clocks show at a moment, as if that were a time in UTC. Null for an unknown zone. */
function clockOf(timeZone: string | undefined): ((moment: number) => number) | null {
  const numeric = 'numeric' as const
  const date = { year: numeric, month: numeric, day: numeric }
  const time = { hour: numeric, minute: numeric, hourCycle: 'h23' } as const
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, ...date, ...time })
    return (moment) => {
      const parts = format.formatToParts(moment)
      const part = (name: string): number => Number(parts.find(({ type }) => type === name)?.value)
      return Date.UTC(part('year'), part('month') - 1, part('day'), part('hour'), part('minute'))
    }
  } catch {
    return null
  }
}

/** There are two in the hour that a change of clocks repeats, and none in one that it skips. */
function momentsShowing(shown: number, clock: (moment: number) => number): number[] {
  return [shown - DAY_MS, shown + DAY_MS]
    .map((near) => shown - (clock(near) - near))
    .filter((moment) => clock(moment) === shown)
}

function atClockTime(text: string, now: number, usualZone: string | undefined): number | null {
  const said = CLOCK_TIME.exec(text)?.groups
  const clock = said && clockOf(said.zone ?? usualZone)
  if (!said || !clock) return null
  const { month, day, year, hour, minute = '0', half = '' } = said
  const hours = (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)
  const today = Math.floor(clock(now) / DAY_MS) * DAY_MS
  const thisYear = new Date(today).getUTCFullYear()
  const dayIn = (inYear: number): number =>
    Date.UTC(inYear, MONTHS.indexOf(month?.toLowerCase() ?? ''), Number(day))
  const days = month
    ? (year ? [Number(year)] : [thisYear, thisYear + 1]).map(dayIn)
    : [today - DAY_MS, today, today + DAY_MS]
  const moments = days
    .flatMap((start) => momentsShowing(start + (hours * 60 + Number(minute)) * MINUTE_MS, clock))
    .filter((moment) => moment > now - JUST_PASSED_MS)
  return moments.length > 0 ? Math.min(...moments) : null
}

function afterDuration(text: string, now: number): number | null {
  const said = DURATION.exec(text)?.[1]?.toLowerCase()
  if (!said) return null
  const msOf = ([, amount, unit = '']: RegExpExecArray): number =>
    Number(amount) * (UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0)
  const amounts = [...said.matchAll(new RegExp(AMOUNT, 'g'))].map(msOf)
  return now + Math.round(amounts.reduce((sum, ms) => sum + ms, 0))
}

export function isLikelyReset(moment: number, now: number): boolean {
  return Math.abs(moment - now) < FARTHEST_MS
}

/**
 * In epoch milliseconds. Null when the text gives no time, or one in a zone that is not known.
 * @param now when the text was written
 * @param zone for a time of day that names none. The default is this process's.
 */
export function resetTimeIn(text: string, now: number, zone?: string): number | null {
  const epoch = EPOCH.exec(text)?.[1]
  const moment = epoch
    ? Number(epoch) * 1000
    : (atClockTime(text, now, zone) ?? afterDuration(text, now))
  return moment !== null && isLikelyReset(moment, now) ? moment : null
}
