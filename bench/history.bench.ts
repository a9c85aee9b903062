// Indexing and searching generated sessions, beside ripgrep on the same files.
import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { filesUnder, writeFile } from '../e2e/support/files'
import { MIB } from '../e2e/support/flood'
import { processTable } from '../e2e/support/processes'
import { expect, type Reprise, runProgram, test } from '../e2e/support/reprise'
import { counter, peakMemoryOf, processorMsOf } from '../e2e/support/usage'
import { echoThroughHost } from './support/echo'
import {
  interleaved,
  median,
  quantile,
  ROUNDS,
  report,
  reportRatio,
  short,
  spread,
  timed,
} from './support/figures'
import { generateSessions, wordOfRank } from './support/sessions'

/** Common to rare, whole and half typed. No round repeats another's, so nothing is remembered. */
function queriesOf(round: number): string[] {
  const word = (rank: number) => wordOfRank(rank + round)
  return [
    ...[1, 10, 100, 1000, 10_000, 50_000].map(word),
    word(200).slice(0, 3),
    word(5000).slice(0, 4),
    `${word(30)} ${word(3000)}`,
    `${word(20)} ${word(300)} ${word(2000)}`,
    `src/${word(40)}`,
    `${word(60)}_${word(6)}`,
  ]
}

/** Adds up a figure over the host and its helper processes, one of which holds the index. */
async function withHelpers(host: number, figure: (pid: number) => number): Promise<number> {
  const helpers = (await processTable.list()).filter(
    ({ parent, argv }) => parent === host && argv.some((word) => word.endsWith('helper.cjs')),
  )
  return helpers.reduce((sum, { pid }) => sum + figure(pid), figure(host))
}

async function measure(reprise: Reprise, count: number): Promise<void> {
  const { machine } = reprise
  await generateSessions(machine.home, count)
  const stores = ['.claude', '.codex', '.hermes'].map((name) => join(machine.home, name))
  const bytes = stores.flatMap(filesUnder).reduce((sum, file) => sum + statSync(file).size, 0)
  report('stores', `${count.toLocaleString('en')} sessions, ${short(bytes / 1e9)} GB`)
  await runProgram(['sync'], {})

  const pid = await reprise.start()
  const echo = await echoThroughHost(reprise, await reprise.open(['cat']))
  const isIndexing = async () => (await reprise.call('history.list', { limit: 1 }))?.indexing
  const [idle, busy]: number[][] = [[], []]
  while (idle.length < 200) idle.push(await echo())
  const took = await timed(async () => {
    while (await isIndexing()) for (let key = 0; key < 10; key++) busy.push(await echo())
  })
  while (idle.length < 400) idle.push(await echo())
  expect((await reprise.call('history.list', { limit: count }))?.sessions).toHaveLength(count)
  report(
    'first indexing',
    `${short(took / 1000)} s, into ${short(statSync(reprise.paths.historyIndex).size / MIB)} MiB`,
  )
  report("the host's peak memory", `${short(await withHelpers(pid, peakMemoryOf))} MiB`)
  for (const [name, at] of [
    ['p50', 0.5],
    ['p95', 0.95],
  ] as const)
    report(
      `echo ${name}, indexing / idle`,
      `${short(quantile(busy, at))} / ${short(quantile(idle, at))} ms`,
    )

  const restarted = (await reprise.json('host', 'restart')).pid
  expect(await isIndexing()).toBeNull()
  report(
    'read by a restart, up to its first list',
    `${short((await withHelpers(restarted, (one) => counter(one, 'io', 'rchar'))) / MIB)} MiB`,
  )

  const [own, ratios]: number[][] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    const [ours, theirs]: number[][] = [[], []]
    // Both from the page cache: ripgrep keeps its own files there by reading them all each time.
    await runProgram(['rg', '--count', '--text', 'absent', reprise.paths.historyIndex], {})
    for (const query of queriesOf(round)) {
      const patterns = query.split(' ').flatMap((word) => ['-e', word])
      theirs.push(
        await timed(() =>
          runProgram(['rg', '--count', '--text', '-iF', ...patterns, ...stores], {}),
        ),
      )
      // As the sidebar's poll would have, this looks at the stores.
      await reprise.call('history.list', { limit: 1, fresh: true })
      ours.push(
        await timed(async () =>
          expect((await reprise.call('history.list', { query, limit: 40 }))?.sessions).not.toEqual(
            [],
          ),
        ),
      )
    }
    own.push(...ours)
    ratios.push(median(theirs) / median(ours))
  }
  report('search p50 / p95', `${short(median(own))} / ${short(quantile(own, 0.95))} ms`)
  report('search, times as fast as rg', spread(ratios, '×'))
}

for (const count of [1000, 10_000]) {
  test(`history of ${count} sessions`, ({ reprise }) => measure(reprise, count))
}

function writeOneLiners(store: string, count: number): void {
  for (let number = 0; number < count; number++) {
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`
    const line = { type: 'user', message: { role: 'user', content: `hello number ${number}` } }
    writeFile(
      join(store, 'projects', `-app-${number % 100}`, `${id}.jsonl`),
      `${JSON.stringify(line)}\n`,
    )
  }
}

/** Polls as the sidebar does. @returns the processor time of the host and its helpers, and the wait for the first rows */
async function firstListing(
  reprise: Reprise,
  store: string,
  count: number,
): Promise<{ ms: number; firstMs: number }> {
  for (const ending of ['', '-wal', '-shm'])
    rmSync(reprise.paths.historyIndex + ending, { force: true })
  writeFile(reprise.paths.settingsFile, JSON.stringify({ historyFolders: [store] }))
  const pid = await reprise.start()
  const [before, startedAt] = [await withHelpers(pid, processorMsOf), performance.now()]
  let list = await reprise.call('history.list', {})
  const firstMs = performance.now() - startedAt
  expect(list?.sessions).not.toEqual([])
  while (list?.indexing) {
    await delay(300)
    list = (await reprise.call('history.list', { unless: list.digest })) ?? list
  }
  const ms = (await withHelpers(pid, processorMsOf)) - before
  expect((await reprise.call('history.list', { limit: count }))?.sessions).toHaveLength(count)
  await reprise.json('host', 'stop')
  return { ms, firstMs }
}

test('first listing of 100,000 one-line sessions', async ({ machine, reprise }) => {
  const jobs = [100_000, 10_000].map((count) => {
    const store = join(machine.root, `store-${count}`)
    writeOneLiners(store, count)
    return () => firstListing(reprise, store, count)
  })
  const [many, few] = await interleaved(...jobs)
  for (const [name, figure] of [
    ['processor time', 'ms'],
    ['wait for the first rows', 'firstMs'],
  ] as const)
    reportRatio(
      `${name}, against 10,000`,
      many.map((one) => one[figure]),
      few.map((one) => one[figure]),
      'ms',
    )
})
