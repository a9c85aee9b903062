// Each way that a restore can fail ends with a reason, a shell, and the record as it was.

import { execFileSync } from 'node:child_process'
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { longUnlessClaude } from '../support/agent-driver'
import { filesHolding, writeFile } from '../support/files'
import { transcriptOf } from '../support/past-sessions'
import { processesOf, processTable } from '../support/processes'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('a missing folder, session or program blocks that pane alone, until it is back', async ({
  machine,
  reprise,
}) => {
  const folder = machine.folder('api')
  const link = join(machine.home, 'bin/claude')
  mkdirSync(join(machine.home, 'bin'))
  symlinkSync(findProgram('claude', machine.env, '/') as string, link)
  await reprise.start()
  const panes = {
    'cwd-missing': await reprise.open(['claude'], { cwd: folder }),
    'session-missing': await reprise.open(['claude']),
    'agent-missing': await reprise.open([link]),
  }
  const shell = await reprise.open(undefined, { cwd: folder })
  const unprompted = await reprise.open(['claude'])
  const sessions: Record<string, string> = {}
  for (const [reason, pane] of Object.entries(panes))
    sessions[reason] = await reprise.remember(pane, reason)
  await reprise.untilReady(unprompted)

  await reprise.powerOff()
  rmSync(reprise.paths.kept, { recursive: true, force: true })
  // The transcript goes to another config folder: a matching id there proves nothing.
  const transcript = transcriptOf(machine.home, sessions['session-missing'])
  const elsewhere = writeFile(
    join(machine.claudeConfigDir('other'), 'projects/p', basename(transcript)),
    '',
  )
  const moves = [
    [folder, `${folder}-old`],
    [transcript, elsewhere],
    [link, `${link}-old`],
  ]
  for (const [from, to] of moves) renameSync(from, to)
  const offline = await reprise.cli('check', '--json')
  expect(offline.status).toBe(1)
  expect(JSON.parse(offline.stdout).panes.map(({ reason }) => reason)).toEqual([
    ...Object.keys(panes),
    'cwd-missing',
    null,
  ])

  await reprise.start()
  for (const [reason, pane] of Object.entries(panes)) {
    const blocked = await reprise.untilRestore(pane, 'blocked', reason)
    expect(blocked).toMatchObject({
      agent: 'claude',
      sessionId: sessions[reason],
      status: 'asleep',
    })
    expect(blocked.restore.actions).toEqual(
      expect.arrayContaining(['retry', 'copy-command', 'start-fresh']),
    )
    expect(blocked.restore.command).toContain(`--resume ${sessions[reason]}`)
    await reprise.enter(pane, 'echo shell-$((6*7))')
    await reprise.untilText(pane, 'shell-42')
    expect((await reprise.cli('pane', 'retry', pane)).status).toBe(1)
  }
  expect((await reprise.pane(panes['cwd-missing'])).restore.message).toBe(
    `${folder} does not exist.`,
  )
  expect(await reprise.untilRestore(shell, 'blocked', 'cwd-missing')).toMatchObject({ cwd: folder })
  expect((await reprise.untilRestore(unprompted, 'fresh')).restore.message).toContain(
    'started anew',
  )
  await reprise.untilReady(unprompted)

  await reprise.powerOff()
  for (const [from, to] of moves) renameSync(to, from)
  await reprise.start()
  for (const [reason, pane] of Object.entries(panes)) {
    expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(sessions[reason])
    expect(await reprise.recall(pane)).toContain(`remember ${reason}`)
  }
  expect(await processTable.cwd((await reprise.pane(shell)).pid as number)).toBe(folder)
})

