// The order and pace of a restore, and when it asks first.

import { growTranscript } from '../drivers/claude'
import { transcriptOf } from '../support/past-sessions'
import { processesOf } from '../support/processes'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('30 slow agents start a few at a time, visible panes first, while typing works', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('eager')
  await reprise.start()
  const agents: string[] = []
  while (agents.length < 28) agents.push(await reprise.open(['claude']))
  const shell = await reprise.open()
  const visible = await reprise.open(['claude'], { split: { pane: shell, direction: 'row' } })
  const focused = await reprise.open(['claude'], { split: { pane: visible, direction: 'row' } })
  agents.push(visible, focused)
  for (const pane of agents) await reprise.untilReady(pane)

  standIn.set('gate')
  await reprise.reboot()
  const resumed = () =>
    standIn
      .ledger('started')
      .slice(30)
      .map(({ pane }) => pane)
  await expect.poll(() => resumed().length).toBeGreaterThanOrEqual(3)
  expect(resumed().slice(0, 6)).toEqual(expect.arrayContaining([focused, visible]))
  await reprise.enter(shell, 'echo typed-$((6*7))')
  await reprise.untilText(shell, 'typed-42')
  // In tabs never viewed, each is running or pending; none is confirmed before it says so.
  const { panes } = await reprise.state()
  const states = agents.map((pane) => `${panes[pane].restore.state} ${panes[pane].pid !== null}`)
  expect(new Set(states)).toEqual(new Set(['launched true', 'pending false']))

  standIn.set('open')
  for (const pane of agents) await reprise.untilRestore(pane, 'confirmed')
  expect(resumed().toSorted()).toEqual(agents.toSorted())
  expect(standIn.ledger('input')).toEqual([])
})

test('a resume that is slow to load says so, gets no input, and is started once', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  standIn.set('gate')
  await reprise.reboot()
  const { pid } = await reprise.until(pane, {
    restore: { state: 'launched', message: 'Resuming…' },
  })
  // Past the time after which a quiet agent no longer counts as starting.
  await reprise.until(pane, { status: 'idle', restore: { state: 'launched' } })
  await Promise.all([
    reprise.json('pane', 'retry', pane),
    reprise.json('restore'),
    reprise.json('host', 'start'),
  ])
  standIn.set('open')
  expect((await reprise.untilRestore(pane, 'confirmed')).pid).toBe(pid)
  await reprise.remember(pane, 'marmot')
  expect(standIn.ledger('started')).toHaveLength(2)
  expect(standIn.ledger('input').map(({ detail }) => detail)).toEqual([
    'remember walrus',
    'remember marmot',
  ])
})

test('a real 75 MB transcript resumes in one process', async ({ machine, reprise }) => {
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  await reprise.powerOff()
  growTranscript(transcriptOf(machine.home, session), 75e6)
  await reprise.start()
  await reprise.untilRestore(pane, 'confirmed')
  const resumes = (await processesOf(machine.home)).filter(({ argv }) => argv.includes('--resume'))
  // A child has its parent's arguments between its fork and its exec.
  const isFork = ({ parent, argv }: (typeof resumes)[number]) =>
    resumes.some((other) => other.pid === parent && other.argv.join() === argv.join())
  expect(resumes.filter((entry) => !isFork(entry))).toHaveLength(1)
  expect(await reprise.recall(pane)).toContain('remember walrus')
})

test('after two starts that died while restoring, the third asks first @long', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('eager')
  await reprise.start()
  // Enough that the restore is still under way however long the power takes to fail.
  const panes: string[] = []
  while (panes.length < 18) panes.push(await reprise.open(['claude']))
  for (const pane of panes) await reprise.untilReady(pane)
  standIn.set('gate')
  for (let starts = 0; starts < 2; starts++) {
    await reprise.reboot()
    expect((await reprise.json('report')).asking).toBe(null)
  }
  await reprise.powerOff()
  standIn.clear('gate')
  const started = standIn.ledger('started').length
  await reprise.start()
  expect((await reprise.json('report')).asking).toBe('crash-loop')
  expect((await reprise.cli('report')).stdout).toContain('reprise restore')
  expect(await reprise.pane(panes[0])).toMatchObject({ pid: null, restore: { state: 'pending' } })

  await reprise.json('restore', panes[0])
  await reprise.untilRestore(panes[0], 'confirmed')
  expect(standIn.ledger('started').slice(started)).toMatchObject([{ pane: panes[0] }])
  await reprise.json('host', 'restart')
  for (const pane of panes) await reprise.untilRestore(pane, 'confirmed')
})

test('a pane put to sleep stays asleep over a reboot, and wakes with its conversation', async ({
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  expect(await reprise.json('pane', 'sleep', pane)).toMatchObject({
    status: 'asleep',
    sessionId: session,
  })
  // Another agent typed meanwhile takes the pane only once it has a conversation of its own.
  await reprise.enter(pane, 'claude')
  await reprise.untilReady(pane)
  await reprise.reboot()
  expect(await reprise.pane(pane)).toMatchObject({
    status: 'asleep',
    sessionId: session,
    restore: { state: 'pending' },
  })
  await reprise.json('pane', 'retry', pane)
  expect(await reprise.recall(pane)).toContain('remember walrus')
})
