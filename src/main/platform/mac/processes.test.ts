// The Mac's process table, run on Linux's processes. None of this has touched macOS.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdtempSync, openSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { ProcessLookError } from '../contract/processes'
import { contractChecks } from '../contract/suite'
import { posixPlatform } from '../posix/posix'
import { mac } from './mac'
import { macProcesses } from './processes'
import { linuxCalls, linuxTools } from './test-support/linux-as-mac'
import { runTool } from './tools'

const table = macProcesses(linuxTools, linuxCalls)
const shell = (script) => macProcesses(() => runTool('sh', ['-c', script], 2000), linuxCalls)

afterEach(() => void vi.unstubAllEnvs())

async function start(script) {
  const child = spawn('sh', ['-c', script])
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  return child.pid
}

describe("the contract, with Linux's processes in the Mac's formats", () => {
  test.each(contractChecks(posixPlatform(table, mac.places.defaultFolders, mac.startup.service)))(
    '%s',
    (_name, check) => check(),
  )
})

test('a job under nohup ignores the hangup, and a plain one does not', async () => {
  const plain = await start('echo; read line')
  const spared = await start(`exec nohup sh -c 'echo; read line'`)
  const snapshot = table.snapshot()
  expect((await snapshot.get(plain)).ignoresHangup).toBe(false)
  expect((await snapshot.get(spared)).ignoresHangup).toBe(true)
})

test("neither the user's locale nor the time zone changes a start", async () => {
  const before = await table.snapshot().get(process.pid)
  vi.stubEnv('LC_ALL', 'en_GB.UTF-8')
  vi.stubEnv('TZ', 'Asia/Kathmandu')
  expect(await table.snapshot().get(process.pid)).toEqual(before)
  expect(table.startDate(before)).toBe(before.startOrder)
  expect((await runTool('env', [])).output).toBe('LC_ALL=C\nTZ=UTC0\n')
})

test('one ps serves a snapshot, and a folder or a variable needs no tool', async () => {
  const run = vi.fn(linuxTools)
  const counted = macProcesses(run, linuxCalls)
  const snapshot = counted.snapshot()
  await Promise.all([snapshot.get(process.pid), snapshot.list(), snapshot.get(1)])
  expect(await counted.cwd(process.pid)).toBe(process.cwd())
  expect(await counted.environment(process.pid)).toHaveProperty('PATH')
  expect(run).toHaveBeenCalledTimes(1)
})

test('an open file is named exactly', async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reprise é ')))
  const file = join(folder, '日本\\x41\n.lock')
  const descriptor = openSync(file, 'w')
  onTestFinished(() => {
    closeSync(descriptor)
    rmSync(folder, { recursive: true })
  })
  expect(await table.openFiles(process.pid)).toContain(file)
})

test("another user's arguments come from ps; one's own are exact or unknown", async () => {
  const row = (pid, user) => `${pid} 1 ${pid} 0 ${user} S Tue Dec  1 09:05:00 2026 sudo -i\n`
  const output = row(process.pid, process.geteuid()) + row(process.ppid, process.geteuid() + 1)
  const hidden = macProcesses(async () => ({ status: 0, output, complaint: '' }), {
    ...linuxCalls,
    argumentRecord: () => null,
  })
  expect((await hidden.snapshot().list()).map(({ argv }) => argv)).toEqual([[], ['sudo', '-i']])
})

test.each([
  ['fails', shell('echo no memory >&2; exit 1'), 'no memory'],
  ['is killed', shell('echo 1; kill -KILL $$'), 'SIGKILL'],
  ['is missing', macProcesses(() => runTool('/no/such/tool', []), linuxCalls), 'ENOENT'],
  ['hangs', macProcesses(() => runTool('sleep', ['60'], 50), linuxCalls), 'did not answer'],
])('a tool that %s is a failed look, and no process has gone', async (_how, broken, cause) => {
  const looks = [() => broken.snapshot().get(1), () => broken.openFiles(1), broken.bootId]
  for (const look of looks) {
    const error = await look().catch((thrown) => thrown)
    expect(error).toBeInstanceOf(ProcessLookError)
    expect(error.message).toContain(cause)
  }
})

test('so is a ps that says nothing, or a system call that fails', async () => {
  await expect(shell(':').snapshot().list()).rejects.toThrow(ProcessLookError)
  const fail = () => {
    throw new Error('sysctl failed with error 12')
  }
  const broken = macProcesses(linuxTools, {
    ...linuxCalls,
    argumentRecord: fail,
    folderRecord: fail,
  })
  await expect(broken.snapshot().get(process.pid)).rejects.toThrow(ProcessLookError)
  await expect(broken.environment(process.pid)).rejects.toThrow(ProcessLookError)
  await expect(broken.cwd(process.pid)).rejects.toThrow(ProcessLookError)
})
