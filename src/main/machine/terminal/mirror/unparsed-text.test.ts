import fc from 'fast-check'
import { expect, it } from 'vitest'
import { DEFAULT_COLOURS } from '../colours'
import { outputPieces, plainPieces } from '../test-support/streams'
import { stateOf } from '../test-support/terminal-state'
import { Mirror } from './mirror'
import { UnparsedText } from './unparsed-text'
import { createHeadless, writeNow } from './xterm'

const size = { cols: 10, rows: 5 }
const open = () => new Mirror({ type: 'open', size, scrollback: 6 }, () => DEFAULT_COLOURS)
const write = (mirror: Mirror, data: Uint8Array) => mirror.run({ type: 'write', data, live: true })
const snapshotOf = (mirror: Mirror) =>
  Buffer.from(mirror.run({ type: 'snapshot', scrollback: true }).data).toString()

function pictureOf(mirror: Mirror) {
  const viewer = createHeadless(size, 0)
  writeNow(viewer, mirror.run({ type: 'snapshot', scrollback: false }).data)
  return stateOf(viewer)
}

it('any output, with its floods put off, leaves the state of a full parse', () => {
  const joined = (pieces: string[]) => Buffer.from(pieces.join(''))
  const flood = fc.array(
    fc.tuple(plainPieces, fc.boolean()).map(([pieces, isLong]) => {
      const piece = joined(pieces)
      return isLong ? Buffer.concat([piece, Buffer.alloc(1024, 'text ')]) : piece
    }),
    { minLength: 3, maxLength: 12 },
  )
  const other = fc.oneof(outputPieces.map(joined), fc.uint8Array({ maxLength: 6 }))
  let putOff = 0
  const property = fc.property(
    fc.array(fc.tuple(other, fc.boolean(), flood), { minLength: 1, maxLength: 3 }),
    (rounds) => {
      const [quick, full] = [open(), open()]
      for (const [first, isGuarded, pieces] of rounds) {
        for (const mirror of [quick, full]) mirror.run({ type: 'guard', on: isGuarded })
        for (const data of [first, ...pieces]) {
          const { replies, events } = write(full, data)
          if (quick.putOff(data)) {
            putOff++
            expect([replies, events]).toEqual(['', []])
          } else expect(write(quick, data)).toMatchObject({ replies, events })
        }
        expect(pictureOf(quick)).toEqual(pictureOf(full))
        expect(snapshotOf(quick)).toBe(snapshotOf(full))
      }
    },
  )
  fc.assert(property, { seed: 1, numRuns: 300 })
  expect(putOff).toBeGreaterThan(500)
})

it('lines that later ones push out are never parsed, but their colours hold', () => {
  const terminal = createHeadless(size, 6)
  let lineFeeds = 0
  terminal.onLineFeed(() => lineFeeds++)
  const unparsed = new UnparsedText(terminal)
  const lines = 'some text\r\n'.repeat(100)
  for (const text of [`\x1b[4m\x1b[0m\x1b[31m${lines}`, `\x1b[1m${lines}`, lines])
    expect(unparsed.offer(Buffer.from(text))).toBe(true)
  unparsed.parse()
  const cell = terminal.buffer.active.getLine(0).getCell(0)
  expect([lineFeeds, cell.getFgColor(), !!cell.isBold(), !!cell.isUnderline()]).toEqual([
    100,
    1,
    true,
    false,
  ])
})

it('a picture of a flood needs only its last rows, in the colours that came before', () => {
  const unparsed = new UnparsedText(createHeadless(size, 1000))
  unparsed.offer(Buffer.from(`\x1b[31m${'x'.repeat(1024)}\r\n`))
  expect(unparsed.ending()).toBeNull()
  const last = 'last\r\n'.repeat(11)
  unparsed.offer(Buffer.from(last))
  expect(unparsed.ending().toString()).toBe(`\x1b[31m${last}`)
})

it.each(['\x07', '\x1b[6n', '\u009b6n', '\x1b]0;title\x07', 'a\n', '\x1b[3'])(
  'output with %j is not put off',
  (control) => {
    expect(open().putOff(Buffer.from('text\r\n'.repeat(200) + control))).toBe(false)
  },
)
