// Planned stops, logouts and crashes, and what each leaves behind.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { allTabs, panesOfTabs } from '../../src/main/server/layout/layout'
import { writeFile } from '../support/files'
import { isAlive, processesOf } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const commandsLeft = async ({ machine }: Reprise) =>
  (await processesOf(machine.home)).map(({ argv }) => argv.join(' '))
const untilGone = (pid: number | null) => expect.poll(() => isAlive(pid)).toBe(false)
/** A host kills its helpers as it stops, and does not wait for them to go. */
const untilHelpersGone = (reprise: Reprise) =>
  expect.poll(async () => (await commandsLeft(reprise)).join()).not.toContain('helper.cjs')

test('host stop lets a working agent finish, stops the idle at once, and sends the host no signal', async ({
  machine,
  reprise,
}) => {
  await reprise.json('hooks', 'install')
  const host = await reprise.start()
  const working = await reprise.open(['claude'])
  const idle = [await reprise.open(['codex']), await reprise.open(['hermes', '--tui'])]
  for (const pane of [working, ...idle]) await reprise.remember(pane, 'walrus')
  const idlePids = await Promise.all(idle.map(async (pane) => (await reprise.pane(pane)).pid))
  const answer = machine.model.hold('remember slowly')
  await reprise.enter(working, 'remember slowly')
  await answer.requested

  const stop = reprise.cli('host', 'stop')
  await expect.poll(async () => (await reprise.state()).stopping?.waitingFor).toEqual([working])
  for (const pid of idlePids) await untilGone(pid)
  expect((await reprise.cli('pane', 'new')).stderr).toContain('stopping')
  expect((await reprise.pane(working)).status).toBe('working')
  answer.release()
  expect(await stop).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 agent to finish'),
  })
  expect(await isAlive(host)).toBe(false)
  await untilHelpersGone(reprise)
  expect(await commandsLeft(reprise)).toEqual([])

  await reprise.start()
  expect((await reprise.json('report')).cause).toBe('planned')
  for (const pane of [working, ...idle]) {
    expect((await reprise.untilRestore(pane, 'confirmed')).restore.cutOff).toBe(false)
  }
  expect(await reprise.recall(working)).toContain('noted slowly')
})

test('a turn cut off by the deadline or a reboot is named, and Continue takes it up @long', async ({
  machine,
  reprise,
}) => {
  await reprise.json('hooks', 'install')
  await reprise.start()
  const panes = [
    await reprise.open(['claude']),
    await reprise.open(['codex']),
    await reprise.open(['hermes', '--tui']),
  ]
  for (const pane of panes) await reprise.remember(pane, 'walrus')

  for (const cut of [
    () => reprise.json('host', 'restart', '--timeout', '1'),
    () => reprise.reboot(),
  ]) {
    const answers = []
    for (const pane of panes) {
      const prompt = `think ${pane} ${machine.model.requests.length}.`
      const answer = machine.model.hold(prompt)
      answers.push(answer)
      await reprise.enter(pane, prompt)
      await answer.requested
    }
    await cut()
    for (const answer of answers) answer.release()
    for (const pane of panes) {
      await reprise.until(pane, {
        restore: { state: 'confirmed', cutOff: true, actions: ['continue', 'dismiss'] },
      })
    }
    expect((await reprise.json('report')).panes.map(({ restore }) => restore.cutOff)).toEqual([
      true,
      true,
      true,
    ])
    for (const pane of panes) {
      await reprise.untilReady(pane)
      machine.model.requests.length = 0
      await reprise.json('pane', 'continue', pane)
      await expect
        .poll(() => machine.model.conversationFor('Continue from'))
        .toContain('remember walrus')
      await reprise.until(pane, { status: 'idle', restore: { cutOff: false, actions: [] } })
    }
  }
})

