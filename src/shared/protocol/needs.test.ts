import fc from 'fast-check'
import { expect, test } from 'vitest'
import { afterReset, markOf, needOf, needsYou, panesInNeed, worstMark } from './needs'
import { PANE_STATUSES, RESTORE_STATES, TURN_OUTCOMES } from './pane-schemas'

const pane = (fields = {}, restore = {}) => ({
  status: 'idle',
  since: 5,
  offline: false,
  attention: null,
  restore: { state: 'live', reason: null, message: null, cutOff: false, ...restore },
  ...fields,
})
const unread = (kind, at = 1) => ({ attention: { kind, at } })
const failed = (failure) => ({ lastTurn: { outcome: 'failed', failure } })
const queue = (needsUser, purpose) => ({
  queue: { prompts: [{ purpose }], hold: { needsUser, message: 'Paused.' } },
})

test('panes come worst first, then by the longest wait, and those out of reach last', () => {
  const inOrder = [
    pane({ status: 'waiting', since: 2 }),
    pane({ status: 'waiting', since: 9 }),
    pane(unread('finished'), { state: 'blocked', reason: 'cwd-missing' }),
    pane({}, { state: 'partial' }),
    pane({ ...unread('failed'), ...queue(true) }),
    pane({ ...unread('failed'), ...failed({ message: '429', limit: { resetsAt: null } }) }),
    pane(queue(true), { cutOff: true }),
    pane({ ...unread('finished'), ...queue(true) }),
    pane({ ...unread('finished'), status: 'asleep' }),
    pane({ ...unread('command'), status: 'shell' }),
    pane({ ...unread('bell'), status: 'shell' }),
    pane({ status: 'waiting', offline: true }, { state: 'blocked', reason: 'host-unreachable' }),
  ]
  const listed = panesInNeed([pane(), pane(queue(false)), ...inOrder.toReversed()])
  expect(listed.map((entry) => entry.pane)).toEqual(inOrder)
  expect(listed.map(({ need }) => need.kind).join(' ')).toBe(
    'question question not-restored turns-missing failed limited cut-off held finished command bell question',
  )
})

test('a host that is out of reach is no failed restore, and its panes are not counted', () => {
  const away = { state: 'blocked', reason: 'host-unreachable' }
  expect(needOf(pane({ offline: true }, away))).toBeNull()
  expect(needsYou(pane({ offline: true, ...unread('finished') }, away))).toBe(false)
})

test('a failure that was seen needs nothing, and keeps its mark', () => {
  const seen = pane(failed({ message: 'HTTP 400' }))
  expect([needOf(seen), markOf(seen)]).toEqual([null, 'failed'])
  expect(markOf({ ...seen, status: 'asleep' })).toBe('failed')
  expect(worstMark([pane(unread('finished')), seen])).toBe('failed')
  expect(markOf(pane({ attention: { kind: 'command', at: 1, exitStatus: 2 } }))).toBe('failed')
})

test('a cut-off turn needs nothing more once Continue is queued and can go', () => {
  expect(needOf(pane(queue(false, 'continue'), { cutOff: true }))).toBeNull()
  expect(needOf(pane(queue(true, 'continue'), { cutOff: true }))?.kind).toBe('held')
})

test('a cut-off turn tells what its agent was asking', () => {
  const message = 'Hermes was cut off while asking: Run rm -rf build'
  const asked = { attention: { kind: 'waiting', at: 1, message: 'Run rm -rf build' } }
  expect(needOf(pane(asked, { cutOff: true, message }))?.message).toBe(message)
  expect(needOf(pane(asked))?.message).toBe('It was asking: Run rm -rf build')
})

test('a limit is over just after its second, or after the minute that the agent names', () => {
  expect([90_000, 120_000].map(afterReset)).toEqual([95_000, 185_000])
})

test('no pane in trouble looks well', () => {
  const anyPane = fc.record({
    status: fc.constantFrom(...PANE_STATUSES),
    attention: fc.option(fc.record({ kind: fc.constantFrom('finished', 'failed', 'waiting') })),
    lastTurn: fc.option(fc.record({ outcome: fc.constantFrom(...TURN_OUTCOMES) })),
    restore: fc.record({ state: fc.constantFrom(...RESTORE_STATES), cutOff: fc.boolean() }),
  })
  fc.assert(
    fc.property(anyPane, (one) => {
      const isInTrouble =
        one.lastTurn?.outcome === 'failed' ||
        one.attention?.kind === 'failed' ||
        one.restore.cutOff ||
        ['blocked', 'mismatch', 'partial'].includes(one.restore.state)
      return !isInTrouble || !['idle', 'finished'].includes(markOf(one))
    }),
    { seed: 1, numRuns: 2000 },
  )
})