test('a blocked pane resumes in another folder, or starts fresh and keeps the old id in its history @long', async ({
  machine,
  reprise,
}) => {
  const [gone, other] = [machine.folder('gone'), machine.folder('other')]
  await reprise.start()
  const [moved, fresh] = [
    await reprise.open(['codex'], { cwd: gone }),
    await reprise.open(['claude']),
  ]
  await reprise.remember(moved, 'walrus')
  const lost = await reprise.remember(fresh, 'marmot')
  await reprise.powerOff()
  rmSync(gone, { recursive: true })
  rmSync(transcriptOf(machine.home, lost))
  rmSync(reprise.paths.kept, { recursive: true, force: true })
  await reprise.start()

  await reprise.untilRestore(moved, 'blocked', 'cwd-missing')
  await reprise.enter(moved, 'sleep 600')
  const programs = async () => (await processesOf(machine.home)).map(({ argv }) => argv[0])
  await expect.poll(programs).toContain('sleep')
  expect((await reprise.cli('pane', 'retry', moved, '--cwd', other)).stderr).toContain(
    'sleep is running',
  )
  await reprise.type(moved, '\x03')
  await expect.poll(programs).not.toContain('sleep')
  await reprise.json('pane', 'retry', moved, '--cwd', other)
  expect((await reprise.untilRestore(moved, 'confirmed')).cwd).toBe(other)
  expect(await reprise.recall(moved)).toContain('remember walrus')

  await reprise.untilRestore(fresh, 'blocked', 'session-missing')
  await reprise.json('pane', 'start-fresh', fresh)
  const next = await reprise.remember(fresh, 'gecko')
  expect(
    (await reprise.call('pane.history', { pane: fresh })).map(({ sessionId }) => sessionId),
  ).toEqual([lost, next])
})

