import fc from 'fast-check'
import { expect, it } from 'vitest'
import { resizeTerminal } from '../../../../shared/terminal/resize'
import { DEFAULT_COLOURS } from '../colours'
import { createViewerTerminal } from '../test-support/harness'
import { outputPieces } from '../test-support/streams'
import { linksOf, stateOf } from '../test-support/terminal-state'
import { finishedLength } from '../unfinished-tail'
import { Mirror } from './mirror'
import { coreOf, writeNow } from './xterm'

const size = { cols: 10, rows: 5 }
const scrollback = 6

function viewerOf(...outputs: (Uint8Array | string | undefined)[]) {
  const viewer = createViewerTerminal(scrollback)
  resizeTerminal(viewer, size)
  for (const output of outputs) writeNow(viewer, output ?? '')
  return viewer
}

const openMirror = (lines = scrollback) =>
  new Mirror({ type: 'open', size, scrollback: lines }, () => DEFAULT_COLOURS)

/**
 * At the right edge xterm itself goes wrong, in ways that no output can draw again: cells overlap
 * after a wide character with wrapping off, and a lone accent pushes the cursor out of the row.
 */
function corruptsRightEdge(stream: string): boolean {
  const terminal = viewerOf()
  return [...stream].some((character) => {
    writeNow(terminal, character)
    const { cursorX } = terminal.buffer.active
    const isWide = ((coreOf(terminal)._inputHandler._parser.precedingJoinState >> 1) & 3) === 2
    return (
      cursorX > size.cols || (isWide && !terminal.modes.wraparoundMode && cursorX >= size.cols - 1)
    )
  })
}

it('a snapshot at any cut, followed by the rest, equals the unbroken stream', () => {
  const property = fc.property(outputPieces, outputPieces, fc.nat(12), (head, tail, back) => {
    const stream = Buffer.from([...head, ...tail].join(''))
    fc.pre(!corruptsRightEdge(stream.toString()))
    const arrived = Math.max(0, Buffer.byteLength(head.join('')) - back)
    const cut = finishedLength(stream.subarray(0, arrived))
    const [before, after] = [stream.subarray(0, cut), stream.subarray(cut)]
    const mirror = openMirror()
    mirror.run({ type: 'write', data: before, live: true })
    // The viewer starts in a mess, as one that left the stream does.
    const joined = viewerOf(
      `${tail.join('')}\x1b]0;half`,
      mirror.run({ type: 'snapshot', scrollback: true }).data,
    )
    const unbroken = viewerOf(before)
    expect(stateOf(joined)).toEqual(stateOf(unbroken))
    // Only here: when xterm forgets a link depends on the rows where it was first printed.
    expect(linksOf(joined)).toEqual(linksOf(unbroken))
    for (const viewer of [joined, unbroken]) writeNow(viewer, after)
    expect(stateOf(joined)).toEqual(stateOf(unbroken))
  })
  fc.assert(property, { seed: 1, numRuns: 3000 })
})

it('a parked mirror comes back as it was', () => {
  const property = fc.property(outputPieces, outputPieces, (head, tail) => {
    const [parked, awake] = [true, false].map((parks) => {
      const mirror = openMirror(400)
      const write = (text: string) =>
        mirror.run({ type: 'write', data: Buffer.from(text), live: true })
      write('line\r\n'.repeat(350) + head.join(''))
      if (parks) mirror.park()
      const atRest = mirror.run({ type: 'snapshot', scrollback: true }).data
      const { replies } = write(`${tail.join('')}\x1b[6n`)
      return { atRest: stateOf(viewerOf(atRest)), replies, text: mirror.run({ type: 'read' }).text }
    })
    expect(parked).toEqual(awake)
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})
