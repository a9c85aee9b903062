// What it costs to follow idle agents that have no hooks. They are stand-ins, for scale.
import { setTimeout as delay } from 'node:timers/promises'
import { processesOf, processTable } from '../e2e/support/processes'
import { expect, test } from '../e2e/support/reprise'
import { useStandIn } from '../e2e/support/stand-in'
import { processorMsWithEndedChildren } from '../e2e/support/usage'
import { report, short, timed } from './support/figures'

const PANES = 200
/** By then every idle mirror has been parked. */
const SETTLE_MS = 40_000
/** Long enough for every pane's periodic check. */
const SPAN_MS = 260_000

test(`${PANES} idle agents, typed by full path`, async ({ machine, reprise }) => {
  const standIn = useStandIn(reprise)
  standIn.set('registers')
  standIn.set('eager')
  const host = await reprise.start()
  const panes: string[] = []
  while (panes.length < PANES) {
    const pane = await reprise.open()
    await reprise.enter(pane, standIn.program)
    panes.push(pane)
  }
  for (const pane of panes)
    await expect.poll(async () => (await reprise.pane(pane)).sessionId).toEqual(expect.any(String))
  await delay(SETTLE_MS)

  const { argv } = await processTable.get(host)
  const used = async () =>
    (await processesOf(machine.home))
      .filter((hostOrHelper) => hostOrHelper.argv[0] === argv[0])
      .reduce((sum, { pid }) => sum + processorMsWithEndedChildren(pid), 0)
  const before = await used()
  const ms = await timed(() => delay(SPAN_MS))
  report('share of a core, in all', `${short((100 * ((await used()) - before)) / ms)}%`)
})
