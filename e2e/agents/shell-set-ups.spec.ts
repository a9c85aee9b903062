// Agents typed into shells that frameworks and terminal wrappers have a hand in.
import { join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { bashPreexec } from '../support/extra-tools'
import { writeFile, writeScript } from '../support/files'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

async function openShell(reprise: Reprise, shell: string, rc: string): Promise<string> {
  writeFile(join(reprise.machine.home, `.${shell}rc`), `PS1='ready> '\n${rc}\n`)
  reprise.env.SHELL = findProgram(shell, reprise.env, '/') as string
  await reprise.start()
  const pane = await reprise.open()
  await reprise.untilText(pane, 'ready>')
  return pane
}

/** As Kiro's does, it takes the shell's place and runs another on a PTY of its own. */
const terminalWrapper = (shell: string) => `
if [[ -t 1 && -z $WRAPPED ]]; then
  WRAPPED=1 exec -a '${shell} (wrapper)' script -q /dev/null
fi
PATH=\${PATH#*/reprise-shims:}`

async function expectResumed(reprise: Reprise, pane: string): Promise<void> {
  await reprise.until(pane, { agent: 'claude' })
  await reprise.remember(pane, 'walrus')
  expect(await reprise.pane(pane)).toMatchObject({ unprotected: null })
  await reprise.reboot()
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.recall(pane)).toContain('remember walrus')
}

test('under bash-preexec, an agent typed after another command is resumed', async ({ reprise }) => {
  const pane = await openShell(reprise, 'bash', `. ${bashPreexec('0.7.0')}`)
  await reprise.enter(pane, 'git status && claude')
  await expectResumed(reprise, pane)
})

for (const version of ['0.4.1', '0.7.0'] as const) {
  const load = () => `. ${bashPreexec(version)}`
  for (const [name, rc] of Object.entries({
    'alone @long': load,
    'after a DEBUG trap @long': () => `trap ': "$_"' DEBUG\n${load()}`,
    'in a terminal wrapper @long': () => `${terminalWrapper('bash')}\n${load()}`,
  })) {
    test(`only a script that execs the agent is a wrapper under bash-preexec ${version} ${name}`, async ({
      machine,
      reprise,
    }) => {
      useStandIn(reprise)
      writeScript(join(machine.project, 'work.sh'), 'exec claude "$@"')
      const first = await openShell(reprise, 'bash', rc())
      const second = await reprise.open()
      await reprise.untilText(second, 'ready>')
      await reprise.enter(first, 'git status && claude')
      await reprise.enter(second, 'git status && ./work.sh')
      for (const pane of [first, second]) {
        await reprise.until(pane, { agent: 'claude' })
        await reprise.remember(pane, 'walrus')
      }
      expect(await reprise.readiness(first)).toMatchObject({ ready: true })
      expect(await reprise.readiness(second)).toMatchObject({
        reason: 'unknown-wrapper',
        message: expect.stringContaining('work.sh'),
      })
    })
  }
}

for (const shell of ['zsh', 'bash']) {
  test(`an agent is followed when ${shell}'s rc file execs a terminal wrapper${shell === 'bash' ? ' @long' : ''}`, async ({
    machine,
    reprise,
  }) => {
    const sub = machine.folder('project/sub')
    const pane = await openShell(reprise, shell, terminalWrapper(shell))
    await reprise.enter(pane, 'cd sub; sleep 600')
    await reprise.until(pane, { title: 'sleep 600' })
    await reprise.type(pane, '\x03')
    await reprise.until(pane, { title: 'sub', cwd: sub, runAgain: null })
    await reprise.enter(pane, 'echo in-$WRAPPED; command -v claude | grep -c shims; claude')
    await reprise.untilText(pane, 'in-1\n1\n')
    await expectResumed(reprise, pane)
  })
}

test("Retry takes a terminal wrapper's shell for the pane's own @long", async ({
  machine,
  reprise,
}) => {
  useStandIn(reprise)
  writeScript(join(machine.project, 'work.sh'), 'exec claude "$@"')
  const pane = await openShell(reprise, 'zsh', terminalWrapper('zsh'))
  await reprise.enter(pane, './work.sh')
  await reprise.until(pane, { agent: 'claude' })
  await reprise.remember(pane, 'walrus')
  await reprise.reboot()
  await reprise.untilRestore(pane, 'blocked', 'unknown-wrapper')
  await reprise.enter(pane, 'echo in-$WRAPPED; read')
  await reprise.untilText(pane, 'in-1')
  await reprise.json('pane', 'retry', pane, '--force')
  await reprise.untilRestore(pane, 'confirmed')
})
