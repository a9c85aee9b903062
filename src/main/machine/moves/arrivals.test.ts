import { expect, onTestFinished, test, vi } from 'vitest'
import { untilResumed } from './arrivals'

/** A resumed agent that is still loading, on a clock that the test moves. */
function loadingPane() {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const outcome = { state: 'launched' }
  return {
    state: { outcome },
    view: { restore: outcome },
    agent: { status: 'starting', entry: 'loading', descriptor: { name: 'Kilo' } },
    terminal: { read: async () => 'Loading plugins' },
    until: (isMet, limitMs) =>
      new Promise((resolve) => {
        if (isMet()) resolve(true)
        else setTimeout(() => resolve(isMet()), limitMs)
      }),
  }
}

test('an agent that falls quiet while it loads, and then draws again, is waited for', async () => {
  const pane = loadingPane()
  const result = untilResumed(pane).catch(String)
  pane.agent.entry = { dialogSince: 0 }
  await vi.advanceTimersByTimeAsync(1000)
  pane.agent.entry = 'loading'
  await vi.advanceTimersByTimeAsync(20_000)
  pane.state.outcome.state = 'confirmed'
  await vi.runAllTimersAsync()
  expect(await result).toEqual([])
})

test('an agent that stays at a question has arrived, with a warning', async () => {
  const pane = loadingPane()
  const result = untilResumed(pane)
  pane.agent.entry = { dialogSince: 0 }
  await vi.runAllTimersAsync()
  expect(await result).toEqual([expect.stringContaining('It may be asking something')])
})

test('an agent that never starts fails the move, with its screen', async () => {
  const result = untilResumed(loadingPane()).catch(String)
  await vi.runAllTimersAsync()
  expect(await result).toMatch(/did not start in time.\nLoading plugins/)
})
