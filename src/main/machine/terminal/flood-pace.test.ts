import { expect, it, onTestFinished, vi } from 'vitest'
import { FloodPace } from './flood-pace'

it('a flood rests in step with its size, and ordinary output never does', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const onRested = vi.fn()
  const pace = new FloodPace(onRested)
  for (let line = 0; line < 1000; line++) {
    pace.count(2000)
    expect(pace.isResting).toBe(false)
    vi.advanceTimersByTime(1)
  }
  pace.count(64 * 1024)
  vi.advanceTimersByTime(15)
  expect(pace.isResting).toBe(true)
  vi.advanceTimersByTime(1)
  expect([pace.isResting, onRested.mock.calls.length]).toEqual([false, 1])
})
