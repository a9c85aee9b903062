import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../test-support'
import { sessionPromptedIn } from './prompt-log'

const [A, B] = ['a', 'b'].map((digit) => `${digit.repeat(8)}-0000-7000-8000-000000000000`)
const AT = Date.UTC(2026, 0, 1)
const line = (session_id, text, seconds = 0) =>
  JSON.stringify({ session_id, ts: AT / 1000 + seconds, text })

test.each([
  ['its own prompt', [line(B, 'other words'), line(A, 'fix the test')], {}, A],
  ['the same words, earlier', [line(A, 'fix the test', -5)], {}, null],
  ['the same words, much later', [line(A, 'fix the test', 60)], {}, null],
  ['the same words in two sessions', [line(A, 'fix the test'), line(B, 'fix the test')], {}, null],
  ['one of the two is known', [line(A, 'fix the test'), line(B, 'fix the test')], { known: B }, B],
  ["another pane's session", [line(A, 'fix the test')], { taken: [A] }, null],
  ['a new session', [line(B, 'fix the test')], { known: A }, B],
  ['an edited prompt', [line(A, 'fix that test')], { known: A }, A],
  ["only someone else's prompt", [line(B, 'other words')], { known: A }, `left ${A}`],
  [
    'an edited prompt in a new session',
    [line(B, 'fix the tests in a.ts')],
    { known: A, entered: { line: 'fix the tests in @a', at: AT } },
    B,
  ],
  ['a like prompt, seconds later', [line(B, 'fix that test', 5)], {}, null],
  ['a recalled prompt', [line(A, 'anything')], { known: A, entered: { line: '', at: AT } }, A],
  [
    'a recalled prompt in a new session',
    [line(B, 'anything')],
    { known: A, entered: { line: '', at: AT } },
    `left ${A}`,
  ],
  [
    'a command after leaving',
    [],
    { known: A, wasLeft: true, entered: { line: '/model', at: AT } },
    `left ${A}`,
  ],
  ['an answer to a dialog', [], { known: A, entered: { line: '', at: AT } }, A],
  ['a command', [], { known: A, entered: { line: '/model', at: AT } }, A],
  ['a prompt as an argument', [line(A, 'an argument')], { entered: null }, A],
  ['garbled lines', ['{"session_id', line('../x', 'fix the test'), '\0\0'], {}, null],
])('%s', (_, lines, clues, expected) => {
  const store = scratchFolder()
  put(join(store, 'history.jsonl'), lines.join('\n'))
  const usual = { entered: { line: 'fix the test', at: AT }, known: null, startedAt: AT, taken: [] }
  const found = sessionPromptedIn(store, ['an argument'], { ...usual, ...clues })
  expect(found?.wasLeft ? `left ${found.id}` : (found?.id ?? null)).toBe(expected)
})
