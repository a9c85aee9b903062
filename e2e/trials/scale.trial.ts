import { report, short } from '../../bench/support/figures'
import { FLOOD_END, FLOOD_SIZE, writeFlood } from '../support/flood'
import { processesOf } from '../support/processes'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { descriptorsOf, memoryOf } from '../support/usage'

const PANES = 200
const ROUNDS = 5
const PANES_A_ROUND = 20
/** What the allocator may keep of a peak. One full mirror takes 20 MiB. */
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

test('100 panes flooded and closed, across five relaunches, leave nothing behind', async ({
  machine,
  reprise,
}) => {
  const flood = writeFlood(machine.root, 2)
  let host = await reprise.start()
  const kept = await reprise.open()
  await reprise.enter(kept, `cat ${flood}`)
  await reprise.untilText(kept, FLOOD_END)

  for (let round = 1; round <= ROUNDS; round++) {
    const [memory, descriptors] = [memoryOf(host), descriptorsOf(host)]
    const panes: string[] = []
    while (panes.length < PANES_A_ROUND)
      panes.push(await reprise.open(['sh', '-c', `cat ${flood}; sleep 999`], { size: FLOOD_SIZE }))
    for (const pane of panes) await reprise.untilText(pane, FLOOD_END)
    const peak = memoryOf(host)
    for (const pane of panes) await reprise.call('pane.close', { pane })
    await expect.poll(() => memoryOf(host)).toBeLessThan(memory + SLACK_MIB)
    await expect.poll(() => descriptorsOf(host)).toBeLessThanOrEqual(descriptors + 2)
    report(
      `round ${round}, MiB before, flooded, after`,
      [memory, peak, memoryOf(host)].map(short).join(', '),
    )

    host = (await reprise.json('host', 'restart')).pid
    await reprise.untilText(kept, FLOOD_END)
    const { pid: shell } = await reprise.until(kept, { pid: expect.any(Number) })
    await expect
      .poll(async () => new Set((await processesOf(machine.home)).map(({ pid }) => pid)))
      .toEqual(new Set([host, shell]))
  }
})
