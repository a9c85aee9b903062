import { expect, test } from 'vitest'
import { resumeRequest, words } from '../test-support'
import { amp } from './descriptor'

test.each(['', '-m high', 'last', 'threads continue T-1', 't c'])(
  '"amp %s" is a conversation',
  (line) => {
    expect(amp.classify(words(line))).toBe('conversation')
  },
)

test.each(['-x hello', '-ox hello', '--no-tui', 'login', 'threads list', 't c T-1 -x hello'])(
  '"amp %s" is passed through',
  (line) => expect(amp.classify(words(line))).toBe('other'),
)

test('a fresh start keeps the settings and names no thread', () => {
  expect(amp.resume(resumeRequest('threads continue T-1 -m high', null)).args).toEqual([
    '-m',
    'high',
  ])
})
