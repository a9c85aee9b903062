// Which session a pane keeps, and how it is brought back, with the real Hermes.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sendSignal } from '../../src/main/platform/posix/signals'
import { processesOf } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'

const TUI = ['hermes', '--tui']

async function startWithConsent(reprise: Reprise): Promise<void> {
  await reprise.start()
  await reprise.call('hooks.install', { agent: 'hermes' })
}

async function sessionsOf(reprise: Reprise, pane: string): Promise<string[]> {
  return (await reprise.call('pane.history', { pane })).map((change) => change.sessionId)
}

async function pidOf({ machine }: Reprise, word: string): Promise<number> {
  const found = (await processesOf(machine.home)).findLast(({ argv }) => argv.includes(word))
  if (!found) throw new Error(`No process has the argument ${word}.`)
  return found.pid
}

test('delegates, /background, reviews and a nested Hermes never take the pane @long', async ({
  machine,
  reprise,
}) => {
  const { model } = machine
  machine.hermesProfile('default', { memory: { nudge_interval: 1 }, approvals: { mode: 'manual' } })
  await startWithConsent(reprise)
  const pane = await reprise.open(TUI)
  const session = await reprise.remember(pane, 'parentword')

  await expect.poll(() => model.conversationFor('Review the conversation')).toContain('parentword')

  model.callTool('DELEGATE', 'delegate_task', { goal: 'remember childword' })
  await reprise.prompt(pane, 'DELEGATE')
  await expect.poll(() => model.requestFor('DELEGATE')?.toolResults).toHaveLength(1)
  await expect.poll(() => model.conversationFor('remember childword')).not.toBe('')
  await reprise.prompt(pane, '/background remember backgroundword')
  await reprise.untilText(pane, 'noted backgroundword')

  // The second has lost the plugin's mark, so the host must tell it from the pane's own.
  const nested = 'hermes chat -Q -q "remember nestedword"'
  model.callTool('NEST', 'terminal', {
    command: `${nested}; env -u REPRISE_HERMES_OWNER ${nested}`,
  })
  await reprise.prompt(pane, 'NEST')
  await expect
    .poll(() => model.requestFor('NEST')?.toolResults[0])
    .toMatch(/(noted nestedword.*){2}/)
  await reprise.untilReady(pane)
  expect(await sessionsOf(reprise, pane)).toEqual([session])

  await test.step('its status follows an approval, an interrupt and a failure', async () => {
    model.callTool('DANGER', 'terminal', { command: 'rm -rf ./no-such-folder' })
    await reprise.prompt(pane, 'DANGER')
    await reprise.untilStatus(pane, 'waiting')
    await reprise.untilText(pane, 'Allow once')
    model.hold('DANGER')
    await reprise.type(pane, '\r')
    await reprise.untilStatus(pane, 'working')
    await reprise.type(pane, '\x03')
    model.fail('FAIL')
    await reprise.prompt(pane, 'FAIL')
    await reprise.untilText(pane, 'The mock model refused')
    await reprise.untilStatus(pane, 'idle')
  })

  await reprise.reboot()
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
  const conversation = await reprise.recall(pane)
  expect(conversation).toContain('remember parentword')
  expect(conversation).not.toContain('backgroundword')
})

test('a compression successor comes back though no hook reported it @long', async ({
  machine,
  reprise,
}) => {
  machine.hermesProfile('default', { compression: { in_place: false, protect_last_n: 2 } })
  await startWithConsent(reprise)
  const pane = await reprise.open(TUI)
  const first = await reprise.remember(pane, 'word0')
  for (const turn of [1, 2, 3, 4, 5, 6]) await reprise.remember(pane, `word${turn}`)
  await reprise.prompt(pane, '/compress')
  await reprise.untilText(pane, 'Compressed:')
  expect(await sessionsOf(reprise, pane)).toEqual([first])

  await reprise.reboot()
  const { sessionId } = await reprise.untilRestore(pane, 'confirmed')
  expect(sessionId).not.toBe(first)
  expect(await sessionsOf(reprise, pane)).toEqual([first, sessionId])
  const conversation = await reprise.recall(pane)
  expect(conversation).toContain('remember word6')
  expect(conversation).toContain('CONTEXT COMPACTION')
})

