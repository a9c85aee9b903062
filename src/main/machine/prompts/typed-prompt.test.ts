import { expect, test } from 'vitest'
import { asTyped, endsAtCursor } from './typed-prompt'

test.each(['see @READ', 'see ./READ', 'see src/ma', 'see ~', 'use $skill', 'fix #12', 'so \\'])(
  'a space follows "%s"',
  (text) => expect(asTyped(text)).toBe(`${text} `),
)

test.each(['see @README.md first', 'Do this:', 'one\ntwo'])('"%s" is typed as it is', (text) =>
  expect(asTyped(text)).toBe(text),
)

test('a wrapped text is found only where it ends in the row of the cursor', () => {
  const rows = ['   and then remem', '   ber walrus', '', 'Allow once']
  const at = (row: number) => ({
    rows,
    strongRows: rows,
    cursor: { row, column: 0, isVisible: true },
    takesPaste: true,
  })
  const text = 'A start that is off the screen, and then remember walrus'
  expect([0, 1, 3].map((row) => endsAtCursor(at(row), text))).toEqual([false, true, false])
})

test('an input of one row is found by the end of the text, if that is long enough to tell', () => {
  const screenWith = (row: string) => ({ rows: ['────', row], cursor: { row: 1 } })
  const text = 'A long start.\nremember whale'
  expect(
    ['remember whale', 'whale', 'remember'].map((row) => endsAtCursor(screenWith(row), text)),
  ).toEqual([true, false, false])
})
