import { expect, test } from 'vitest'
import { ranked } from './rank'

const ITEMS = ['Reopen closed pane', 'Close pane', 'Split right', 'Café (old)', 'Disclose']

test.each([
  ['', ITEMS],
  ['close', ['Close pane', 'Reopen closed pane', 'Disclose']],
  ['pane close', ['Close pane', 'Reopen closed pane']],
  ['sr', ['Split right']],
  ['CAFE (', ['Café (old)']],
  ['zebra', []],
])('"%s"', (typed, found) => {
  expect(ranked(ITEMS, typed, String)).toEqual(found)
})
