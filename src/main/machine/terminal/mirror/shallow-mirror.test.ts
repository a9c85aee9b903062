import fc from 'fast-check'
import { expect, it } from 'vitest'
import { DEFAULT_COLOURS } from '../colours'
import type { MirrorCommand, OpenCommand } from '../mirror-protocol'
import { savedText } from '../saved-screen'
import { outputPieces } from '../test-support/streams'
import { Mirror } from './mirror'
import { MirrorPool } from './pool'
import { ShallowMirror } from './shallow-mirror'

const size = { cols: 100, rows: 5 }
const colours = () => DEFAULT_COLOURS
const write = (text: string): MirrorCommand => ({
  type: 'write',
  data: Buffer.from(text),
  live: true,
})

function restored(lines: number, scrollback: number): OpenCommand {
  const line = (_: unknown, n: number) => `\x1b[0;32m${n}\x1b[0m ${'text '.repeat(n % 30)}.\r\n`
  const open: OpenCommand = { type: 'open', size, scrollback }
  const before = new Mirror(open, colours)
  before.run(write(Array.from({ length: lines }, line).join('')))
  return { ...open, saved: before.run({ type: 'save' }).data }
}

it('a restored pane answers any commands as its whole mirror would', () => {
  const open = restored(800, 2000)
  const command = fc.oneof(
    { weight: 5, arbitrary: outputPieces.map((pieces) => write(pieces.join(''))) },
    fc.boolean().map((on) => ({ type: 'guard', on })),
    fc.nat(40).map((lines) => ({ type: 'read', lines })),
    fc.constantFrom(
      { type: 'settle' },
      { type: 'screen' },
      { type: 'resetModes', atPrompt: true },
      { type: 'save' },
      { type: 'save', cover: { hides: 'process', note: '' } },
    ),
  ) as fc.Arbitrary<MirrorCommand>
  const property = fc.property(fc.array(command, { maxLength: 8 }), (commands) => {
    const pool = new MirrorPool(colours, () => true)
    pool.run(1, open)
    const whole = new Mirror(open, colours)
    const last: MirrorCommand[] = [{ type: 'save' }, { type: 'snapshot', scrollback: true }]
    // Unchanged modes may be reported again, so what counts is each side's latest report.
    const latestModes = []
    for (const one of [write('$ '), ...commands, ...last]) {
      const [got, wanted] = [pool.run(1, one), whole.run(one)].map((outcome, side) => {
        const { data, modes = latestModes[side] } = outcome
        latestModes[side] = modes
        const text = data && String(one.type === 'save' ? savedText(data) : Buffer.from(data))
        return { ...outcome, modes, data: text }
      })
      expect(got).toEqual(wanted)
    }
    pool.run(1, { type: 'close' })
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

it('restore after restore, the last lines alone are awake, and the saved screen stays bounded', () => {
  let open = restored(1000, 1000)
  for (let round = 0; round < 20; round++) {
    const shallow = ShallowMirror.of(open, colours)
    shallow.run(write(`round ${round}\r\n`.repeat(10)))
    open = { ...open, saved: shallow.run({ type: 'save' }).data }
  }
  const lines = String(savedText(open.saved)).split('\r\n')
  expect(lines.length).toBeLessThan(1050)
  expect(lines.filter((line) => line.startsWith('round'))).toHaveLength(200)
})
