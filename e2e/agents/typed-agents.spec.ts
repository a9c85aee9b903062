// Agents typed into a pane's shell, with the real shells and the real agents.

import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { longUnlessClaude } from '../support/agent-driver'
import { filesHolding, textOf, writeFile, writeScript } from '../support/files'
import type { Machine } from '../support/machine'
import { processTable } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'

const realProgram = (machine: Machine, name: string) =>
  findProgram(name, machine.env, '/') as string

/** A folder that only the rc file puts on PATH, in front, as version managers do. */
function versionManager(machine: Machine, agent: string): string {
  const body = `echo run >>"$HOME/managed.log"\nexec '${realProgram(machine, agent)}' "$@"`
  writeScript(join(machine.home, 'managed', agent), body)
  return join(machine.home, 'managed')
}

async function startIn(reprise: Reprise, shell: string): Promise<string> {
  reprise.env.SHELL = realProgram(reprise.machine, shell)
  await reprise.start()
  const pane = await reprise.open()
  await reprise.enter(pane, 'echo up-$REPRISE_PANE')
  await reprise.untilText(pane, `up-${pane}`)
  return pane
}

const CASES = [
  { shell: 'bash', agent: 'claude', rc: '.bashrc', path: 'export PATH=%:$PATH' },
  { shell: 'zsh', agent: 'codex', rc: '.zshrc', path: 'export PATH=%:$PATH' },
  { shell: 'fish', agent: 'hermes', rc: '.config/fish/config.fish', path: 'set -gx PATH % $PATH' },
]

for (const { shell, agent, rc, path } of CASES) {
  // Each still holds the text by which its agent is seen to be ready.
  const model = agent === 'hermes' ? 'mock-model-two' : 'other-mock-model'
  test(`${agent} typed into ${shell}, through an alias and a version manager, keeps its folder, flag and variable${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const sub = machine.folder('project/sub')
    const rcText = `${path.replace('%', versionManager(machine, agent))}\nalias ai='${agent} --model ${model}'\n`
    const rcFile = writeFile(join(machine.home, rc), rcText)
    await reprise.json('hooks', 'install')
    const pane = await startIn(reprise, shell)
    await reprise.enter(pane, 'cd sub')
    await reprise.enter(pane, `FLAVOUR='sea salt' ai${agent === 'hermes' ? ' --tui' : ''}`)
    await reprise.until(pane, { agent, cwd: sub })
    const session = await reprise.remember(pane, 'walrus')
    expect(await reprise.read(pane)).not.toMatch(/^(bash|zsh|fish): |__reprise/m)

    for (let reboots = 1; reboots <= 2; reboots++) {
      rmSync(join(machine.home, 'managed.log'))
      await reprise.reboot()
      const restored = await reprise.untilRestore(pane, 'confirmed')
      const pid = restored.pid as number
      expect(restored).toMatchObject({ sessionId: session, cwd: sub })
      expect(restored.readiness.argv?.filter((word) => /^(--)?resume$/.test(word))).toHaveLength(1)
      expect(await processTable.cwd(pid)).toBe(sub)
      expect(await processTable.variable(pid, 'FLAVOUR')).toBe('sea salt')
      expect(readFileSync(join(machine.home, 'managed.log'), 'utf8')).toContain('run')
      expect(await reprise.recall(pane)).toContain('remember walrus')
      expect(machine.model.requestFor(`recall turn${reboots}x`)?.model).toBe(model)
    }
    expect(readFileSync(rcFile, 'utf8')).toBe(rcText)
  })

  test(`in ${shell}, an alias for the agent's full path is tracked, and a quit leaves a plain shell`, async ({
    machine,
    reprise,
  }) => {
    writeFile(
      join(machine.home, rc),
      `alias claude='${realProgram(machine, 'claude')} --model other-model'\n`,
    )
    const pane = await startIn(reprise, shell)
    await reprise.enter(pane, 'claude')
    await reprise.until(pane, { agent: 'claude' })
    await reprise.remember(pane, 'walrus')
    expect(await reprise.readiness(pane)).toMatchObject({
      ready: true,
      argv: expect.arrayContaining(['other-model']),
    })
    await reprise.enter(pane, '/exit')
    await reprise.until(pane, { agent: null, status: 'shell' })
  })
}

