// When the power trial cuts. The seed fixes all of it; where a cut lands also depends on the machine.
import fc from 'fast-check'
import { DURABLE_AFTER_MS } from './oracle'

export type Moment =
  | 'in a turn'
  | 'in a tool call'
  | 'under 0.3 s after a turn'
  | '0.3 to 2 s after a turn'
  | 'over 2 s after a turn'
  | 'clear'
  | 'compaction'
  | 'rewind'
  | 'restore'
  | 'mending'

export interface Round {
  moment: Moment
  /** Turns before the one that the moment is about, beyond the one that shows what came back. */
  earlierTurns: number
  /** Waits until those turns must outlast a cut. */
  rests: boolean
  /** After a clear, compaction or rewind: cuts after a further turn, and not at once. */
  goesOn: boolean
  /** From 0 up to 1: where in the moment's span the cut comes. */
  position: number
  /** For the choices that only some moments have. */
  coin: boolean
}

/** Each is dealt once before any is dealt again. Mending needs a copy that has every turn. */
const EPISODES: Moment[][] = [
  ['in a turn'],
  ['in a tool call'],
  ['under 0.3 s after a turn'],
  ['0.3 to 2 s after a turn'],
  ['clear'],
  ['compaction'],
  ['rewind'],
  ['under 0.3 s after a turn', 'restore'],
  ['over 2 s after a turn', 'mending'],
]

/** In milliseconds from the model's answer. The last hugs the bound, where a loss is likeliest. */
export const AFTER_TURN = {
  'under 0.3 s after a turn': [0, 300],
  '0.3 to 2 s after a turn': [300, DURABLE_AFTER_MS - 100],
  'over 2 s after a turn': [DURABLE_AFTER_MS, DURABLE_AFTER_MS + 200],
} as const

const choices = fc.record({
  earlierTurns: fc.constantFrom(0, 0, 1, 2),
  rests: fc.constantFrom(false, false, true),
  goesOn: fc.boolean(),
  position: fc.nat(999).map((number) => number / 1000),
  coin: fc.boolean(),
})

/** @returns `cuts` rounds, in runs that have to follow each other on one disk */
export function schedule(seed: number, cuts: number, episodes = EPISODES): Round[][] {
  const deck = fc.shuffledSubarray(episodes, { minLength: episodes.length })
  const dealt = fc.sample(fc.noBias(deck), { seed, numRuns: cuts }).flat()
  const left = fc.sample(fc.noBias(choices), { seed, numRuns: cuts })
  return dealt
    .map((moments) =>
      left.splice(0, moments.length).map((one, at) => ({ ...one, moment: moments[at] })),
    )
    .filter((rounds) => rounds.length > 0)
}