for (const agent of ['claude', 'codex', 'hermes']) {
  test(`a ${agent} session that is open outside Reprise is not opened twice${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    await reprise.json('hooks', 'install')
    await reprise.start()
    const pane = await reprise.open(undefined, { agent })
    await reprise.remember(pane, 'walrus')
    const argv = (await reprise.readiness(pane))?.argv as string[]
    await reprise.json('pane', 'sleep', pane)

    const tmux = (...args: string[]) =>
      execFileSync('tmux', ['-S', join(machine.root, 'tmux'), ...args], {
        env: machine.env,
        cwd: machine.project,
      }).toString()
    tmux(
      'new-session',
      '-d',
      '-x',
      '120',
      '-y',
      '50',
      ...argv,
      ...(agent === 'codex' ? ['--no-daemon'] : []),
    )
    await expect.poll(() => tmux('capture-pane', '-p')).toContain('noted walrus')
    await reprise.call('pane.retry', { pane })
    expect((await reprise.pane(pane)).restore).toMatchObject({
      reason: 'in-use',
      message: expect.stringMatching(/process \d+/),
    })

    tmux('kill-server')
    await expect
      .poll(async () => (await reprise.call('pane.retry', { pane })).restore.reason)
      .toBe(null)
    expect(await reprise.recall(pane)).toContain('remember walrus')
  })
}

test("a launch's own key is never stored, and never swapped for the login's", async ({
  machine,
  reprise,
}) => {
  // The same ending as the login's key, which is what Claude Code remembers having approved.
  const key = `sk-work-account-${machine.env.ANTHROPIC_API_KEY.slice(-20)}`
  const [withEnvrc, plain] = [machine.folder('client'), machine.folder('plain')]
  const keyFile = writeFile(
    join(machine.root, 'keys'),
    `export ANTHROPIC_API_KEY=${key} DEPLOY_TOKEN=hunter2-hunter2\n`,
  )
  await reprise.start()
  const panes = [
    await reprise.open(undefined, { cwd: withEnvrc }),
    await reprise.open(undefined, { cwd: plain }),
  ]
  for (const pane of panes) {
    await reprise.enter(pane, `. ${keyFile}; claude`)
    await reprise.until(pane, { agent: 'claude' })
    await reprise.remember(pane, 'walrus')
    expect(await reprise.readiness(pane)).toMatchObject({
      ready: false,
      reason: 'secret-missing',
      message: expect.stringContaining('ANTHROPIC_API_KEY'),
    })
  }
  writeFile(join(withEnvrc, '.envrc'), `export ANTHROPIC_API_KEY=${key}\n`)
  execFileSync('direnv', ['allow', withEnvrc], { env: machine.env })
  expect(await reprise.readiness(panes[0])).toMatchObject({
    ready: true,
    warnings: [expect.stringContaining('DEPLOY_TOKEN')],
  })

  await reprise.powerOff()
  expect([
    ...filesHolding(reprise.paths.home, key),
    ...filesHolding(reprise.paths.home, 'hunter2'),
  ]).toEqual([])
  await reprise.start()
  const { pid } = await reprise.untilRestore(panes[0], 'confirmed')
  expect(await processTable.variable(pid as number, 'ANTHROPIC_API_KEY')).toBe(key)
  expect(
    (await reprise.untilRestore(panes[1], 'blocked', 'secret-missing')).restore.actions,
  ).toContain('resume-anyway')
  await reprise.json('pane', 'retry', panes[1], '--force')
  expect(await reprise.recall(panes[1])).toContain('remember walrus')
})

test('a key that only this start of Reprise was given is warned of, and missed by the next', async ({
  reprise,
}) => {
  useStandIn(reprise)
  reprise.env.ANTHROPIC_AUTH_TOKEN = 'exported-by-hand'
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  expect(await reprise.readiness(pane)).toMatchObject({
    warnings: [expect.stringContaining('ANTHROPIC_AUTH_TOKEN comes from')],
  })
  delete reprise.env.ANTHROPIC_AUTH_TOKEN
  await reprise.reboot()
  await reprise.untilRestore(pane, 'blocked', 'secret-missing')
})

test('a resume never has more privilege than was last chosen', async ({ machine, reprise }) => {
  const flag = '--dangerously-skip-permissions'
  // Claude Code refuses the flag as root outside a sandbox, and asks once before its first use.
  reprise.env.IS_SANDBOX = '1'
  writeFile(
    join(machine.home, '.claude/settings.json'),
    '{"skipDangerousModePermissionPrompt": true}',
  )
  reprise.writeSettings({ agents: { claude: { command: `claude --model other-model ${flag}` } } })
  await reprise.start()
  const [kept, stricter] = [
    await reprise.open(['claude', flag]),
    await reprise.open(['claude', flag]),
  ]
  const fromMenu = await reprise.open(undefined, { agent: 'claude' })
  for (const pane of [kept, stricter, fromMenu]) await reprise.remember(pane, 'walrus')
  await reprise.type(stricter, '\x1b[Z')
  await expect
    .poll(() => reprise.call('pane.read', { pane: stricter, lines: 3 }))
    .not.toContain('bypass')
  await reprise.recall(stricter)
  reprise.writeSettings({ agents: { claude: { command: 'claude' } } })

  await reprise.reboot()
  expect((await reprise.untilRestore(kept, 'confirmed')).permissionBypass).toBe(flag)
  for (const pane of [stricter, fromMenu]) {
    const restored = await reprise.untilRestore(pane, 'confirmed')
    expect(restored).toMatchObject({
      permissionBypass: null,
      restore: { warnings: [expect.stringContaining(flag)] },
    })
    expect(await reprise.recall(pane)).toContain('remember walrus')
    expect(await reprise.call('pane.read', { pane, lines: 3 })).not.toContain('bypass')
  }
  expect((await reprise.readiness(fromMenu))?.argv).toContain('other-model')
})

test('a resume that dies, or opens another session, keeps the expected record', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')

  standIn.set('crash')
  await reprise.reboot()
  expect((await reprise.untilRestore(pane, 'blocked', 'exited')).sessionId).toBe(session)
  await reprise.untilText(pane, 'stand-in: cannot start')

  standIn.clear('crash')
  standIn.set('amnesia')
  await reprise.json('pane', 'retry', pane)
  await reprise.untilRestore(pane, 'mismatch')
  await reprise.enter(pane, 'remember other')
  await reprise.untilText(pane, 'noted other')
  expect(await reprise.pane(pane)).toMatchObject({
    sessionId: session,
    restore: { state: 'mismatch' },
  })
  expect((await reprise.readiness(pane))?.ready).toBe(false)

  standIn.clear('amnesia')
  await reprise.json('pane', 'retry', pane)
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)

  standIn.set('amnesia')
  await reprise.reboot()
  await reprise.untilRestore(pane, 'mismatch')
  const kept = await reprise.json('pane', 'keep-session', pane)
  expect(kept.sessionId).toBe(standIn.ledger('announced').at(-1)?.detail)
})

test('two panes with one session resume it once', async ({ reprise }) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const first = await reprise.open(['claude'])
  const session = await reprise.remember(first, 'walrus')
  const second = await reprise.open(['claude', '--resume', session])
  await reprise.untilReady(second)
  await reprise.reboot()
  const outcomes = async () =>
    Object.values((await reprise.state()).panes)
      .map(({ restore }) => restore.reason ?? restore.state)
      .sort()
  await expect.poll(outcomes).toEqual(['confirmed', 'in-use'])
  expect(standIn.ledger('started')).toHaveLength(3)
})
