// The app beside the bare terminal.
import { appendFileSync, cpSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { writeFile } from '../e2e/support/files'
import { FLOOD_END, FLOOD_SIZE, writeFlood } from '../e2e/support/flood'
import { processesOf } from '../e2e/support/processes'
import { checkout, expect, type Reprise, test } from '../e2e/support/reprise'
import { memoryOf } from '../e2e/support/usage'
import { echoTimes, run, startApp, untilShown } from './support/app-under-test'
import { interleaved, median, quantile, reportRatio, timed } from './support/figures'

const FLOOD_MIB = 32
const PANES = 12
/** V8 gives memory back only after some seconds at rest. */
const IDLE_MS = 10_000
const PROMPT = 'ready>'
/** Gives a pane 120 columns. */
const BOUNDS = { x: 0, y: 0, width: 1176, height: 860, maximized: false }

const startBare = ({ machine }: Reprise) =>
  startApp([join(checkout, 'bench/bare/main.cjs')], machine.env)

const setPrompt = ({ machine }: Reprise, prompt: string) =>
  appendFileSync(join(machine.home, '.bashrc'), `PS1='${prompt} '\n`)

async function measure(reprise: Reprise, page: Page, split: () => Promise<unknown>) {
  const flood = join(reprise.machine.root, `flood-${FLOOD_MIB}.log`)
  const memory = async () => {
    const samples = []
    while (samples.length < 3) {
      await delay(1000)
      samples.push(memoryOf(...(await processesOf(reprise.machine.home)).map(({ pid }) => pid)))
    }
    return median(samples)
  }
  await untilShown(page, { [PROMPT]: 1 })
  await run(page, 'echo "$(tput cols) columns"')
  await expect(page.getByText(/\d columns/)).toHaveText(`${FLOOD_SIZE.cols} columns`)
  const idle = await echoTimes(page)
  await delay(IDLE_MS)
  const idleMemory = await memory()
  const floodMs = await timed(async () => {
    await run(page, `cat ${flood}`)
    await untilShown(page, { [FLOOD_END]: 1 })
  })
  await run(page, `while cat ${flood}; do :; done`)
  await split()
  await untilShown(page, { [PROMPT]: 1, 'worker-': 1 })
  const beside = await echoTimes(page)
  const floodMemory = await memory()
  await reprise.powerOff()
  return {
    'flood, MiB/s': FLOOD_MIB / (floodMs / 1000),
    'echo p50, ms': median(idle),
    'echo p95, ms': quantile(idle, 0.95),
    'echo p50 beside a flood, ms': median(beside),
    'echo p95 beside a flood, ms': quantile(beside, 0.95),
    'memory with one idle pane, MiB': idleMemory,
    'memory under flood, MiB': floodMemory,
  }
}

test('flood, echo and memory', async ({ machine, reprise }) => {
  writeFlood(machine.root, FLOOD_MIB)
  setPrompt(reprise, PROMPT)
  writeFile(join(reprise.paths.electronData, 'window-bounds.json'), JSON.stringify(BOUNDS))
  const [ours, bare] = await interleaved(
    async () => {
      const { home, electronData } = reprise.paths
      // Its caches stay, as a user's do.
      for (const path of readdirSync(home).map((name) => join(home, name)))
        if (path !== electronData) rmSync(path, { recursive: true })
      const page = await startApp([checkout, `--open=${machine.project}`], reprise.env)
      return measure(reprise, page, async () => {
        const [pane] = Object.keys((await reprise.state()).panes)
        const id = await reprise.open(undefined, { split: { pane, direction: 'column' } })
        await page.locator(`[data-pane="${id}"] .xterm.focus`).waitFor()
      })
    },
    async () => {
      const page = await startBare(reprise)
      return measure(reprise, page, () => page.evaluate('split()'))
    },
  )
  for (const name of Object.keys(ours[0]) as (keyof (typeof ours)[0])[]) {
    const [measured, unit] = name.split(', ')
    const of = (rounds: typeof ours) => rounds.map((round) => round[name])
    reportRatio(measured, of(ours), of(bare), unit)
  }
})

for (const inView of [PANES, 4]) {
  test(`launch with ${PANES} panes, ${inView} in view`, async ({ machine, reprise }) => {
    const flood = writeFlood(machine.root, 0.02)
    setPrompt(reprise, 'earlier>')
    await reprise.start()
    const panes: string[] = []
    for (let index = 0; index < PANES; index++) {
      // Halves, then quarters; then two more columns in each quarter.
      const place = index % inView
      const from = index - place + (place < 2 ? 0 : place < 4 ? place - 2 : place % 4)
      const direction = place === 2 || place === 3 ? 'column' : 'row'
      const split = place === 0 ? undefined : ({ pane: panes[from], direction } as const)
      panes.push(await reprise.open(undefined, { split }))
      await reprise.enter(panes[index], `cat ${flood}`)
      await reprise.untilText(panes[index], FLOOD_END)
    }
    await reprise.json('host', 'stop')
    const saved = join(machine.root, 'saved-screens')
    cpSync(reprise.paths.scrollback, saved, { recursive: true })
    setPrompt(reprise, PROMPT)

    const launch = async (start: () => Promise<Page>, wanted: Record<string, number>) => {
      cpSync(saved, reprise.paths.scrollback, { recursive: true })
      const startedAt = performance.now()
      const page = await start()
      await untilShown(page, wanted, '.xterm-rows, .plain-rows')
      const drawn = performance.now() - startedAt
      await untilShown(page, wanted)
      const took = { drawn, opened: performance.now() - startedAt }
      // Caches are written after the start.
      await delay(2500)
      await reprise.powerOff()
      return took
    }
    const contestants = [
      () => launch(() => startApp([checkout], reprise.env), { [PROMPT]: 1, 'earlier>': inView }),
      () => launch(() => startBare(reprise), { [PROMPT]: 1 }),
    ]
    for (const warmUp of [...contestants, ...contestants]) await warmUp()
    const [ours, bare] = await interleaved(...contestants)
    for (const [name, until] of [
      [`launch to a prompt, ${inView} of ${PANES} panes in view`, 'drawn'],
      ['the same, until each is a terminal', 'opened'],
    ] as const) {
      const of = (rounds: typeof ours) => rounds.map((round) => round[until])
      reportRatio(name, of(ours), of(bare), 'ms')
    }
  })
}
