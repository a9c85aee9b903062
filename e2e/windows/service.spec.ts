// `host install` on Windows. The test plays the log-on, and the part of conhost.
import { existsSync } from 'node:fs'
import { expect, STATE, test } from './support/reprise'
import { HOME } from './support/wine'

const CURRENT_VERSION = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion`
const RUN_KEY = `${CURRENT_VERSION}\\Run`
const COMMAND_FOLDER = `${HOME}\\AppData\\Local\\Microsoft\\WindowsApps`
/** A log-on has none of the variables of the shell that installed. */
const PLAIN = { env: { REPRISE_HOME: '' } }

test('a log-on starts the host with its panes, until that is switched off or uninstalled', async ({
  reprise,
  wine,
}) => {
  const runValues = async () => (await reprise.run(['reg', 'query', RUN_KEY])).stdout
  await reprise.start()
  const pane = await reprise.open(['cmd.exe'])
  expect(await reprise.json('host', 'install')).toMatchObject({ service: 'installed' })
  // Not a power-off: Wine writes its registry to the disk only now and then.
  await reprise.json('host', 'stop')

  const [, name, line] = /(Reprise host \w+) +REG_SZ +".*conhost.exe" --headless (.*)/.exec(
    await runValues(),
  )
  const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''))
  expect(await reprise.run(words, PLAIN)).toMatchObject({ status: 0 })
  expect(await reprise.json('host', 'status')).toMatchObject({ running: true })
  await reprise.until(pane, { pid: expect.any(Number) })

  const switches = `${CURRENT_VERSION}\\Explorer\\StartupApproved\\Run`
  await reprise.run(['reg', 'add', switches, '/v', name, '/t', 'REG_BINARY', '/d', '0300', '/f'])
  expect(await reprise.call('host.setUp', {})).toMatchObject({
    service: 'absent',
    warnings: [expect.stringContaining('switched off')],
  })
  expect(await reprise.json('host', 'install')).toMatchObject({ service: 'installed' })

  expect(await reprise.json('host', 'uninstall')).toMatchObject({ service: 'absent' })
  expect(await runValues()).not.toContain('Reprise')
  expect(existsSync(wine.path(`${STATE}\\log on.cmd`))).toBe(false)
  expect(await reprise.json('host', 'status')).toMatchObject({ running: true })
})

test('the command on PATH reaches the host of an oddly named state folder', async ({
  reprise,
  wine,
}) => {
  reprise.env.REPRISE_HOME = `${HOME}\\R&D (new)!`
  reprise.env.WINEPATH = COMMAND_FOLDER
  const status = () =>
    reprise.run(['cmd.exe', '/d', '/c', 'reprise', 'host', 'status', '--json'], PLAIN)
  expect(await reprise.json('host', 'install', '--command')).toMatchObject({
    command: true,
    warnings: [expect.stringContaining('until you log on')],
  })
  expect(await status()).toMatchObject({ status: 1, stdout: expect.stringContaining('false') })
  const pid = await reprise.start()
  expect(JSON.parse((await status()).stdout)).toMatchObject({ running: true, pid })

  expect(await reprise.json('host', 'uninstall', '--command')).toMatchObject({ command: false })
  expect(existsSync(wine.path(`${COMMAND_FOLDER}\\reprise.cmd`))).toBe(false)
})
