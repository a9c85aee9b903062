import { setTimeout as delay } from 'node:timers/promises'

/** Runs jobs one at a time, in the order given. A failed job does not stop the next. */
export class SerialQueue {
  private tail: Promise<unknown> = Promise.resolve()

  run<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.tail.then(job)
    this.tail = result.catch(() => {})
    return result
  }
}

/** The promise's value, or `fallback` once the time is up. */
export async function within<T, F>(ms: number, promise: Promise<T>, fallback: F): Promise<T | F> {
  const timer = new AbortController()
  try {
    return await Promise.race([promise, delay(ms, fallback, { signal: timer.signal })])
  } finally {
    timer.abort()
  }
}

/** For conditions that send no event, such as the end of a process that is not our child. */
export async function pollUntil(
  condition: () => boolean | Promise<boolean>,
  limitMs: number,
  everyMs = 25,
): Promise<boolean> {
  const deadline = performance.now() + limitMs
  while (!(await condition())) {
    if (performance.now() >= deadline) return false
    await delay(everyMs)
  }
  return true
}

/** Runs `job` at once, and then once for all the calls of each `ms` that has any. */
export function throttled(ms: number, job: () => unknown): () => void {
  let isResting = false
  let isWanted = false
  const call = (): void => {
    isWanted = isResting
    if (isResting) return
    isResting = true
    setTimeout(() => {
      isResting = false
      if (isWanted) call()
    }, ms).unref()
    job()
  }
  return call
}
