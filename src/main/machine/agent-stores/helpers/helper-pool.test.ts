import { execFileSync, spawn } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import { expect, onTestFinished, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../agents/test-support'
import { processTable } from '../../../platform/processes'
import { HelperPool } from './helper-pool'
import { RestingHelper } from './resting-helper'

const bundleDir = resolve('out/host')
const JOBS = `
  import { appendFileSync, readFileSync } from 'node:fs'
  import { readFile } from 'node:fs/promises'
  import { serveJobs } from './serve-jobs'
  serveJobs({
    pid: () => process.pid,
    read({ file }) {
      appendFileSync(file + '.readers', process.pid + '\\n')
      return readFileSync(file, 'utf8')
    },
    readAside: ({ file }) => readFile(file, 'utf8'),
    crash: () => new Promise(() => setImmediate(() => { throw new Error('a test crashed it') })),
  })`
const NO_LIMIT = 600_000

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 })
const untilGone = (pid) => until(async () => expect(await processTable.get(pid)).toBeNull())
const lane = (key, limitMs = NO_LIMIT) => ({ key, subject: `The store in ${key}`, limitMs })

function bundle(contents, outfile) {
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile,
    bundle: true,
    platform: 'node',
    external: ['node-pty', 'koffi'],
  })
  return outfile
}

/** Opening a FIFO blocks in the kernel until it has a writer, as a call on a dead mount does. */
function setUp(timing = {}) {
  const folder = scratchFolder()
  const program = { bundleDir, worker: bundle(JOBS, join(folder, 'worker.cjs')) }
  const pool = new HelperPool(program, timing)
  onTestFinished(() => pool.dispose())
  const file = join(folder, 'transcript')
  execFileSync('mkfifo', [file])
  put(`${file}.readers`, '')
  const readers = () =>
    readFileSync(`${file}.readers`, 'utf8').split('\n').filter(Boolean).map(Number)
  const untilReaders = (count) => until(() => expect(readers()).toHaveLength(count))
  return { folder, program, pool, file, readers, untilReaders }
}

test('one helper serves every lane, and ends after a rest', async () => {
  const { pool } = setUp({ patienceMs: NO_LIMIT, restMs: 50 })
  const pids = await Promise.all(['a', 'b', 'c', 'a'].map((key) => pool.run(lane(key), 'pid', {})))
  expect(new Set(pids).size).toBe(1)
  await untilGone(pids[0])
  expect(await pool.run(lane('a'), 'pid', {})).not.toBe(pids[0])
})

test('other lanes go on while a job hangs, and disposing ends its helper', async () => {
  const { pool, file, readers, untilReaders } = setUp()
  const stuck = expect(pool.run(lane('dead'), 'read', { file })).rejects.toThrow(
    'The host is stopping.',
  )
  await untilReaders(1)
  expect(await pool.run(lane('live'), 'pid', {})).not.toBe(readers()[0])
  pool.dispose()
  await stuck
  await untilGone(readers()[0])
})

test('polling a place that hangs piles up no helpers, and a call made once it is back succeeds', async () => {
  const { pool, file, readers, untilReaders } = setUp()
  const read = () => pool.run(lane('dead', 4000), 'read', { file }).catch(({ message }) => message)
  const polls = Array.from({ length: 50 }, read)
  await untilReaders(2)
  expect(await processTable.get(readers()[0])).toBeNull()
  rmSync(file)
  put(file, 'back')
  const retry = read()
  expect(new Set(await Promise.all(polls))).toEqual(new Set(['The store in dead does not answer.']))
  expect(await retry).toBe('back')
  expect(readers()).toHaveLength(3)
})

test('a lane that has hung before is not given the helper that other lanes use', async () => {
  const { pool, file, untilReaders, readers } = setUp({ patienceMs: NO_LIMIT })
  await expect(pool.run(lane('dead', 1), 'read', { file })).rejects.toThrow('does not answer')
  const shared = await pool.run(lane('live'), 'pid', {})
  const before = readers().length
  pool.run(lane('dead'), 'read', { file }).catch(() => {})
  await untilReaders(before + 1)
  expect(await pool.run(lane('live'), 'pid', {})).toBe(shared)
})

test("a job's failure and a helper's crash give their causes, and the next job runs", async () => {
  const { pool, folder } = setUp()
  const file = join(folder, 'missing')
  await expect(pool.run(lane('a'), 'read', { file })).rejects.toThrow('ENOENT')
  await expect(pool.run(lane('a'), 'crash', {})).rejects.toThrow('stopped: a test crashed it')
  put(file, 'there')
  expect(await pool.run(lane('a'), 'read', { file })).toBe('there')
})

test('a helper that is stuck dies with a host that is killed', async () => {
  const { folder, program, file, readers, untilReaders } = setUp()
  const script = `import { HelperPool } from './helper-pool'
    new HelperPool(${JSON.stringify(program)})
      .run(${JSON.stringify(lane('dead'))}, 'read', ${JSON.stringify({ file })})`
  const host = spawn(process.execPath, [bundle(script, join(folder, 'host.cjs'))])
  onTestFinished(() => void host.kill('SIGKILL'))
  await untilReaders(1)
  host.kill('SIGKILL')
  await untilGone(readers()[0])
})

test('a resting helper runs jobs side by side, outlasts its rest while one is under way, and is then ended', async () => {
  const { program, file } = setUp()
  const helper = new RestingHelper(program, () => false, 1)
  onTestFinished(() => helper.end())
  const slow = helper.run('readAside', { file })
  const pid = await helper.run('pid', {})
  // Timers fire in order, so the rest is over once this one has fired.
  await new Promise((resolve) => setTimeout(resolve, 2))
  expect(await helper.run('pid', {})).toBe(pid)
  writeFileSync(file, 'text')
  expect(await slow).toBe('text')
  await untilGone(pid)
  await expect(helper.run('crash', {})).rejects.toThrow('a test crashed it')
  expect(await helper.run('pid', {})).not.toBe(pid)
})

test('a resting helper stays for as long as a job is due', async () => {
  const isJobDue = vi.fn(() => true)
  const helper = new RestingHelper(setUp().program, isJobDue, 1)
  onTestFinished(() => helper.end())
  const pid = await helper.run('pid', {})
  await until(() => expect(isJobDue.mock.calls.length).toBeGreaterThan(2))
  expect(await helper.run('pid', {})).toBe(pid)
  isJobDue.mockReturnValue(false)
  await untilGone(pid)
})