test('commands that are not conversations pass through untouched', async ({ machine, reprise }) => {
  for (const agent of ['claude', 'codex', 'hermes']) {
    const body = `echo "${agent} got [$*] token [$REPRISE_LAUNCH]" >>"$HOME/calls"\nexec '${realProgram(machine, agent)}' "$@"`
    writeScript(join(machine.home, 'spy', agent), body)
  }
  writeFile(join(machine.home, '.bashrc'), 'PATH=~/spy:$PATH\n')
  const pane = await startIn(reprise, 'bash')
  const commands = [
    'claude --version',
    'claude mcp list',
    'codex login status',
    'hermes --version',
    'echo "remember piped" | claude -p',
  ]
  await reprise.enter(pane, `${commands.join('; ')}; echo done-$?`)
  await reprise.untilText(pane, /noted piped[\s\S]*done-0/)
  expect(readFileSync(join(machine.home, 'calls'), 'utf8').trim().split('\n')).toEqual([
    'claude got [--version] token []',
    'claude got [mcp list] token []',
    'codex got [login status] token []',
    'hermes got [--version] token []',
    'claude got [-p] token []',
  ])
  await reprise.until(pane, { agent: null, status: 'shell', unprotected: null })
  expect(await reprise.call('pane.history', { pane })).toEqual([])
})

test('Ctrl+Z strands neither a typed agent nor a restored one @long', async ({ reprise }) => {
  await reprise.json('hooks', 'install')
  const typed = await startIn(reprise, 'bash')
  await reprise.enter(typed, 'claude')
  await reprise.until(typed, { agent: 'claude' })
  const session = await reprise.remember(typed, 'walrus')
  await reprise.type(typed, '\x1a')
  await reprise.untilText(typed, /Stopped +claude/)
  expect(await reprise.pane(typed)).toMatchObject({ sessionId: session, status: 'idle' })
  await reprise.enter(typed, 'fg')
  await expect.poll(() => reprise.call('pane.read', { pane: typed, lines: 6 })).toContain('❯')
  expect(await reprise.recall(typed)).toContain('remember walrus')

  const others = [await reprise.open(['codex']), await reprise.open(['hermes', '--tui'])]
  for (const pane of others) await reprise.remember(pane, 'walrus')
  await reprise.reboot()
  for (const pane of [typed, ...others]) {
    await reprise.untilRestore(pane, 'confirmed')
    await reprise.untilReady(pane)
    await reprise.type(pane, '\x1a')
    // Keys typed while the agent hands the terminal back and takes it again may be dropped.
    await expect(async () => {
      await reprise.type(pane, '\x15')
      await reprise.enter(pane, `recall after-${pane}`)
      await expect
        .poll(() => reprise.read(pane), { timeout: 10_000 })
        .toContain(`recalled after-${pane}`)
    }).toPass({ timeout: 60_000 })
  }
})

test('an rc file that sleeps, drains input and redraws the prompt: the agent resumes exactly once', async ({
  machine,
  reprise,
}) => {
  const managed = versionManager(machine, 'claude')
  writeFile(join(machine.home, '.bashrc'), `PATH=${managed}:$PATH\n`)
  const pane = await startIn(reprise, 'bash')
  await reprise.enter(pane, 'claude')
  await reprise.until(pane, { agent: 'claude' })
  await reprise.remember(pane, 'walrus')
  appendFileSync(
    join(machine.home, '.bashrc'),
    'sleep 3\nwhile read -r -t 0.2; do :; done\nclear\n',
  )
  rmSync(join(machine.home, 'managed.log'))

  await reprise.reboot()
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.recall(pane)).toContain('remember walrus')
  expect(readFileSync(join(machine.home, 'managed.log'), 'utf8')).toBe('run\n')
})

for (const { first, rc, second, secondRc, path } of [
  { first: 'bash', rc: '.bashrc', second: 'zsh', secondRc: '.zshrc', path: 'export PATH=%:$PATH' },
  {
    first: 'bash',
    rc: '.bashrc',
    second: 'fish',
    secondRc: '.config/fish/config.fish',
    path: 'set -gx PATH % $PATH',
  },
  { first: 'zsh', rc: '.zshrc', second: 'bash', secondRc: '.bashrc', path: 'export PATH=%:$PATH' },
]) {
  const tag = second === 'zsh' ? '' : ' @long'
  test(`an agent is tracked and resumed when ${first}'s rc file execs ${second}${tag}`, async ({
    machine,
    reprise,
  }) => {
    writeFile(join(machine.home, rc), `exec ${second}\n`)
    writeFile(
      join(machine.home, secondRc),
      `${path.replace('%', versionManager(machine, 'claude'))}\n`,
    )
    const pane = await startIn(reprise, first)
    await reprise.enter(pane, 'claude')
    await reprise.until(pane, { agent: 'claude' })
    await reprise.remember(pane, 'walrus')
    await reprise.reboot()
    await reprise.untilRestore(pane, 'confirmed')
    expect(await reprise.recall(pane)).toContain('remember walrus')
    // A login shell that had run into its time limit would have left a notice.
    expect((await reprise.state()).notices).toEqual([])
  })
}

