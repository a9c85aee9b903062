// What keeping every turn costs: to a hook, to a key, and as a conversation grows.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { CORE_AGENTS } from '../e2e/support/agent-driver'
import { createMachine } from '../e2e/support/machine'
import { expect, Reprise, test } from '../e2e/support/reprise'
import { useStandIn } from '../e2e/support/stand-in'
import { echoThroughHost } from './support/echo'
import {
  interleaved,
  median,
  quantile,
  ROUNDS,
  report,
  reportRatio,
  short,
  timed,
} from './support/figures'
import { type LongSession, openLongSession } from './support/long-session'
import {
  openScriptedPane,
  type ScriptedPane,
  TURN_HOOKS,
  type TurnScript,
} from './support/scripted-turns'

/** The host last looks at a store ten seconds after a turn, which the next contestant must not pay for. */
const LAST_LOOK_MS = 11_000

test("a hook's cost", async ({ reprise }) => {
  const turns = 25
  useStandIn(reprise)
  await reprise.start()
  const pane = await openScriptedPane(reprise)
  const idle = createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(204).end()),
  )
  await once(idle.listen(0, '127.0.0.1'), 'listening')
  const command = `curl -s --data-binary @- 127.0.0.1:${(idle.address() as AddressInfo).port}`
  const [ours, curl] = await interleaved(
    () => pane.run({ turns, hooks: TURN_HOOKS }).finally(() => delay(LAST_LOOK_MS)),
    () => pane.run({ turns, hooks: TURN_HOOKS, command }),
  )
  idle.close()
  const ledger = await reprise.call('pane.turns', { pane: pane.id })
  expect(ledger.at(-1).turn).toBeGreaterThan(ROUNDS * turns)
  for (const [at, name] of ['starts', 'ends'].entries()) {
    const [own, base] = [ours, curl].map((rounds) => rounds.map((both) => both[at]))
    reportRatio(`a hook that ${name} a turn, against curl`, own, base, 'ms')
  }
})

test('echo while ten agents end turns', async ({ reprise }) => {
  const [turns, pauseSeconds] = [6, 2]
  useStandIn(reprise)
  await reprise.start()
  const panes: ScriptedPane[] = []
  while (panes.length < 10) panes.push(await openScriptedPane(reprise))
  const echo = await echoThroughHost(reprise, await reprise.open(['cat']))
  const echoWhile = (hooks: TurnScript['hooks']) => async () => {
    await delay(LAST_LOOK_MS)
    let isBusy = true
    const work = panes.map(async (pane, at) => {
      await delay((at * pauseSeconds * 1000) / panes.length)
      await pane.run({ turns, hooks, pauseSeconds })
    })
    const done = Promise.all(work).finally(() => {
      isBusy = false
    })
    const times = []
    while (isBusy) times.push(await echo())
    await done
    return quantile(times, 0.95)
  }
  const [ending, working] = await interleaved(
    echoWhile(TURN_HOOKS),
    echoWhile(['PostToolUse', 'PostToolUse']),
  )
  const ledger = await reprise.call('pane.turns', { pane: panes[0].id })
  expect(ledger.at(-1).turn).toBeGreaterThan(ROUNDS * turns)
  reportRatio('echo p95, against the same work with no turn ending', ending, working, 'ms')
})

for (const agent of CORE_AGENTS) {
  test(`keeping a turn of a long conversation: ${agent}`, async ({ reprise }) => {
    // A machine for each size, since Hermes keeps all of its sessions in one database.
    const other = new Reprise(await createMachine())
    try {
      const long = await openLongSession(other, agent, 100)
      const brief = await openLongSession(reprise, agent, 1)
      const firstMs = await timed(() => long.keepTurn().then(long.untilCopied))
      report('the turn that first copies the 100 MB', `${short(firstMs)} ms`)
      await brief.keepTurn()
      const keepTurns = (session: LongSession) => async () => {
        await delay(LAST_LOOK_MS)
        const times = []
        while (times.length < 9) times.push(await session.keepTurn())
        return median(times)
      }
      const [large, small] = await interleaved(keepTurns(long), keepTurns(brief))
      for (const session of [long, brief]) await session.untilCopied()
      reportRatio('one more turn of 100 MB, against 1 MB', large, small, 'ms')
    } finally {
      await other.powerOff()
      await other.machine.dispose()
    }
  })
}
