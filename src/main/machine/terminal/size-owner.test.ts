import { afterEach, expect, it, vi } from 'vitest'
import { SizeOwner } from './size-owner'
import { startTerminals, until, untilInStep, untilText, watch } from './test-support/harness'

const small = { cols: 50, rows: 10 }
const large = { cols: 120, rows: 40 }

afterEach(() => vi.useRealTimers())

it('follows the viewer that last typed, or else the last fit, and stays when unwatched', async () => {
  const { pane, sh } = startTerminals().createPane()
  const { exited } = sh('read line; stty size')
  const [first, second] = [watch(pane), watch(pane)]
  first.fit(small)
  second.fit(large)
  await until(() => expect(pane.size).toEqual(large))

  first.input(Buffer.from('\x1b[I'))
  expect(pane.size).toEqual(large)
  first.input(Buffer.from('x'))
  expect(pane.size).toEqual(small)
  second.fit({ cols: 121, rows: 41 })
  await untilInStep(pane, second)
  expect([second.terminal.cols, pane.size]).toEqual([50, small])

  first.detach()
  second.detach()
  pane.type('\r')
  await exited
  expect(await pane.read(1)).toBe('41 121')
})

it('makes no resize when the size is unchanged', async () => {
  const { pane, sh } = startTerminals().createPane({ size: small })
  sh('trap "echo resized" WINCH; echo ready; while :; do read line && echo "got $line"; done')
  await untilText(pane, 'ready')
  const viewer = watch(pane)
  await viewer.ready()
  viewer.fit(small)
  viewer.input(Buffer.from('a\r'))
  await untilText(pane, 'got a')
  expect(await pane.read()).not.toContain('resized')
  expect(viewer.received.map(({ type }) => type)).not.toContain('size')
  viewer.fit(large)
  await untilText(pane, 'resized')
})

it('resizes a viewer at the same point of the output as the mirror', async () => {
  const { pane } = startTerminals().createPane({ size: large })
  const viewer = watch(pane)
  await viewer.ready()
  pane.print('\x1b[30;100Hfar')
  viewer.fit(small)
  pane.print('\x1b[30;100Hnear')
  await untilInStep(pane, viewer)
  expect(viewer.received.map(({ type }) => type)).toEqual(['screen', 'output', 'size', 'output'])
})

it('applies only the first and last size of a drag', () => {
  vi.useFakeTimers()
  const widths: number[] = []
  const owner = new SizeOwner(({ cols }) => widths.push(cols))
  const viewer = {}
  for (let cols = 50; cols <= 150; cols++) {
    owner.fit(viewer, { cols, rows: 20 })
    vi.advanceTimersByTime(20)
  }
  vi.runAllTimers()
  expect(widths).toEqual([50, 150])
})
