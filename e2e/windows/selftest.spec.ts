import { readdirSync } from 'node:fs'
import { expect, test } from './support/reprise'
import { HOME, PWSH } from './support/wine'

for (const [name, shell] of Object.entries({
  cmd: 'cmd.exe',
  PowerShell: PWSH,
})) {
  test(`the selftest passes with ${name}, beside a pane, and leaves no trace`, async ({
    reprise,
    wine,
  }) => {
    reprise.writeSettings({ shell })
    await reprise.start()
    const pane = await reprise.open(['cmd.exe'])
    await reprise.untilText(pane, 'project>')
    const traces = () =>
      readdirSync(wine.path(`${HOME}\\AppData\\Local\\Temp`)).filter((name) =>
        /selftest/.test(name),
      )
    const before = await reprise.processes()

    // Programs start several times more slowly under Wine.
    const { status, stdout } = await reprise.cli('selftest', '--json', '--timeout', '180')
    const { checks } = JSON.parse(stdout)
    expect(checks.filter(({ ok }: { ok: boolean }) => !ok)).toEqual([])
    expect({ status, count: checks.length }).toEqual({ status: 0, count: 9 })
    expect(checks[2].message).toContain('with your start-up files')

    expect(traces()).toEqual([])
    const inHome = readdirSync(wine.path(HOME), { recursive: true, encoding: 'utf8' })
    expect(inHome.filter((file) => /_history/.test(file))).toEqual([])
    const added = (await reprise.processes())
      .filter(
        ({ pid, started }) => !before.some((one) => one.pid === pid && one.started === started),
      )
      .map(({ argv }) => argv.join(' '))
    expect(added.filter((line) => /selftest|stand-in|pwsh/i.test(line))).toEqual([])
    await reprise.enter(pane, 'echo one%OS%')
    await reprise.untilText(pane, 'oneWindows_NT')
  })
}
