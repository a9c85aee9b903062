export function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1] ?? Number.NaN
}

export const median = (values: number[]): number => quantile(values, 0.5)

export const short = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en')

/** The median, with the least and the most. */
export function spread(values: number[], unit = ''): string {
  return `${short(median(values))}${unit} (${short(Math.min(...values))}–${short(Math.max(...values))})`
}

export async function timed(job: () => unknown): Promise<number> {
  const start = performance.now()
  await job()
  return performance.now() - start
}

export function report(name: string, figure: string): void {
  console.log(`  ${name.padEnd(52)} ${figure}`)
}

/** The same numbers for the same seed, from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}

export const ROUNDS = Number(process.env.REPRISE_BENCH_ROUNDS ?? 5)

/** Runs each once a round, in an order that alternates. @returns each one's results, by round */
export async function interleaved<T>(...jobs: (() => Promise<T>)[]): Promise<T[][]> {
  const results = jobs.map((): T[] => [])
  for (let round = 0; round < ROUNDS; round++) {
    const order = round % 2 === 0 ? [...jobs.keys()] : [...jobs.keys()].reverse()
    for (const index of order) results[index].push(await jobs[index]())
  }
  return results
}

export function reportRatio(name: string, ours: number[], baseline: number[], unit: string): void {
  const ratios = ours.map((value, round) => value / baseline[round])
  const medians = `${short(median(ours))} against ${short(median(baseline))} ${unit}`
  report(name, `${spread(ratios, '×').padEnd(24)} ${medians}`)
}
