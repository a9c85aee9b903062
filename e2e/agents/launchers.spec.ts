// Named launchers, here and in a bubblewrap container.

import { once } from 'node:events'
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { CORE_AGENTS, longUnlessClaude } from '../support/agent-driver'
import { filesHolding, writeFile } from '../support/files'
import { processesOf } from '../support/processes'
import { expect, node22, test } from '../support/reprise'

test('a launcher keeps its account, flags and secret over a reboot, and stores no secret', async ({
  machine,
  reprise,
}) => {
  const store = machine.claudeConfigDir('work')
  const secret = 'made-up-token-0123456789'
  const env = { CLAUDE_CONFIG_DIR: '~/work', TEAM_TOKEN: secret }
  reprise.writeSettings({
    launchers: { 'Claude, work': { agent: 'claude', args: '--model claude-sonnet-4-5', env } },
  })
  await reprise.start()
  expect(await reprise.cli('pane', 'new', '--launcher', 'Nope')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"Claude, work"'),
  })
  const { id: pane } = await reprise.json('pane', 'new', '--launcher', 'Claude, work')
  await reprise.remember(pane, 'walrus')
  await reprise.reboot()
  expect(await reprise.recall(pane)).toContain('remember walrus')
  expect(machine.model.requestFor('recall')?.model).toBe('claude-sonnet-4-5')
  expect(filesHolding(store, 'remember walrus')).not.toEqual([])
  expect(readFileSync(`/proc/${(await reprise.pane(pane)).pid}/environ`, 'utf8')).toContain(secret)
  expect(filesHolding(reprise.paths.home, secret)).toEqual([reprise.paths.settingsFile])
})

/** Inside, the mock's port leads through a socket file. Nothing else on this machine can be reached. */
const RELAY = `
  const [socket, port, ...command] = process.argv.slice(2)
  const { connect, createServer } = require('node:net')
  createServer((from) => from.on('error', () => {}).pipe(connect(socket)).on('error', () => {}).pipe(from))
    .listen(port, '127.0.0.1', () =>
      require('node:child_process').spawn(command[0], command.slice(1), { stdio: 'inherit' })
        .on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal])))`

for (const agent of CORE_AGENTS) {
  test(`${agent} comes back in a container with its own network, processes and home @privileged${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const home = join(machine.root, 'box')
    cpSync(machine.home, home, { recursive: true })
    const [socket, { port }] = [join(machine.root, 'model.sock'), new URL(machine.model.url)]
    const relay = createServer((from) =>
      from
        .on('error', () => {})
        .pipe(connect(Number(port), '127.0.0.1'))
        .on('error', () => {})
        .pipe(from),
    )
    await once(relay.listen(socket).unref(), 'listening')
    const variables = Object.entries({ ...machine.env, HOME: '/home/dev' }).flatMap((pair) => [
      '--setenv',
      ...pair,
    ])
    const prefix = [
      ...['bwrap', '--dev-bind', '/', '/', '--proc', '/proc', '--unshare-net', '--unshare-pid'],
      ...[
        '--tmpfs',
        '/home',
        '--bind',
        home,
        '/home/dev',
        '--tmpfs',
        home,
        '--tmpfs',
        reprise.paths.home,
      ],
      ...[
        '--clearenv',
        ...variables,
        node22,
        writeFile(join(machine.root, 'relay.cjs'), RELAY),
        socket,
        port,
      ],
    ]
    reprise.writeSettings({
      launchers: { Boxed: { agent, prefix, home, homeInside: '/home/dev' } },
    })
    await reprise.start()
    await reprise.call('hooks.install', { agent })
    const pane = await reprise.open(undefined, { agent, launcher: 'Boxed' })
    const sessionId = await reprise.remember(pane, 'walrus')
    expect(await reprise.pane(pane)).toMatchObject({ unprotected: null })

    await reprise.reboot()
    expect(await reprise.recall(pane)).toContain('remember walrus')
    expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId })
    await reprise.json('pane', 'close', pane)
    expect(
      (await processesOf(machine.home)).filter(({ argv }) => argv[0].endsWith('bwrap')),
    ).toEqual([])

    expect(await reprise.json('sessions', 'search', 'walrus')).toMatchObject([
      { id: sessionId, store: join(home, `.${agent}`) },
    ])
    expect(await reprise.json('ask', '--resume', sessionId, 'recall boxed')).toMatchObject({
      sessionId,
    })
    expect(machine.model.conversationFor('recall boxed')).toContain('remember walrus')
    expect(filesHolding(join(machine.home, `.${agent}`), 'walrus')).toEqual([])
    expect(existsSync(join(home, '.reprise/spool'))).toBe(true)
  })
}