test('SIGTERM takes the same path: what will not stop is forced, and what was detached is spared', async ({
  machine,
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('stubborn')
  const host = await reprise.start()
  const agent = await reprise.open(['claude'])
  const session = await reprise.remember(agent, 'walrus')
  const shell = await reprise.open()
  const tmux = `tmux -S ${machine.root}/tmux new-session -d 'exec sleep 602'`
  await reprise.enter(shell, `sleep 600 & (sleep 603 &); nohup sleep 601 >/dev/null 2>&1 & ${tmux}`)
  await expect
    .poll(() => commandsLeft(reprise))
    .toEqual(expect.arrayContaining([0, 1, 2, 3].map((n) => `sleep 60${n}`)))

  process.kill(host, 'SIGTERM')
  await untilGone(host)
  await untilHelpersGone(reprise)
  expect(
    (await commandsLeft(reprise)).filter((command) => !command.startsWith('tmux')).sort(),
  ).toEqual(['sleep 601', 'sleep 602'])
  await reprise.start()
  expect((await reprise.json('report')).cause).toBe('planned')
  expect((await reprise.untilRestore(agent, 'confirmed')).sessionId).toBe(session)
})

test('after a crash of the host alone, a survivor is ended before its session is resumed', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('stubborn')
  const host = await reprise.start()
  const [spawned, typed] = [await reprise.open(['claude']), await reprise.open()]
  await reprise.enter(typed, 'claude')
  await reprise.until(typed, { agent: 'claude' })
  for (const pane of [spawned, typed]) await reprise.remember(pane, 'walrus')
  process.kill(host, 'SIGKILL')
  await untilGone(host)
  const survivors = (await processesOf(reprise.machine.home)).filter(
    ({ argv }) => argv[1] === standIn.program,
  )
  expect(survivors.length).toBeGreaterThanOrEqual(2)

  await reprise.start()
  expect((await reprise.json('report')).cause).toBe('crash')
  for (const pane of [spawned, typed]) await reprise.untilRestore(pane, 'confirmed')
  for (const { pid } of survivors) expect(await isAlive(pid)).toBe(false)
  expect(standIn.ledger('duplicate')).toEqual([])
})

test("a daemon that a login starts does not keep a crashed host's terminals open", async ({
  machine,
  reprise,
}) => {
  writeFile(
    join(machine.home, '.bashrc'),
    '[ -z "$REPRISE_READING_ENVIRONMENT" ] || (setsid sleep 600 &) >/dev/null\n',
  )
  const host = await reprise.start()
  const { pid } = await reprise.pane(await reprise.open(['sleep', '601']))
  // The login is read again, now that a terminal is open.
  await reprise.json('check')
  await reprise.call('agents.list', {})
  process.kill(host, 'SIGKILL')
  await untilGone(pid)
  // The host's helpers end by themselves, once they notice that it has gone.
  await expect.poll(async () => [...new Set(await commandsLeft(reprise))]).toEqual(['sleep 600'])
})

test('real agents leave no orphan after a crash of the host alone @long', async ({ reprise }) => {
  await reprise.json('hooks', 'install')
  const host = await reprise.start()
  const panes = [
    await reprise.open(['claude']),
    await reprise.open(['codex']),
    await reprise.open(['hermes', '--tui']),
  ]
  for (const pane of panes) await reprise.remember(pane, 'walrus')
  const before = await processesOf(reprise.machine.home)
  process.kill(host, 'SIGKILL')
  await untilGone(host)
  await reprise.start()
  for (const pane of panes) await reprise.untilRestore(pane, 'confirmed')
  const after = await processesOf(reprise.machine.home)
  expect(
    after.filter(({ pid, started }) =>
      before.some((old) => old.pid === pid && old.started === started),
    ),
  ).toEqual([])
  for (const pane of panes) expect(await reprise.recall(pane)).toContain('remember walrus')
})

for (const [name, trap] of [
  ['die of it', ''],
  ['exit 1', 'trap "exit 1" HUP'],
  ['exit 0', 'trap "exit 0" HUP'],
]) {
  test(`all 12 panes return from a logout whose SIGHUP makes shells ${name}`, async ({
    machine,
    reprise,
  }) => {
    writeFile(join(machine.home, '.bashrc'), `${trap}\n`)
    const host = await reprise.start()
    const panes = [await reprise.open()]
    while (panes.length < 12) {
      const split =
        panes.length % 4 ? { pane: panes.at(-1) as string, direction: 'row' as const } : undefined
      panes.push(await reprise.open(undefined, { split }))
    }
    // Recent keystrokes make these exits look as much like the user's as they can.
    for (const pane of panes) await reprise.enter(pane, 'echo up-$((6*7))')
    for (const pane of panes) await reprise.untilText(pane, 'up-42')
    const before = await reprise.state()
    for (const { pid } of Object.values(before.panes)) process.kill(pid as number, 'SIGHUP')
    await delay(300)
    process.kill(host, 'SIGTERM')
    await untilGone(host)

    await reprise.start()
    for (const pane of panes)
      await reprise.until(pane, { pid: expect.any(Number), restore: { state: 'fresh' } })
    const roots = ({ layout }: typeof before) => allTabs(layout).map(({ root }) => root)
    expect(roots(await reprise.state())).toEqual(roots(before))
  })
}

