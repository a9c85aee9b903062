import { expect, it, onTestFinished, vi } from 'vitest'
import { throttled } from './async'

it('a throttled job runs at once, and once more after the last call', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const job = vi.fn()
  const call = throttled(100, job)
  for (let calls = 0; calls < 5; calls++) call()
  expect(job).toHaveBeenCalledTimes(1)
  vi.advanceTimersByTime(1000)
  expect(job).toHaveBeenCalledTimes(2)
  call()
  vi.advanceTimersByTime(1000)
  expect(job).toHaveBeenCalledTimes(3)
})