test('agents whose id cannot be captured are warned of, and listed as not restored', async ({
  machine,
  reprise,
}) => {
  const byPath = await startIn(reprise, 'bash')
  const inTmux = await reprise.open()
  await reprise.enter(byPath, realProgram(machine, 'pi'))
  await reprise.enter(inTmux, `tmux -S ${machine.root}/tmux new-session gemini`)
  const noConsent = await reprise.open(['hermes', '--tui'])
  const fixes = {
    [byPath]: 'Start it as "pi"',
    [inTmux]: 'behind tmux',
    [noConsent]: 'reprise hooks install hermes',
  }
  for (const [pane, fix] of Object.entries(fixes)) {
    await reprise.until(pane, { sessionId: null, unprotected: expect.stringContaining(fix) })
    expect(await reprise.readiness(pane)).toMatchObject({
      ready: false,
      message: expect.stringContaining(fix),
    })
  }
  expect((await reprise.cli('check')).status).toBe(1)

  await reprise.reboot()
  for (const pane of Object.keys(fixes)) {
    const { restore } = await reprise.untilRestore(pane, 'blocked', 'not-resumable')
    expect(restore.message.includes('History may have the conversation')).toBe(pane !== noConsent)
  }
  const report = await reprise.json('report')
  expect(report.panes.map(({ restore }) => restore.state)).toEqual(Array(3).fill('blocked'))
})

test('a wrapper script is never guessed at, and runs again once it is declared @long', async ({
  machine,
  reprise,
}) => {
  const secret = 'pw-not-for-the-record-5150'
  const setUp = `echo run >>"$HOME/wrapper.log"\nexport ACCOUNT=work DB_PASSWORD=${secret}`
  writeScript(join(machine.project, 'work.sh'), `${setUp}\nexec claude "$@"`)
  writeScript(join(machine.project, 'other.sh'), `${setUp}\nclaude "$@"\necho bye`)
  const declared = await startIn(reprise, 'bash')
  const forced = await reprise.open(['./other.sh'])
  await reprise.enter(declared, './work.sh --model other-model')
  const sessions: Record<string, string> = {}
  for (const pane of [declared, forced]) {
    await reprise.until(pane, { agent: 'claude' })
    sessions[pane] = await reprise.remember(pane, pane)
    expect(await reprise.readiness(pane)).toMatchObject({ ready: false, reason: 'unknown-wrapper' })
  }

  rmSync(join(machine.home, 'wrapper.log'))
  await reprise.reboot()
  for (const pane of [declared, forced]) {
    const blocked = await reprise.untilRestore(pane, 'blocked', 'unknown-wrapper')
    expect(blocked).toMatchObject({ agent: 'claude', sessionId: sessions[pane], status: 'asleep' })
    await reprise.enter(pane, 'echo shell-$((6*7))')
    await reprise.untilText(pane, 'shell-42')
  }
  reprise.writeSettings({ wrappers: { 'work.sh': 'claude' } })
  await reprise.json('pane', 'retry', declared)
  await reprise.json('pane', 'retry', forced, '--force')
  for (const pane of [declared, forced]) {
    const { pid } = await reprise.untilRestore(pane, 'confirmed')
    expect(await processTable.variable(pid as number, 'ACCOUNT')).toBe('work')
    expect(await reprise.recall(pane)).toContain(`remember ${pane}`)
  }
  expect(readFileSync(join(machine.home, 'wrapper.log'), 'utf8')).toBe('run\n')
  expect((await reprise.pane(forced)).restore.warnings.join()).toContain(
    'other.sh could not be kept',
  )
  await reprise.powerOff()
  expect(filesHolding(reprise.paths.home, secret)).toEqual([])
})

test('other programs come back as Run again, and by themselves only when allowed', async ({
  machine,
  reprise,
}) => {
  const server = writeScript(
    join(machine.project, 'serve.sh'),
    'echo "$1" >>"$HOME/served"\nsleep 600',
  )
  const served = () => textOf(join(machine.home, 'served')).trim().split('\n').sort()
  reprise.writeSettings({ runAgain: ['serve.sh allowed'] })
  const offered = await startIn(reprise, 'bash')
  const [allowed, ended] = [await reprise.open(), await reprise.open()]
  for (const [pane, name] of [
    [offered, 'offered'],
    [allowed, 'allowed'],
    [ended, 'ended'],
  ]) {
    await reprise.enter(pane, `${server} ${name}`)
    await reprise.until(pane, { title: `serve.sh ${name}` })
    await expect.poll(served).toContain(name)
  }
  await reprise.type(ended, '\x03')
  await reprise.until(ended, { title: 'project' })

  await reprise.reboot()
  await expect.poll(served).toEqual(['allowed', 'allowed', 'ended', 'offered'])
  await reprise.until(ended, { runAgain: null, restore: { state: 'fresh', actions: [] } })
  await reprise.until(offered, {
    runAgain: [server, 'offered'],
    restore: { actions: ['run-again', 'dismiss'] },
  })
  await reprise.json('pane', 'run-again', offered)
  await expect.poll(served).toEqual(['allowed', 'allowed', 'ended', 'offered', 'offered'])
  await reprise.type(offered, '\x03')
  await reprise.until(offered, { title: 'project', runAgain: null })
})
