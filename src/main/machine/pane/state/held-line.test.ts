import fc from 'fast-check'
import { expect, test } from 'vitest'
import { EMPTY_LINE, editLine } from './held-line'

function after(...chunks) {
  const result = { text: '', entered: [], hasInput: false, request: null }
  let line = EMPTY_LINE
  for (const keys of chunks) {
    const edit = editLine(line, keys, (text) => !text.startsWith('/'))
    line = edit.line
    result.entered.push(...edit.entered)
    result.hasInput ||= edit.hasInput
    result.request ??= edit.request
  }
  return { ...result, text: line.text }
}

test.each([
  ['Backspace takes a whole character', ['ab👩‍💻', '\x7f', '\x7f', 'c'], 'ac', []],
  ['Ctrl+W takes a word', ['fix the bug ', '\x17'], 'fix the ', []],
  ['Ctrl+C and Ctrl+U clear the line', ['a', '\x03', 'b', '\x15', 'c'], 'c', []],
  ['Enter ends a line', ['one', '\r', 'tw', 'o'], 'two', ['one']],
  ['a line that cannot be sent stays', ['/model', '\r'], '/model\n', []],
  ['Shift+Enter in its forms', ['a', '\n', 'b', '\x1b\r', 'c', '\x1b[13;2u'], 'a\nb\nc\n', []],
  ['a bracketed paste sends nothing', ['\x1b[200~a\r\nb\x03\r\x1b[201~'], 'a\nb\n', []],
  ['nor does a bare one', ['a\rb\r'], 'a\nb\n', []],
  ['kitty keys', ['x', '\x1b[99;5u', '\x1b[97:65;2u', '\x1b[97;1:3u', '\x1b[13u'], '', ['A']],
])('%s', (_, chunks, text, entered) => {
  expect(after(...chunks)).toMatchObject({ text, entered })
})

test('keys that say nothing wake nothing', () => {
  const keys = ['\x1b', '\x1b[A', '\x1bOB', '\x1b[3~', '\t', '\x03', '\x04', '\x7f', '\x1b[27u']
  const reports = ['\x1b[I', '\x1b[<0;5;5M', '\x1b[M !!', '\x1b]11;rgb:0/0/0\x07', '\x1bb']
  const nothing = { text: '', entered: [], hasInput: false, request: null }
  expect(after(...keys, ...reports, '\x1b[99999999u', '\x1b[27;5;99~')).toEqual(nothing)
})

test('a paste is the same however it is cut', () => {
  const piece = fc.constantFrom('a', 'é', ' ', '\r', '\r\n', '\t', '\x1b', '[201', '\x1a')
  const property = fc.property(fc.array(piece), fc.nat(), fc.nat(), (pieces, one, two) => {
    const rest = `${pieces.join('')}\x1b[201~`
    const [first, second] = [one % rest.length, two % rest.length].sort((a, b) => a - b)
    const cut = [rest.slice(0, first), rest.slice(first, second), rest.slice(second)]
    expect(after('\x1b[200~', ...cut, 'z')).toEqual(after(`\x1b[200~${rest}`, 'z'))
    expect(after('\x1b[200~', ...cut)).toMatchObject({ entered: [], request: null })
  })
  fc.assert(property, { seed: 5, numRuns: 500 })
})
