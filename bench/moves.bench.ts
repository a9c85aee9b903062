// A move and a standby's copy, over a link with a round trip of 20 ms.
import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS } from '../e2e/support/agent-driver'
import { addHost, leaveWorkUnfinished, turnOn } from '../e2e/support/moves'
import { expect, test } from '../e2e/support/remote'
import { openUnasking } from '../e2e/support/repositories'
import type { Reprise } from '../e2e/support/reprise'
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
import { openLongSession } from './support/long-session'

const EACH_WAY_MS = 10
const OFTEN = { intervals: [20], timeout: 600_000 }

const untilCopied = (reprise: Reprise) =>
  expect
    .poll(async () => (await reprise.state()).standby, OFTEN)
    .toMatchObject({ panes: 1, behind: 0 })

for (const agent of CORE_AGENTS) {
  test(`a move: ${agent}`, async ({ reprise, remote, machine }) => {
    const pane = await openUnasking(reprise, agent)
    await addHost(reprise, remote, [agent])
    await remote.link.delay(EACH_WAY_MS)
    leaveWorkUnfinished(machine)
    await turnOn(reprise, machine, pane, 'walrus')
    const untilIdle = () =>
      expect.poll(() => reprise.pane(pane), OFTEN).toMatchObject({ status: 'idle' })
    const move = async () => {
      const to = (await reprise.pane(pane)).host === 'box' ? 'local' : 'box'
      return timed(() => reprise.call('pane.moveTo', { pane, to }).then(untilIdle))
    }
    const resume = async () => {
      await reprise.call('pane.sleep', { pane })
      return timed(() => reprise.call('pane.retry', { pane }).then(untilIdle))
    }
    report('the first move, which makes the clone', `${short(await move())} ms`)
    const [moves, resumes] = await interleaved(move, resume)
    report("the agent's own resume", `${short(median(resumes))} ms`)
    report(
      'added by a move',
      spread(
        moves.map((ms) => ms - median(resumes)),
        ' ms',
      ),
    )
  })

  for (const megabytes of [1, 100]) {
    test(`a turn to the standby: ${agent}, ${megabytes} MB`, async ({ reprise, remote }) => {
      const session = await openLongSession(reprise, agent, megabytes)
      await session.keepTurn()
      await session.untilCopied()
      await addHost(reprise, remote, [agent])
      await remote.link.delay(EACH_WAY_MS)
      await reprise.call('standby.set', { to: 'box' })
      report('the first copy', `${short(await timed(() => untilCopied(reprise)))} ms`)
      const [times, kilobytes] = [[], []]
      while (times.length < ROUNDS) {
        const before = remote.link.bytesUp
        times.push((await session.keepTurn()) + (await timed(() => untilCopied(reprise))))
        kilobytes.push((remote.link.bytesUp - before) / 1000)
      }
      report("from the turn's end", spread(times, ' ms'))
      report('sent for a turn of 10 kB', spread(kilobytes, ' kB'))
    })
  }
}

test('echo during a long copy', async ({ reprise, remote, machine }) => {
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  await remote.link.delay(EACH_WAY_MS)
  await reprise.call('standby.set', { to: 'box' })
  let turn = 0
  for (const [where, cat] of [
    ['here', await reprise.open(['cat'])],
    ['on the standby', await box.open(['cat'])],
  ]) {
    const echo = await echoThroughHost(reprise, cat)
    const echoWhile = async (work: Promise<unknown>) => {
      let isBusy = true
      void work.finally(() => (isBusy = false))
      const times = []
      while (isBusy || times.length < 60) times.push(await echo())
      return quantile(times, 0.95)
    }
    const copying = async () => {
      writeFileSync(join(machine.project, 'noise.bin'), randomBytes(2e6))
      await turnOn(reprise, machine, pane, `turn${++turn}x`)
      return echoWhile(untilCopied(reprise))
    }
    const [during, quiet] = await interleaved(copying, () => echoWhile(Promise.resolve()))
    reportRatio(`echo ${where}, p95, while 2 MB are sent`, during, quiet, 'ms')
  }
})
