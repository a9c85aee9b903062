import { expect, test } from 'vitest'
import { DEFAULT_COLOURS } from '../colours'
import { Mirror } from './mirror'

function noticesOf(output, live = true) {
  const open = { type: 'open', size: { cols: 80, rows: 24 }, scrollback: 10 }
  const mirror = new Mirror(open, () => DEFAULT_COLOURS)
  const { events } = mirror.run({ type: 'write', data: Buffer.from(output), live })
  mirror.dispose()
  return events.filter(({ type }) => type === 'notice').map(({ text }) => text)
}

test.each([
  ['a bell', '\x07', ['']],
  ['a thousand bells', '\x07'.repeat(1000), ['']],
  ['the BEL that ends a title', '\x1b]0;title\x07', []],
  ['OSC 9, then a bell', '\x1b]9;Built; 3 warnings\x07\x07', ['Built; 3 warnings']],
  ['OSC 9 that starts with a count', '\x1b]9;4 tests failed\x1b\\', ['4 tests failed']],
  ['progress and a folder', '\x1b]9;4;1;50\x07\x1b]9;4\x07\x1b]9;9;C:\\app\x07', []],
  ['OSC 777', '\x1b]777;notify;make;done; at last\x07', ['make: done; at last']],
  ['another use of OSC 777', '\x1b]777;preexec\x07', []],
  ['OSC 99', '\x1b]99;;Hello\x1b\\', ['Hello']],
  [
    'OSC 99 in parts',
    '\x1b]99;i=1:d=0;make\x1b\\\x1b]99;i=1:p=body:e=1;ZG9uZQ==\x1b\\',
    ['make: done'],
  ],
  ['an unfinished OSC 99, and its query', '\x1b]99;i=1:d=0;make\x1b\\\x1b]99;i=2:p=?;\x1b\\', []],
])('%s', (_, output, expected) => {
  expect(noticesOf(output)).toEqual(expected)
})

test('output that is replayed rings no bell', () => {
  expect(noticesOf('\x07\x1b]9;old\x07', false)).toEqual([])
})
