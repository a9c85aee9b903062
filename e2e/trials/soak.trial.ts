import { setTimeout as delay } from 'node:timers/promises'
import { mergeTests } from '@playwright/test'
import { median, report, short } from '../../bench/support/figures'
import { FLOOD_END, writeFlood } from '../support/flood'
import { processesOf, processTable } from '../support/processes'
import { test as withRemotes } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { descriptorsOf, memoryOf } from '../support/usage'
import { expect, test as withWindow } from '../support/window'

const test = mergeTests(withRemotes, withWindow)

const HOSTS = 20
const MINUTES = Number(process.env.REPRISE_SOAK_MINUTES ?? 30)
/** Forty lines a second, which fills a scrollback in the first five minutes. */
const STREAM = `n=0; while sleep 0.5; do for i in {1..20}; do printf '\\e[32mline\\e[0m %d of a long stream\\n' $((++n)); done; done`
/** How much higher the last quarter's median may be than the second's. */
const LEVEL = 1.1

const lastLineOf = (text: string): number => Number(/.*line (\d+) of/s.exec(text)?.[1] ?? 0)

test('20 SSH hosts stream into hidden panes, while local ones open, flood and close', async ({
  desktop,
  machine,
  makeRemote,
  reprise,
}) => {
  const flood = writeFlood(machine.root, 2)
  const window = await desktop.launch(machine.project)
  const own = await window.focusedPane()
  const streams: { remote: RemoteDriver; pane: string; hostPid: number }[] = []
  while (streams.length < HOSTS) {
    const remote = new RemoteDriver(reprise, await makeRemote(), `box${streams.length}`)
    await remote.add()
    const pane = await remote.open(['bash', '-c', STREAM])
    await expect(window.pane(pane).screen).toContainText('of a long stream')
    const hostPid = (await processTable.get(Number((await reprise.pane(pane)).pid)))?.parent
    streams.push({ remote, pane, hostPid: Number(hostPid) })
  }

  const app = window.process.pid as number
  const measures = {
    'the app and its ssh clients, MiB': async () =>
      memoryOf(...(await processesOf(machine.home)).map(({ pid }) => pid)),
    "the app's descriptors": async () => descriptorsOf(app),
    'a remote host, MiB': async () => memoryOf(...streams.map(({ hostPid }) => hostPid)) / HOSTS,
    "a remote host's descriptors": async () =>
      Math.max(...streams.map(({ hostPid }) => descriptorsOf(hostPid))),
  }
  let stateEvents = 0
  await (await reprise.client()).subscribe(() => stateEvents++)
  const samples: number[][] = []
  for (const end = performance.now() + MINUTES * 60_000; performance.now() < end; ) {
    const pane = await reprise.open(['sh', '-c', `cat ${flood}; sleep 999`])
    await expect(window.pane(pane).screen).toContainText(FLOOD_END)
    await reprise.call('pane.close', { pane })
    await reprise.call('pane.focus', { pane: own.id })
    await delay(10_000)
    samples.push(await Promise.all(Object.values(measures).map((measure) => measure())))
  }

  // The window redraws for each, and falls behind for good if heartbeats are among them.
  report('changes of state a second', short(stateEvents / (MINUTES * 60)))
  expect.soft(stateEvents / (MINUTES * 60)).toBeLessThan(HOSTS / 5)

  let lines = 0
  for (const { pane } of streams) {
    const current = lastLineOf(await reprise.call('pane.read', { pane, lines: 5 }))
    await reprise.call('pane.focus', { pane })
    await expect
      .poll(async () => lastLineOf((await window.pane(pane).rows()).join('\n')))
      .toBeGreaterThanOrEqual(current)
    const numbers = [...(await reprise.read(pane)).matchAll(/line (\d+) of/g)].map(([, n]) => +n)
    expect(numbers.at(-1)).toBe(numbers[0] + numbers.length - 1)
    lines += current
  }
  report('lines streamed', lines.toLocaleString('en'))
  report('local panes opened, flooded and closed', String(samples.length))
  for (const [index, name] of Object.keys(measures).entries()) {
    const quarters = [0, 1, 2, 3].map((quarter) =>
      median(
        samples
          .slice((quarter * samples.length) / 4, ((quarter + 1) * samples.length) / 4)
          .map((sample) => sample[index]),
      ),
    )
    report(`${name}, by quarter`, quarters.map(short).join(', '))
    expect.soft(quarters[3], name).toBeLessThanOrEqual(quarters[1] * LEVEL)
  }
})
