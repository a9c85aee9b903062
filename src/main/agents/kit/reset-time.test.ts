import fc from 'fast-check'
import { expect, test } from 'vitest'
import { failureFrom } from './failures'
import { resetTimeIn } from './reset-time'

const MINUTE = 60_000
const DAY = 1440 * MINUTE
const NOW = Date.parse('2026-07-01T12:00:30Z')
const ZONES = [
  'UTC',
  'Europe/London',
  'America/Los_Angeles',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'Pacific/Kiritimati',
]
/** Days on which the clocks of those zones change, and a new year. */
const EDGES = [
  '2026-03-08',
  '2026-03-29',
  '2026-04-04',
  '2026-10-03',
  '2026-10-25',
  '2026-11-01',
  '2027-01-01',
].map(Date.parse)

function partsAt(moment: number, timeZone: string) {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone,
    dateStyle: 'medium',
    timeStyle: 'short',
  })
  return Object.fromEntries(format.formatToParts(moment).map(({ type, value }) => [type, value]))
}

const WORDINGS = {
  claude(moment, now, zone) {
    const { year, month, day, hour, minute, dayPeriod } = partsAt(moment, zone)
    const time = `${hour}${minute === '00' ? '' : `:${minute}`}${dayPeriod.toLowerCase()}`
    const date = `${month} ${day}${year === partsAt(now, zone).year ? '' : `, ${year}`} at `
    return `You've hit your limit · resets ${moment - now > 22 * 60 * MINUTE ? date : ''}${time} (${zone})`
  },
  codex(moment, now, zone) {
    const { year, month, day, hour, minute, dayPeriod } = partsAt(moment, zone)
    const isToday = moment - now < DAY && day === partsAt(now, zone).day
    return `Buy credits or try again at ${isToday ? '' : `${month} ${day}th, ${year} `}${hour}:${minute} ${dayPeriod}.`
  },
}

test.each(Object.entries(WORDINGS))(
  "%s's wording gives back its time, in any zone and season",
  (name, word) => {
    const nows = fc.tuple(fc.constantFrom(...EDGES), fc.integer({ min: -2 * DAY, max: DAY }))
    const waits = fc.oneof(fc.integer({ min: 0, max: DAY }), fc.integer({ min: 0, max: 20 * DAY }))
    const property = fc.property(
      nows,
      waits,
      fc.constantFrom(...ZONES),
      ([edge, off], wait, zone) => {
        const now = edge + off
        const moment = now + wait - ((now + wait) % MINUTE)
        const found = resetTimeIn(
          word(moment, now, zone),
          now,
          name === 'codex' ? zone : 'Asia/Tokyo',
        )
        // In an hour that comes twice, the words cannot say which is meant.
        expect(partsAt(found, zone)).toEqual(partsAt(moment, zone))
        expect([0, 30, 60]).toContain((moment - found) / MINUTE)
      },
    )
    fc.assert(property, { seed: 16, numRuns: 300 })
  },
)

test.each([
  ['resets 3pm (Europe/London)', Date.parse('2026-07-01T14:00Z')],
  ['resets 1pm (Europe/London)', Date.parse('2026-07-01T12:00Z')],
  ['resets 12am (UTC)', Date.parse('2026-07-02T00:00Z')],
  ['resets Jul 4, 9am (UTC)', Date.parse('2026-07-04T09:00Z')],
  ['Please try again in 1m30.5s.', NOW + 90_500],
  ['Please retry in 250ms', NOW + 250],
  ['Try again in 4 days 2 hours 3 minutes.', NOW + 4 * DAY + 123 * MINUTE],
  ["{'resets_at': 1782990000}", 1_782_990_000_000],
  ['resets 3pm (Middle/Nowhere)', null],
  ['Please try again later.', null],
  ['try again in 2 months', null],
  ['try again in 999999 days', null],
])('%s', (text, moment) => expect(resetTimeIn(text, NOW)).toBe(moment))

test("a failure is the provider's message on one short line, with no secret", () => {
  const said = JSON.stringify({
    error: { message: `No "luck"\nwith API_KEY=abcd1234efgh ${'x '.repeat(400)}` },
  })
  const { message, limit } = failureFrom(said)
  expect(message).toMatch(/^No "luck" with API_KEY=<secret> x x.*…$/)
  expect([message.length, limit]).toEqual([300, undefined])
  expect(failureFrom(' ')).toBeUndefined()
})

test('only a limit has a reset time', () => {
  expect(failureFrom('500 at req-429-a. Try again in 5s.')).toEqual({ message: expect.any(String) })
  expect(failureFrom('429. Try again in 5s.', { at: NOW }).limit).toEqual({ resetsAt: NOW + 5000 })
  expect(failureFrom('Too Many Requests', { resetsAt: Number.NaN }).limit).toEqual({
    resetsAt: null,
  })
})
