import { expect, test } from 'vitest'
import { findTurn } from './turn-end'

const START = Date.UTC(2026, 0)
const said = (role, text, seconds) => ({ entries: [{ role, text }], time: START + seconds * 1000 })
const transcript = [
  ...[said('user', 'go on', 0), said('assistant', 'one', 1), null],
  ...[said('user', 'go on', 10), said('assistant', 'two', 11), said('assistant', 'a timer', 15)],
  ...[said('user', 'use API_KEY=sk-abcdef0123456789abcdef', 20), said('assistant', 'three', 21)],
]
const find = (prompt, from, to, isNextUnprompted = false) =>
  findTurn(transcript, {
    prompt,
    notBefore: START + from * 1000,
    endedAt: START + to * 1000,
    isNextUnprompted,
  })

test('turns with the same prompt are told apart by time', () => {
  expect([find('go on', -5, 2), find('go on', -5, 12)]).toEqual([
    { start: 0, end: 3 },
    { start: 3, end: 6 },
  ])
})

test('a turn ends before one that the agent began itself, which can be found too', () => {
  expect([find('go on', -5, 12, true), find(null, 10, 16)]).toEqual([
    { start: 3, end: 5 },
    { start: 3, end: 6 },
  ])
})

test('a masked prompt is found, and a turn that was never saved is not taken for an earlier one', () => {
  expect(find('use API_KEY=<secret>', 10, 22)).toEqual({ start: 6, end: 8 })
  expect(find('go on', 20, 30)).toBeNull()
})
