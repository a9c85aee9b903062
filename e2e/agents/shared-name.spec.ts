// Cursor's second name is `agent`, which other programs have too. Cursor cannot run here, so a
// script stands in for it, laid out as Cursor's installer does.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { writeScript } from '../support/files'
import { expect, type Reprise, test } from '../support/reprise'
import { savedScreenOf } from '../support/saved-screen'

function installPrograms({ machine: { home }, env }: Reprise): string {
  const cursor = writeScript(
    join(home, 'versions/1/cursor-agent'),
    'echo "Cursor has [$*]"; read _',
  )
  const bin = join(home, 'bin')
  mkdirSync(bin)
  for (const name of ['agent', 'cursor-agent']) symlinkSync(cursor, join(bin, name))
  // A shim would take REPRISE_SHELL away.
  writeScript(join(home, 'mine/agent'), `echo "mine has [$*] \${REPRISE_SHELL:+untouched}"; read _`)
  env.PATH = `${bin}:${env.PATH}`
  return bin
}

for (const shell of ['bash', 'zsh', 'fish']) {
  test(`in ${shell}, "agent" is Cursor only while it leads to Cursor${shell === 'bash' ? '' : ' @long'}`, async ({
    reprise,
  }) => {
    const bin = installPrograms(reprise)
    const setPath = (value: string) => (shell === 'fish' ? `set PATH ${value}` : `PATH=${value}`)
    reprise.env.SHELL = findProgram(shell, reprise.env, '/') as string
    await reprise.start()
    await reprise.call('agents.list', {})
    const [cursor, other] = [await reprise.open(), await reprise.open()]

    await reprise.enter(cursor, 'agent --model two')
    await reprise.untilText(cursor, 'Cursor has [--model two]')
    await reprise.until(cursor, { agent: 'cursor' })

    await reprise.enter(other, setPath('~/mine:"$PATH"'))
    await reprise.enter(other, 'command -v agent; agent --model two')
    await reprise.untilText(other, /home\/mine\/agent\nmine has \[--model two\] untouched/)
    await reprise.until(other, { title: 'agent --model two', agent: null, unprotected: null })
    await reprise.type(other, '\r')

    // The other pane's Cursor leaves no trace in a shell that lacks the program.
    await reprise.enter(other, setPath('/usr/bin:/bin'))
    await reprise.enter(other, 'command -v agent || expr 40 + 1')
    await reprise.untilText(other, /^41$/m)

    await reprise.enter(other, `${setPath(`${bin}:/usr/bin:/bin`)}; expr 40 + 2`)
    await reprise.untilText(other, /^42$/m)
    rmSync(join(bin, 'agent'))
    await reprise.enter(other, 'hash -r; command -v agent || expr 40 + 3')
    await reprise.untilText(other, /^43$/m)

    await reprise.json('hooks', 'install', 'cursor')
    await expect.poll(() => savedScreenOf(reprise, cursor)).toContain('Cursor has [--model two]')
    await reprise.reboot()
    await reprise.untilRestore(cursor, 'blocked', 'not-resumable')
    // Cursor's own name is on record, since "agent" may be another program's by now.
    await reprise.json('pane', 'start-fresh', cursor)
    await expect
      .poll(async () => (await reprise.read(cursor)).match(/Cursor has \[--model two\]/g)?.length)
      .toBe(2)
  })
}

test('a pane that is opened on "agent" is Cursor only if that leads to Cursor', async ({
  machine,
  reprise,
}) => {
  const bin = installPrograms(reprise)
  await reprise.start()
  await reprise.until(await reprise.open([join(bin, 'agent')]), { agent: 'cursor' })
  const other = await reprise.open([join(machine.home, 'mine/agent')])
  await reprise.untilText(other, 'mine has [] untouched')
  expect(await reprise.pane(other)).toMatchObject({ agent: null, unprotected: null })
})

test('another program that is called grok is run as it was typed', async ({ machine, reprise }) => {
  const bin = machine.folder('bin')
  writeScript(join(bin, 'grok'), 'echo "got $# words"')
  rmSync(join(machine.home, '.grok'), { recursive: true })
  await reprise.start()
  const pane = await reprise.open()
  await reprise.enter(pane, `PATH='${bin}':$PATH`)
  await reprise.enter(pane, 'type grok; grok')
  await reprise.untilText(pane, /reprise-shims.*got 0 words/s)
  expect(await reprise.pane(pane)).toMatchObject({ agent: null })
})
