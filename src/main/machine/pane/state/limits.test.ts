import { expect, test } from 'vitest'
import { timeToContinue } from './limits'

const MINUTE = 60_000
const NOW = 1000 * MINUTE + 1

const limited = (resetsAt) => ({
  ...{ sessionId: 'a', endedAt: NOW, outcome: 'failed' },
  failure: { message: 'Limit', limit: { resetsAt } },
})

function waitAfter(turns, record = {}) {
  const time = timeToContinue({ turns, record: { session: { id: 'a' }, ...record } }, NOW)
  return time && time - NOW
}

test('a Continue comes just after the reset, or after the minute that the agent names', () => {
  expect(waitAfter([limited(NOW + 30_000)])).toBe(35_000)
  expect(waitAfter([limited(1002 * MINUTE)])).toBe(3 * MINUTE + 4999)
})

test('limits in a row are continued ever more slowly, whatever time they give', () => {
  const waits = [1, 2, 3, 4, 100].map((count) => waitAfter(Array(count).fill(limited(NOW))))
  expect(waits).toEqual([0, 1, 2, 4, 60].map((minutes) => minutes * MINUTE + 5000))
})

test.each([
  ['no time', limited(null), {}],
  ['a Continue already', { ...limited(NOW), continueId: 'q' }, {}],
  ['a limit of long ago', { ...limited(NOW - 60 * MINUTE), endedAt: 1 }, {}],
  ['a queue that the user paused', limited(NOW), { queuePause: 'user' }],
  ['another conversation', limited(NOW), { session: { id: 'b' } }],
])('a turn with %s is not continued', (_, turn, record) => {
  expect(waitAfter([turn], record)).toBeNull()
})
