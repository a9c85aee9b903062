import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { DEFAULT_COLOURS } from '../colours'
import type { LinkCommand, Outcome } from '../mirror-protocol'
import { outputPieces } from '../test-support/streams'
import { MirrorPool } from './pool'
import { Turns } from './turns'

const open: LinkCommand = { type: 'open', size: { cols: 10, rows: 5 }, scrollback: 6 }
const write = (data: string | Uint8Array): LinkCommand => ({
  type: 'write',
  data: Buffer.from(data),
  live: true,
})
const newPool = () =>
  new MirrorPool(
    () => DEFAULT_COLOURS,
    () => false,
  )

async function inTurns(commands: [number, LinkCommand][]) {
  const pool = newPool()
  const answers: [number, Outcome][] = []
  const turns = new Turns(pool, (id, outcome) => answers.push([id, outcome]))
  for (const [id, command] of commands) turns.add(id, command)
  await vi.waitFor(() => expect(answers).toHaveLength(commands.length), {
    interval: 1,
    timeout: 50_000,
  })
  return answers
}

/** Each slice gives one notice for all of its bells. */
function heardIn({ replies, events }: Outcome) {
  const others = events.filter(({ type }) => type !== 'notice')
  return { replies, others, hasNotice: others.length < events.length }
}

it('a mirror with costly output does not keep another waiting', async () => {
  const answers = await inTurns([
    [1, open],
    [1, write('\x1bc'.repeat(30_000))],
    [2, open],
    [2, write('\x1b[5n')],
  ])
  expect(answers.slice(-2)).toMatchObject([
    [2, { replies: '\x1b[0n' }],
    [1, { replies: '' }],
  ])
})

it('any bytes, parsed in slices, give the screen and the replies that they give whole', async () => {
  const noise = fc.oneof(
    outputPieces.map((pieces) => Buffer.from(pieces.join(''))),
    fc.uint8Array({ maxLength: 200 }),
  )
  const property = fc.asyncProperty(fc.array(noise, { minLength: 100 }), async (pieces) => {
    const commands: LinkCommand[] = [
      open,
      write(Buffer.concat([...pieces, Buffer.from('\x18\x1b[6n')])),
      { type: 'snapshot', scrollback: true },
    ]
    const pool = newPool()
    const [, whole, screen] = commands.map((command) => pool.run(1, command))
    const answers = await inTurns(commands.map((command) => [1, command]))
    expect(heardIn(answers[1][1])).toEqual(heardIn(whole))
    expect(answers[2][1].data).toEqual(screen.data)
  })
  await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true })
})

it('counts beyond the screen do what the size of the screen would', () => {
  const screenAfter = (text: string) => {
    const pool = newPool()
    for (const command of [open, write(`a\r\nb\r\nc${text}x`)]) pool.run(1, command)
    return pool.run(1, { type: 'read' }).text
  }
  expect(screenAfter('\x1b[2147483647S')).toBe(screenAfter('\x1b[5S'))
  expect(screenAfter('\x1b[H\x1b[2147483647M')).toBe('x')
  expect(screenAfter('\x1b[2147483647b')).toBe(`a\nb\n${'c'.repeat(11)}x`)
})
