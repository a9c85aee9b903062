import { expect, test } from 'vitest'
import { describeNeed, News } from './news'

const pane = (state, fields = {}) => ({
  ...{ id: 'p', agent: 'claude', host: 'local', status: 'idle', attention: null },
  restore: { state, cutOff: false },
  ...fields,
})
const finished = (at) => ({ attention: { kind: 'finished', at } })

/** What is announced as one pane goes through these views. */
function toldOf(...views) {
  const news = new News()
  news.take([])
  return views.flatMap((view) => news.take([view]).map(({ need }) => describeNeed(view, need)))
}

test('a mark from before the start is not announced, also when it hides for a while', () => {
  const restored = [pane('pending', finished(1)), pane('launched'), pane('confirmed', finished(1))]
  expect(toldOf(...restored)).toEqual([])
  expect(toldOf(...restored, pane('confirmed', finished(2)))).toEqual(['Claude Code has finished'])
})

test('a restore that fails at each start is not announced, and an agent that dies later is', () => {
  expect(toldOf(pane('pending'), pane('blocked'))).toEqual([])
  expect(toldOf(pane('live'), pane('blocked'), pane('blocked'))).toHaveLength(1)
})

test('what happened on a host while it was out of reach is announced once it is back', () => {
  const [away, back] = [true, false].map((offline) => ({ host: 'box', offline }))
  const views = [pane('pending', away), pane('live', { ...back, ...finished(1) })]
  expect(toldOf(...views, ...views)).toEqual(['Claude Code has finished on box'])
})
