// The headless host beside tmux, node-pty and ssh.
import { cpSync, existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { spawn } from 'node-pty'
import { writeFile } from '../e2e/support/files'
import { FLOOD_END, FLOOD_SIZE, writeFlood } from '../e2e/support/flood'
import { expect, test } from '../e2e/support/remote'
import { RemoteDriver } from '../e2e/support/remote-driver'
import { checkout, node22, runProgram } from '../e2e/support/reprise'
import { memoryOf, peakMemoryOf, processorMsOf } from '../e2e/support/usage'
import { type EchoTimer, echoThroughHost, echoTimer } from './support/echo'
import { interleaved, quantile, report, reportRatio, short, spread, timed } from './support/figures'

const FLOOD_MIB = 32
/** By then every idle mirror has been parked. */
const SETTLE_MS = 40_000

const DISCARD_OUTPUT = `
const pty = require('node-pty').spawn('cat', [process.argv[1]], { cols: 120, rows: 40 })
const start = performance.now()
pty.onData(() => {})
pty.onExit(() => console.log(performance.now() - start))`

test('flood with no window', async ({ machine, reprise }) => {
  const { env, root } = machine
  const flood = writeFlood(root, FLOOD_MIB)
  const host = await reprise.start()
  const rate = (ms: number, times = 1) => (times * FLOOD_MIB) / (ms / 1000)
  const peaks: Record<number, number> = {}
  const ended = join(root, 'flood-ended')
  const throughHost = (times: number) => async () => {
    const script = `read go; cat ${`${flood} `.repeat(times)}; : >${ended}; sleep 999`
    const pane = await reprise.open(['sh', '-c', script], { size: FLOOD_SIZE })
    const took = await timed(async () => {
      await reprise.type(pane, '\r')
      // As with tmux, nobody looks at the screen until the flood is over.
      while (!existsSync(ended)) await delay(10)
      while ((await reprise.call('pane.read', { pane, lines: 1 })) !== FLOOD_END) await delay(10)
    })
    rmSync(ended)
    peaks[times] ??= peakMemoryOf(host)
    await reprise.call('pane.close', { pane })
    // The host frees the pane a moment later, which must not be at the cost of the next contestant.
    await delay(1500)
    return rate(took, times)
  }
  const config = writeFile(join(root, 'tmux.conf'), 'set -g history-limit 10000\nset -g status off')
  const tmux = (...words: string[]) =>
    runProgram(['tmux', '-u', '-S', join(root, 'tmux'), '-f', config, ...words], { env })
  await tmux('new', '-d', '-s', 'keeps-the-server', 'sleep 9999')
  const throughTmux = async () => {
    const script = `read go; cat ${flood}; tmux wait-for -S finished; sleep 999`
    await tmux('new', '-d', '-s', 'flood', '-x', '120', '-y', '40', script)
    const took = await timed(() =>
      tmux('send-keys', '-t', 'flood', 'Enter', ';', 'wait-for', 'finished'),
    )
    expect((await tmux('capture-pane', '-p', '-t', 'flood')).stdout).toContain(FLOOD_END)
    await tmux('kill-session', '-t', 'flood')
    return rate(took)
  }
  const ptyAlone = async () => {
    const { stdout } = await runProgram([node22, '-e', DISCARD_OUTPUT, flood], {
      cwd: checkout,
      env,
    })
    return rate(Number(stdout))
  }

  await throughHost(1)()
  const [ours, inTmux, alone, tenfold] = await interleaved(
    throughHost(1),
    throughTmux,
    ptyAlone,
    throughHost(10),
  )
  reportRatio('flood, against tmux', ours, inTmux, 'MiB/s')
  reportRatio('flood, against node-pty alone', ours, alone, 'MiB/s')
  reportRatio('ten times the flood, against one', tenfold, ours, 'MiB/s')
  report('peak memory after one flood, and ten', `${short(peaks[1])}, ${short(peaks[10])} MiB`)
})

test('echo over SSH', async ({ machine, remote, reprise }) => {
  await reprise.start()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const ours = await echoThroughHost(reprise, await box.open(['cat']))
  const words = [...remote.sshArgs, '-t', remote.destination, 'echo up; cat']
  const ssh = spawn('ssh', words, { env: machine.env })
  await new Promise((resolve) => ssh.onData(resolve))
  const plain = echoTimer((arrived) => {
    ssh.onData(arrived)
    return () => ssh.write('x')
  })
  const keys = (echo: EchoTimer) => async () => {
    const times = []
    while (times.length < 100) times.push(await echo())
    return times
  }
  await keys(ours)()

  for (const [link, delayMs] of [
    ['loopback', 0],
    ['a 20 ms round trip', 10],
  ] as const) {
    await remote.link.delay(delayMs)
    const rounds = await interleaved(keys(ours), keys(plain))
    for (const [name, at] of [
      ['p50', 0.5],
      ['p95', 0.95],
    ] as const) {
      const [own, base] = rounds.map((all) => all.map((times) => quantile(times, at)))
      reportRatio(`echo ${name} over ${link}, against ssh -t`, own, base, 'ms')
    }
  }
})

for (const count of [20, 200]) {
  test(`${count} idle panes with full scrollback`, async ({ machine, reprise }) => {
    const { scrollback } = reprise.paths
    const empty = await reprise.start()
    const panes = [await reprise.open(undefined, { size: FLOOD_SIZE })]
    await reprise.untilText(panes[0], /[$#]$/)
    const base = memoryOf(empty)
    await reprise.enter(panes[0], `cat ${writeFlood(machine.root, 2)}`)
    await reprise.untilText(panes[0], FLOOD_END)
    while (panes.length < count) panes.push(await reprise.open(undefined, { size: FLOOD_SIZE }))
    await reprise.json('host', 'stop')
    const [full, ...others] = panes.map((pane) => join(scrollback, `${pane}.bin`))
    for (const file of others) cpSync(full, file)

    let host = 0
    const stoppedAt = Date.now()
    const took = await timed(async () => {
      host = await reprise.start()
      // Not by reading the pane, which would wake its mirror a second time.
      for (const file of [full, ...others]) {
        await expect
          .poll(() => statSync(file).mtimeMs, { intervals: [50] })
          .toBeGreaterThan(stoppedAt + 100)
      }
    })
    await delay(SETTLE_MS)
    const shares = []
    while (shares.length < 5) {
      const before = processorMsOf(host)
      const ms = await timed(() => delay(4000))
      shares.push((100 * (processorMsOf(host) - before)) / ms)
    }
    report('restore and save, for each pane', `${short(took / count)} ms`)
    report('memory, for each pane', `${short((memoryOf(host) - base) / count)} MiB`)
    report('peak memory, while restoring', `${short(peakMemoryOf(host))} MiB`)
    report('share of a core, in all', spread(shares, '%'))
    expect((await reprise.read(panes[count - 1])).split('\n').length).toBeGreaterThan(10_000)
  })
}

test('memory after a burst', async ({ machine, reprise }) => {
  const flood = writeFlood(machine.root, 2)
  const host = await reprise.start()
  await reprise.untilText(await reprise.open(), /[$#]$/)
  const atStart = memoryOf(host)
  for (let round = 0; round < 5; round++) {
    const open = () => reprise.open(['sh', '-c', `cat ${flood}; sleep 999`], { size: FLOOD_SIZE })
    const panes = await Promise.all(Array.from({ length: 20 }, open))
    for (const pane of panes) await reprise.untilText(pane, FLOOD_END)
    await Promise.all(panes.map((pane) => reprise.call('pane.close', { pane })))
  }
  await delay(60_000)
  const after = memoryOf(host)
  report('peak memory', `${short(peakMemoryOf(host))} MiB`)
  reportRatio('a minute after 100 flooded panes are closed', [after], [atStart], 'MiB')
})