test('agents that were quit stay shells, and those that were signalled resume @long', async ({
  reprise,
}) => {
  test.slow()
  await reprise.json('hooks', 'install')
  await reprise.start()
  const quitWith = { claude: '/exit', codex: '/quit', hermes: '/quit' }
  const panes = []
  for (const [agent, command] of Object.entries(quitWith)) {
    const [quit, signalled] = [
      await reprise.open(undefined, { agent }),
      await reprise.open(undefined, { agent }),
    ]
    await reprise.remember(quit, 'walrus')
    panes.push({ quit, signalled, session: await reprise.remember(signalled, 'marmot') })
    process.kill((await reprise.pane(signalled)).pid as number, 'SIGTERM')
    await reprise.untilStatus(signalled, 'asleep')
    await reprise.enter(quit, command)
  }
  // By the time the last quit has been outlived, so have the signals before it.
  for (const { quit } of panes) await reprise.until(quit, { agent: null, status: 'shell' })

  await reprise.reboot()
  for (const { quit, signalled, session } of panes) {
    expect(await reprise.untilRestore(quit, 'fresh')).toMatchObject({
      agent: null,
      status: 'shell',
    })
    expect((await reprise.untilRestore(signalled, 'confirmed')).sessionId).toBe(session)
    expect(await reprise.recall(signalled)).toContain('remember marmot')
  }
})

test('a clean exit that the host does not outlive is not taken for a quit', async ({ reprise }) => {
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  await reprise.enter(pane, '/leave')
  await reprise.untilStatus(pane, 'asleep')
  await reprise.reboot()
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
})

test("an agent's children and background jobs are never run in its place", async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open()
  const children = 'for n in 1 2 3; do sleep 60$n >/dev/null 2>&1 & done; touch started'
  machine.model.callTool('remember walrus', 'Bash', { command: children })
  await reprise.enter(pane, 'sleep 600 &')
  await reprise.enter(pane, 'claude --allowedTools Bash --permission-mode acceptEdits')
  await reprise.until(pane, { agent: 'claude' })
  await reprise.remember(pane, 'walrus')
  expect(existsSync(join(machine.project, 'started'))).toBe(true)
  expect(
    (await commandsLeft(reprise)).filter((command) => command.startsWith('sleep')),
  ).toHaveLength(4)

  await reprise.reboot()
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ runAgain: null })
  expect((await commandsLeft(reprise)).filter((command) => command.startsWith('sleep'))).toEqual([])
})

test('a closed pane, or one whose shell was exited, is reopened in its place with its conversation', async ({
  reprise,
}) => {
  await reprise.start()
  const shell = await reprise.open()
  const agent = await reprise.open(['claude'], { split: { pane: shell, direction: 'column' } })
  await reprise.remember(agent, 'walrus')
  const { pid } = await reprise.pane(agent)
  const [tab] = allTabs((await reprise.state()).layout)
  await reprise.json('pane', 'close', agent)
  expect(await isAlive(pid)).toBe(false)
  await reprise.reboot()
  expect(panesOfTabs(allTabs((await reprise.state()).layout))).toEqual([shell])

  await reprise.enter(shell, 'echo last-$((6*7)); false')
  await reprise.enter(shell, 'exit')
  await expect.poll(async () => (await reprise.state()).panes).toEqual({})
  expect((await reprise.json('pane', 'reopen')).id).toBe(shell)
  expect((await reprise.json('pane', 'reopen')).id).toBe(agent)
  expect(allTabs((await reprise.state()).layout)[0].root).toEqual(tab.root)
  expect(await reprise.read(shell)).toContain('last-42')
  expect(await reprise.recall(agent)).toContain('remember walrus')
})

test('a stop waits past its deadline when told to, until it is asked to stop at once', async ({
  reprise,
}) => {
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.prompt(pane, 'work')
  await reprise.untilStatus(pane, 'working')
  await expect(reprise.call('host.keepWaiting', {})).rejects.toThrow('not stopping')
  const stopping = async () => (await reprise.state()).stopping
  const stop = reprise.cli('host', 'stop')
  await expect.poll(stopping).toMatchObject({ waitingFor: [pane] })
  const before = (await stopping())?.deadline as number
  await reprise.call('host.keepWaiting', {})
  expect((((await stopping())?.deadline as number) - before) / 60_000).toBeCloseTo(5, 1)

  const atOnce = reprise.call('host.stop', { timeoutSeconds: 0 })
  await expect(reprise.call('host.keepWaiting', {})).rejects.toThrow('too late')
  await atOnce
  expect((await stop).status).toBe(0)
})
