import { readFileSync } from 'node:fs'
import { expect, PROJECT, test } from './support/reprise'
import { running, script, startBystander } from './support/scripts'

test('a pane takes keys, and comes back in its folder after a reboot', async ({
  reprise,
  machine,
}) => {
  const cwd = machine.folder('Mes données à trier')
  await reprise.start()
  const pane = await reprise.open(['cmd.exe'], { cwd })
  await reprise.untilText(pane, 'trier>')
  await reprise.enter(pane, 'echo one%OS%')
  await reprise.untilText(pane, 'oneWindows_NT')

  await reprise.reboot()
  expect(await reprise.pane(pane)).toMatchObject({ cwd })
})

for (const verb of ['stop', 'restart']) {
  test(`host ${verb} ends the panes' programs, and no bystander`, async ({ reprise }) => {
    const bystander = await startBystander(reprise)
    const first = await reprise.start()
    const program = script(reprise, 'program')
    const pane = await reprise.open(['cmd.exe'])
    await reprise.untilText(pane, 'project>')
    await reprise.enter(pane, program.argv.join(' '))
    await program.started()

    expect(await reprise.cli('host', verb)).toMatchObject({ status: 0, stderr: '' })
    expect(await running(reprise, program, bystander)).toEqual([bystander])
    const hosts = (await reprise.processes()).filter(({ argv }) => argv.at(-1) === 'run')
    expect(hosts).toHaveLength(verb === 'stop' ? 0 : 1)
    expect(await reprise.start()).not.toBe(first)
    await reprise.until(pane, { cwd: PROJECT })
    expect(readFileSync(reprise.paths.logFile, 'utf8')).not.toMatch(/EBUSY|EPERM|Uncaught|ould not/)
  })
}

test('a program that cannot be started is named, with the cause', async ({ reprise, wine }) => {
  await reprise.start()
  const missing = await reprise.cli('pane', 'new', '--', 'no-such-program')
  const broken = await reprise.cli('pane', 'new', '--', wine.write('C:\\broken.exe', 'MZ text'))
  expect([missing.status, broken.status]).toEqual([1, 1])
  expect(missing.stderr).toContain('"no-such-program" was not found.')
  expect(broken.stderr).toMatch(/C:\\broken.exe could not be started: \w+ .* \(error 193\)/)
  expect((await reprise.state()).panes).toEqual({})
})

test('looking at processes starts no program', async ({ reprise }) => {
  // The first program of a boot starts Wine's own services.
  await reprise.cli('--version')
  // Wine then writes a line for each program that any process starts.
  const host = reprise.cliWith({ env: { WINEDEBUG: '-all,trace+process' } }, 'host', 'run')
  await expect.poll(async () => (await reprise.cli('host', 'status')).status).toBe(0)
  const program = script(reprise, 'program')
  const pane = await reprise.open(['cmd.exe'])
  await reprise.untilText(pane, 'project>')
  await reprise.enter(pane, program.argv.join(' '))
  await program.started()
  await reprise.json('host', 'stop')

  const started = [...(await host).stderr.matchAll(/NtCreateUserProcess L"[^"]*\\(\w+)\.exe"/gi)]
  const names = new Set(started.map(([, name]) => name?.toLowerCase()))
  // Wine starts its desktop when a program first needs one.
  names.delete('explorer')
  expect([...names].sort()).toEqual(['cmd', 'conhost', 'node'])
})
