import { report, short } from '../../bench/support/figures'
import { FLOOD_END, FLOOD_SIZE, writeFlood } from '../support/flood'
import { processesOf } from '../support/processes'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { descriptorsOf, memoryOf } from '../support/usage'

const PANES = 200
const ROUNDS = 5
const PANES_A_ROUND = 20
/** Five full mirrors. */
const SLACK_MIB = 100

test('200 agents on one host come back, each with its own session and screen', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const sessions = new Map<string, string | null>()
  while (sessions.size < PANES) {
    const pane = await reprise.open(['claude'])
    await reprise.prompt(pane, `remember ${pane}`)
    await reprise.untilText(pane, `noted ${pane}`)
    sessions.set(pane, (await reprise.pane(pane)).sessionId)
  }
  expect(new Set(sessions.values()).size).toBe(PANES)

  for (const goDown of [() => reprise.json('host', 'restart'), () => reprise.reboot()]) {
    await goDown()
    for (const [pane, session] of sessions) {
      expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
      expect(await reprise.read(pane)).toContain(`noted ${pane}`)
    }
  }
  expect(standIn.ledger('duplicate')).toEqual([])
  report('resumes confirmed, after a restart and a reboot', String(2 * PANES))
})

test('100 panes flooded and closed, then five relaunches, leave nothing behind', async ({
  machine,
  reprise,
}) => {
  const flood = writeFlood(machine.root, 2)
  let host = await reprise.start()
  const kept = await reprise.open()
  await reprise.enter(kept, `cat ${flood}`)
  await reprise.untilText(kept, FLOOD_END)

  const [atStart, descriptors] = [memoryOf(host), descriptorsOf(host)]
  const afterRounds: number[] = []
  while (afterRounds.length < ROUNDS) {
    const panes: string[] = []
    while (panes.length < PANES_A_ROUND)
      panes.push(await reprise.open(['sh', '-c', `cat ${flood}; sleep 999`], { size: FLOOD_SIZE }))
    for (const pane of panes) {
      await expect.poll(() => reprise.call('pane.read', { pane, lines: 1 })).toBe(FLOOD_END)
      await reprise.call('pane.close', { pane })
    }
    await expect.poll(() => descriptorsOf(host)).toBeLessThanOrEqual(descriptors + 2)
    afterRounds.push(memoryOf(host))
  }
  report('MiB at the start, and after each round', [atStart, ...afterRounds].map(short).join(', '))
  await expect.poll(() => memoryOf(host)).toBeLessThan(atStart + SLACK_MIB)

  for (let relaunch = 0; relaunch < ROUNDS; relaunch++) {
    host = (await reprise.json('host', 'restart')).pid
    await reprise.untilText(kept, FLOOD_END)
    const { pid: shell } = await reprise.until(kept, { pid: expect.any(Number) })
    await expect
      .poll(async () => new Set((await processesOf(machine.home)).map(({ pid }) => pid)))
      .toEqual(new Set([host, shell]))
  }
  report('MiB after the relaunches', short(memoryOf(host)))
  expect(memoryOf(host)).toBeLessThan(atStart + SLACK_MIB)
})
