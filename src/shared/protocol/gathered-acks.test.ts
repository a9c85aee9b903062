import { expect, it, onTestFinished, vi } from 'vitest'
import { GatheredAcks } from './gathered-acks'

it('every byte is acknowledged once: a flood at once, an echo later, and none after a detach', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const sent: number[] = []
  const acks = new GatheredAcks((bytes) => sent.push(bytes))
  acks.add(1)
  acks.add(5000)
  acks.add(2)
  acks.add(3)
  expect(sent).toEqual([5001])
  vi.runAllTimers()
  acks.add(7)
  acks.drop()
  vi.runAllTimers()
  expect(sent).toEqual([5001, 5])
})