test('each profile and home resumes in its own store, and consent can be withdrawn @long', async ({
  machine,
  reprise,
}) => {
  const root = machine.hermesProfile('default', { plugins: { enabled: ['mine'] } })
  mkdirSync(join(root, 'plugins', 'mine'), { recursive: true })
  writeFileSync(join(root, 'plugins', 'mine', 'plugin.yaml'), 'name: mine\n')
  writeFileSync(join(root, 'plugins', 'mine', '__init__.py'), 'def register(context): pass\n')
  writeFileSync(join(root, 'config.yaml'), '# My own words\n', { flag: 'a' })
  const configOf = (store: string): string => readFileSync(join(store, 'config.yaml'), 'utf8')
  const rootConfig = configOf(root)
  await startWithConsent(reprise)
  const later = machine.hermesProfile('later')
  const custom = machine.hermesHome('custom home')
  const configs = [rootConfig, configOf(later), configOf(custom)]

  const panes = {
    rootword: await reprise.open(TUI),
    laterword: await reprise.open([...TUI, '-p', 'later']),
    customword: await reprise.open(['env', `HERMES_HOME=${custom}`, ...TUI]),
  }
  for (const [word, pane] of Object.entries(panes)) await reprise.remember(pane, word)
  // As `hermes profile use` does. It must not draw the root's session away.
  writeFileSync(join(root, 'active_profile'), 'later\n')

  await reprise.reboot()
  const stores: unknown[] = []
  for (const [word, pane] of Object.entries(panes)) {
    await reprise.untilRestore(pane, 'confirmed')
    const conversation = await reprise.recall(pane)
    expect(Object.keys(panes).filter((each) => conversation.includes(each))).toEqual([word])
    stores.push((await reprise.call('pane.history', { pane })).at(-1)?.store)
  }
  expect(stores).toEqual([root, later, custom])

  await reprise.json('hooks', 'remove', 'hermes')
  expect([root, later, custom].map(configOf)).toEqual(configs)
  expect(readdirSync(join(root, 'plugins'))).toEqual(['mine'])
  expect([later, custom].filter((store) => existsSync(join(store, 'plugins')))).toEqual([])
})

test('--cli and a stale --query do not survive a reboot, but -m does @long', async ({
  machine,
  reprise,
}) => {
  reprise.writeSettings({
    agents: { hermes: { command: ['hermes', '--cli', '-m', 'mock-model-2'] } },
  })
  await startWithConsent(reprise)
  const classic = await reprise.open(undefined, { agent: 'hermes' })
  const queried = await reprise.open(['hermes', 'chat', '--tui', '--query', 'remember queryword'])
  await reprise.untilText(classic, '❯')
  await reprise.enter(classic, 'remember classicword')
  await reprise.untilText(classic, 'noted classicword')
  await reprise.untilText(queried, 'noted queryword')
  const { sessionId } = await reprise.untilStatus(classic, 'idle')
  await reprise.untilStatus(queried, 'idle')

  await reprise.reboot()
  await reprise.untilRestore(classic, 'confirmed')
  const command = `hermes -p default --tui -m mock-model-2 --resume ${sessionId}`
  expect((await reprise.readiness(classic))?.argv).toEqual(command.split(' '))
  expect(await reprise.recall(classic)).toContain('remember classicword')
  expect(machine.model.requestFor('recall')?.model).toBe('mock-model-2')
  await reprise.untilRestore(queried, 'confirmed')
  expect((await reprise.recall(queried)).match(/remember queryword/g)).toHaveLength(1)
})

test('a gateway gets its planned stop, and is started again @long', async ({
  machine,
  reprise,
}) => {
  const store = machine.hermesProfile('default')
  const logged = (text: string): number => {
    const log = join(store, 'logs', 'gateway.log')
    return existsSync(log) ? readFileSync(log, 'utf8').split(text).length - 1 : 0
  }
  await startWithConsent(reprise)
  await reprise.open(['hermes', 'gateway', 'run'])
  await expect.poll(() => logged('Press Ctrl+C to stop')).toBe(1)

  await reprise.json('host', 'stop')
  // The gateway consumes the marker, and logs this only if it found one.
  expect(logged('as a planned gateway stop')).toBe(1)

  await reprise.start()
  await expect.poll(() => logged('Press Ctrl+C to stop')).toBe(2)
  const record = JSON.parse(readFileSync(join(store, 'gateway.pid'), 'utf8'))
  expect(await pidOf(reprise, 'gateway')).toBe(record.pid)
})

test('uncommitted work in a worktree survives a stop and a logout @long', async ({
  machine,
  reprise,
}) => {
  const { model } = machine
  model.callTool('WRITE', 'terminal', { command: 'echo "draft in $PWD" > draft.txt' })
  model.callTool('recall', 'terminal', { command: 'cat draft.txt' })
  await startWithConsent(reprise)
  const stopped = await reprise.open(['hermes', '--tui', '-w'])
  await reprise.untilReady(stopped)
  const loggedOut = await reprise.open(['hermes', '--cli', '-w'])
  await reprise.untilText(loggedOut, '❯')
  const worktrees = new Map<string, string>()
  for (const pane of [stopped, loggedOut]) {
    await reprise.enter(pane, 'WRITE then remember draftword')
    await reprise.untilText(pane, 'noted draftword')
    worktrees.set(pane, (await reprise.untilStatus(pane, 'idle')).cwd)
  }

  // The classic interface, unlike the TUI, runs its clean-up on a signal.
  sendSignal(await pidOf(reprise, '--cli'), 'SIGTERM')
  await reprise.untilText(loggedOut, 'keeping:')
  await reprise.json('host', 'stop')

  await reprise.start()
  for (const [pane, worktree] of worktrees) {
    expect(worktree).toContain(join(machine.project, '.worktrees'))
    await reprise.untilRestore(pane, 'confirmed')
    expect(await reprise.recall(pane)).toContain('remember draftword')
    expect(model.requestFor('recall')?.toolResults[0]).toContain(`draft in ${worktree}`)
  }
})
