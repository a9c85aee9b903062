import fc from 'fast-check'
import { expect, test } from 'vitest'
import { RoundTrip } from './round-trip'

function shownAfterEach(samples) {
  const roundTrip = new RoundTrip()
  return samples.map((ms) => {
    roundTrip.add(ms)
    return roundTrip.shownMs
  })
}

test('a round trip that jitters between 5 and 60 ms changes on under one heartbeat in twenty', () => {
  const samples = fc.sample(fc.noBias(fc.integer({ min: 5, max: 60 })), { seed: 1, numRuns: 600 })
  const changes = shownAfterEach(samples).filter((ms, at, all) => ms !== all[at - 1])
  expect(changes.length).toBeLessThan(30)
})

test('the first heartbeat is shown at once, a slow one is not, and a lasting change is', () => {
  const shown = shownAfterEach([19.2, 20, 900, ...Array(12).fill(21), ...Array(8).fill(200)])
  expect([...new Set(shown)]).toEqual([20, 200])
  expect(shownAfterEach([80, 0.3])).toEqual([80, 1])
})
