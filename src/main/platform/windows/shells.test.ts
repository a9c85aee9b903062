import { expect, test } from 'vitest'
import { isInteractiveShell } from '../program-names'
import { windowsShells } from './shells'

const FOLDER = 'C:\\Zoë\\integration'
const having = (env) => ({ environment: async () => env, cwd: async () => 'C:\\started' })

test.each(['pwsh.exe', 'PowerShell.EXE', 'cmd.exe', 'bash.exe'])(
  '%s stays a shell that waits for the user',
  (name) => {
    const shell = `C:\\Program Files\\${name}`
    const { args, env } = windowsShells.prepare(shell, { PATH: 'C:\\bin' }, FOLDER)
    expect(isInteractiveShell([shell, ...args])).toBe(true)
    expect(env.PATH.includes('reprise-shims')).toBe(name === 'cmd.exe')
  },
)

test("WSL's bash is not given a Windows path to read", () => {
  expect(windowsShells.prepare('C:\\Windows\\System32\\bash.exe', {}, FOLDER).args).toEqual([])
})

test("PowerShell's folder is the one that it noted itself, never its process's", async () => {
  const folderOf = (name, env) => windowsShells.folderOf({ pid: 8, argv: [name] }, having(env))
  expect(await folderOf('pwsh', { REPRISE_FOLDER: '8;C:\\a;b' })).toBe('C:\\a;b')
  expect(await folderOf('pwsh', { REPRISE_FOLDER: '4;C:\\outer' })).toBeNull()
  expect(await folderOf('pwsh', null)).toBeNull()
  expect(await folderOf('cmd', { REPRISE_FOLDER: '4;C:\\outer' })).toBe('C:\\started')
})

test.each([
  ['0', 0],
  ['-1073741510', 0xc000013a],
  [undefined, null],
])('the status %s', async (REPRISE_STATUS, status) => {
  expect(await windowsShells.agentStatus({ pid: 8 }, having({ REPRISE_STATUS }))).toBe(status)
})
