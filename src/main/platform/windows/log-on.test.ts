// The decisions of the start at log-on. The registry and cmd themselves are run only under Wine.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LogOnService } from './log-on'
import { batchScript } from './path-command'

const RUN = String.raw`Software\Microsoft\Windows\CurrentVersion\Run\Reprise host k1`
const SWITCH = String.raw`Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run\Reprise host k1`

function setUp(name = 'R&D') {
  const root = mkdtempSync(join(tmpdir(), 'reprise-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const values = new Map()
  const registry = {
    read: (key, value) => values.get(`${key}\\${value}`) ?? null,
    writeText: (key, value, text) => values.set(`${key}\\${value}`, text),
    remove: (key, value) => values.delete(`${key}\\${value}`),
  }
  const stateFolder = join(root, name)
  const command = { argv: ['C:\\node.exe', 'C:\\reprise.cjs'], env: {} }
  const service = new LogOnService({ stateFolder, key: 'k1', command }, registry)
  return { service, values, script: join(stateFolder, 'log on.cmd') }
}

test('an install is reported, and an uninstall leaves nothing', async () => {
  const { service, values, script } = setUp()
  expect((await service.report()).service).toBe('absent')
  await service.install()
  expect(values.get(RUN)).toBe(
    `"C:\\Windows\\System32\\conhost.exe" --headless cmd.exe /d /c call "${script}" host start`,
  )
  expect(readFileSync(script, 'utf8')).toContain('C:\\reprise.cjs')
  expect((await service.report()).service).toBe('installed')
  await service.uninstall()
  expect([values.size, existsSync(script)]).toEqual([0, false])
})

test('an entry that is switched off, or has lost its script, is not called installed', async () => {
  const { service, values, script } = setUp()
  await service.install()
  values.set(SWITCH, Buffer.from([2, 0]))
  expect((await service.report()).service).toBe('installed')
  values.set(SWITCH, Buffer.from([3, 0]))
  expect(await service.report()).toEqual({
    service: 'absent',
    warnings: [expect.stringContaining('switched off')],
  })
  await service.install()
  expect((await service.report()).service).toBe('installed')
  rmSync(script)
  expect((await service.report()).service).toBe('absent')
})

test.each([
  ['100%', 'would misread'],
  ['a^b', 'would misread'],
  ['x'.repeat(200), 'too long'],
])('a state folder that would not start is refused: %s', async (name, cause) => {
  const { service, values, script } = setUp(name)
  await expect(service.install()).rejects.toThrow(cause)
  expect([values.size, existsSync(script)]).toEqual([0, false])
})

test('a batch file keeps paths as text, and changes the code page only to read them', () => {
  const lines = (path) => batchScript({ argv: [path], env: { A: '5% & more!' } }).split('\r\n')
  expect(lines('C:\\a.exe').slice(2)).toEqual([
    'setlocal DisableDelayedExpansion',
    'set "A=5%% & more!"',
    'set "REPRISE_WORD_0=C:\\a.exe"',
    '"%REPRISE_WORD_0%" %*',
    '',
  ])
  expect(lines('C:\\Zoë\\a.exe').slice(4, 8)).toEqual([
    expect.stringMatching(/^chcp 65001 .* \|\| .*exit \/b 1/),
    'set "A=5%% & more!"',
    'set "REPRISE_WORD_0=C:\\Zoë\\a.exe"',
    'chcp %REPRISE_CODE_PAGE% <nul >nul',
  ])
  expect(() => lines('a" & b')).toThrow('cannot hold')
})
