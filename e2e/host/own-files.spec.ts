// What Reprise says, and does, when its own files are refused, damaged, deleted or not there yet.
import { execFileSync } from 'node:child_process'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { removeAtOnce, writeScript } from '../support/files'
import { isAlive } from '../support/processes'
import { test as base, expect } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import type { Reprise } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { claudeTranscript, loseTurnsFrom } from '../support/transcripts'

interface Volume {
  fill(): void
  free(): void
  /** Moves the volume away from the state folder, with its files, or back. */
  setMounted(isMounted: boolean): void
}

const test = base.extend<{ volume: Volume }>({
  /** A small file system of the test's own, mounted as the state folder. */
  volume: async ({ reprise, machine }, use) => {
    const { home } = reprise.paths
    const own = machine.folder('volume')
    const filler = join(own, 'filler')
    mkdirSync(home)
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m,mode=700', 'tmpfs', own])
    const setMounted = (isMounted: boolean) =>
      isMounted
        ? execFileSync('mount', ['--bind', own, home])
        : execFileSync('umount', ['-l', home])
    setMounted(true)
    await use({
      setMounted,
      fill: () =>
        expect(() => writeFileSync(filler, Buffer.alloc(9 << 20), { flag: 'a' })).toThrow('ENOSPC'),
      free: () => rmSync(filler),
    })
    await reprise.powerOff()
    execFileSync('umount', ['-l', home, own])
  },
})

async function startAgent(reprise: Reprise) {
  useStandIn(reprise).set('eager')
  await reprise.start()
  const pane = await reprise.open(['claude'])
  return { pane, session: await reprise.remember(pane, 'walrus') }
}

/** Goes on to another conversation, and opens a pane. */
async function makeChanges(reprise: Reprise, pane: string) {
  await reprise.prompt(pane, '/clear')
  const later = await reprise.remember(pane, 'marmot')
  return { later, added: await reprise.open(undefined, { name: 'newcomer' }) }
}

async function expectLossReported(reprise: Reprise, pane: string, later: string) {
  const { restore } = await reprise.untilRestore(pane, 'confirmed')
  expect(restore.warnings).toEqual([expect.stringMatching(`may be stale.*resume ${later}`)])
  expect((await reprise.cli('report')).stdout).toMatch(/Changes were lost.*are gone: .*newcomer/)
}

for (const ending of ['a stop', 'a crash']) {
  test(`a full disk fails the check, and after ${ending} the report says what was lost @privileged${ending === 'a stop' ? '' : ' @long'}`, async ({
    reprise,
    volume,
  }) => {
    const { home } = reprise.paths
    const { pane, session } = await startAgent(reprise)
    const untouched = await reprise.open()
    // A restart empties the database's log, which would otherwise have room of its own.
    await reprise.json('host', 'restart')
    await reprise.untilRestore(pane, 'confirmed')
    const isFailing = async () => {
      volume.fill()
      await reprise.call('pane.rename', { pane, name: `n${Date.now()}` })
      // A failed write frees the log's space, where the next change would fit.
      volume.fill()
      return (await reprise.state()).notices.some(({ id }) => id === 'disk')
    }
    await expect.poll(isFailing).toBe(true)
    // SQLite has given its log's space back.
    const filling = setInterval(() => volume.fill(), 5)
    try {
      const { later, added } = await makeChanges(reprise, pane)
      const check = await reprise.cli('check')
      expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining('Not safe') })
      expect(check.stdout).toContain(`cannot write to ${home}`)
      expect((await reprise.readiness(pane))?.message).toContain(`The disk has session ${session}`)
      expect((await reprise.readiness(added))?.message).toContain('only in memory')
      expect((await reprise.pane(untouched)).readiness).toMatchObject({ reason: 'unsaved' })
      expect((await reprise.cli('pane', 'new')).stderr).toContain(home)
      if (ending === 'a stop') {
        const stop = await reprise.cli('host', 'stop')
        expect(stop).toMatchObject({ status: 1, stderr: expect.stringContaining(home) })
      }
      await reprise.powerOff()
      clearInterval(filling)

      volume.free()
      await reprise.start()
      await expectLossReported(reprise, pane, later)
      expect((await reprise.untilRestore(untouched, 'fresh')).restore.warnings).toEqual([])
      // The pane goes on saying so until the user has seen it.
      await reprise.reboot()
      expect((await reprise.untilRestore(pane, 'confirmed')).restore.warnings).toHaveLength(1)
      expect((await reprise.json('report')).lost).toBeUndefined()
      await reprise.call('pane.dismiss', { pane })
      expect((await reprise.pane(pane)).restore.warnings).toEqual([])
    } finally {
      clearInterval(filling)
    }
  })
}

test('what a read-only disk refused is reported once it can be written again @privileged @long', async ({
  reprise,
  volume: _volume,
}) => {
  const { home } = reprise.paths
  const { pane } = await startAgent(reprise)
  await reprise.json('host', 'stop')
  execFileSync('mount', ['-o', 'remount,bind,ro', home])
  await reprise.start()
  await reprise.untilRestore(pane, 'confirmed')
  const { later } = await makeChanges(reprise, pane)
  expect((await reprise.cli('check')).status).toBe(1)
  const stop = await reprise.cli('host', 'stop')
  expect(stop).toMatchObject({ status: 1, stderr: expect.stringContaining(home) })
  execFileSync('mount', ['-o', 'remount,bind,rw', home])
  await reprise.start()
  await expectLossReported(reprise, pane, later)
})

async function expectRefusal(reprise: Reprise, cause: string) {
  for (const args of [['host', 'start'], ['check']]) {
    const stderr = expect.stringContaining(cause)
    expect(await reprise.cli(...args)).toMatchObject({ status: 1, stderr })
  }
}

test('no host starts on the empty mount point of its state folder @privileged', async ({
  reprise,
  volume,
}) => {
  await reprise.start()
  const pane = await reprise.open()
  await reprise.powerOff()
  volume.setMounted(false)
  await expectRefusal(reprise, `nothing is mounted at ${reprise.paths.home}`)
  expect(readdirSync(reprise.paths.home)).toEqual([])
  volume.setMounted(true)
  await reprise.start()
  await reprise.untilRestore(pane, 'fresh')
})

test('no host starts on a state folder that is a link to nowhere', async ({ reprise, machine }) => {
  const target = join(machine.root, 'not-mounted', 'state')
  symlinkSync(target, reprise.paths.home)
  await expectRefusal(reprise, `leads to ${target}`)
  expect(existsSync(target)).toBe(false)
})

test('a deleted state folder shows in every pane, and a stop writes the database again @long', async ({
  reprise,
}) => {
  const { pane } = await startAgent(reprise)
  removeAtOnce(reprise.paths.home)
  await reprise.until(pane, { readiness: { ready: false, reason: 'unsaved' } })
  const { later, added } = await makeChanges(reprise, pane)
  const { status, stdout } = await reprise.cli('check')
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/only in memory.*deleted or replaced/),
  ])
  expect((await reprise.cli('host', 'stop')).stderr).toContain('has been written again')
  await reprise.start()
  const back = await reprise.untilRestore(pane, 'confirmed')
  expect(back).toMatchObject({ sessionId: later, restore: { warnings: [] } })
  await reprise.untilRestore(added, 'fresh')
})

test("a database that was put in the running host's place is noticed, and is not overwritten @long", async ({
  reprise,
}) => {
  const { database, home } = reprise.paths
  await reprise.start()
  const old = await reprise.open()
  await reprise.json('host', 'stop')
  copyFileSync(database, `${database}.old`)
  await reprise.start()
  const added = await reprise.open()
  for (const ending of ['-wal', '-shm']) rmSync(database + ending)
  renameSync(`${database}.old`, database)
  const replacement = readFileSync(database)
  expect(await reprise.readiness(added)).toMatchObject({ ready: false, reason: 'unsaved' })
  expect(await reprise.readiness(old)).toMatchObject({ ready: false, reason: 'unsaved' })
  expect((await reprise.cli('host', 'stop')).status).toBe(1)
  expect(readFileSync(database).equals(replacement)).toBe(true)
  expect(readdirSync(home)).toContainEqual(expect.stringContaining('reprise.db.displaced-'))
})

test('a database that is damaged in place fails the check, and the marks follow', async ({
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open()
  expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
  for (const ending of ['', '-wal']) truncateSync(reprise.paths.database + ending, 100)
  const { status, stdout } = await reprise.cli('check')
  expect([status, stdout]).toEqual([1, expect.stringContaining(reprise.paths.database)])
  expect((await reprise.pane(pane)).readiness).toMatchObject({ ready: false, reason: 'unsaved' })
})

test('emptied hooks, a damaged lock, a cut screen and a cut event are mended or named', async ({
  reprise,
}) => {
  const { integration, lock, spool, scrollback } = reprise.paths
  const { pane } = await startAgent(reprise)
  truncateSync(join(integration, 'hooks/forward.sh'))
  const second = await reprise.open(['claude'])
  await reprise.until(second, { sessionId: expect.any(String) })
  await reprise.json('host', 'stop')

  writeFileSync(lock, 'not a lock '.repeat(100))
  writeFileSync(join(spool, `${pane}.7.event`), 'token 7 7\n{"hook_event_name":"Sessi')
  truncateSync(join(scrollback, `${pane}.bin`), 20)
  await reprise.start()
  const { restore } = await reprise.untilRestore(pane, 'confirmed')
  expect(restore.warnings).toEqual([expect.stringContaining('cut short')])
  expect((await reprise.untilRestore(second, 'confirmed')).restore.warnings).toEqual([])
  expect(await reprise.read(pane)).toContain('the saved screen was damaged')
  // With the runtime folder swept, only the lock in the state folder keeps a second host out.
  removeAtOnce(reprise.paths.runtime)
  expect((await reprise.cli('host', 'run')).stderr).toContain('Another Reprise host')
})

test('a bad entry in the settings costs only the panes that came from it, now and after a reboot @long', async ({
  reprise,
  machine,
}) => {
  useStandIn(reprise).set('eager')
  const tool = (name: string) => {
    const program = writeScript(join(machine.home, name), 'cat')
    return (resume: string) => ({ command: [program], resume: [program, resume] })
  }
  const [first, second] = [tool('first'), tool('second')]
  const settings = (args: string, resume: string) => ({
    agents: { claude: { command: 'claude --model big' }, codex: { command: 'codex | tee' } },
    launchers: { Work: { agent: 'claude', args } },
    customAgents: { good: first('{id}'), broken: second(resume) },
  })
  reprise.writeSettings(settings('--verbose', '{id}'))
  await reprise.start()
  const [claude, work, good, broken] = [
    await reprise.open(undefined, { agent: 'claude' }),
    await reprise.open(undefined, { agent: 'claude', launcher: 'Work' }),
    await reprise.open(undefined, { agent: 'good' }),
    await reprise.open(undefined, { agent: 'broken' }),
  ]
  await expect(reprise.open(undefined, { agent: 'codex' })).rejects.toThrow('agents.codex.command')
  await reprise.remember(claude, 'walrus')
  await reprise.remember(work, 'marmot')

  reprise.writeSettings(settings('a | b', '--last'))
  const reasons = async () => {
    const { panes } = await reprise.call('restore.check', {})
    return [claude, work, good, broken].map((id) => panes.find((one) => one.id === id)?.reason)
  }
  expect(await reasons()).toEqual([null, 'settings-invalid', null, 'settings-invalid'])
  expect((await reprise.cli('check')).stderr).toContain('customAgents.broken.resume')
  await reprise.reboot()
  await reprise.untilRestore(claude, 'confirmed')
  await reprise.untilRestore(good, 'fresh')
  await reprise.untilRestore(broken, 'blocked', 'settings-invalid')
  await reprise.untilRestore(work, 'blocked', 'settings-invalid')

  // The start has only the last good copy to tell it what an emptied file had.
  await reprise.powerOff()
  truncateSync(reprise.paths.settingsFile)
  await reprise.start()
  await reprise.untilRestore(claude, 'blocked', 'settings-invalid')
  reprise.writeSettings(settings('--verbose', '{id}'))
  await reprise.call('pane.retry', { pane: work })
  await reprise.untilRestore(work, 'confirmed')
})

test('a process that cannot be ended fails the close and the stop @privileged @long', async ({
  reprise,
}) => {
  reprise.command = ['setpriv', '--bounding-set=-kill', '--inh-caps=-kill', ...reprise.command]
  await reprise.start()
  const startStubborn = async () => {
    const pane = await reprise.open()
    const script = 'trap : HUP; echo "pid $$."; while :; do sleep 1; done'
    await reprise.enter(pane, `setpriv --reuid=65534 sh -c '${script}'`)
    await reprise.untilText(pane, /pid \d+\./)
    return { pane, pid: Number(/pid (\d+)\./.exec(await reprise.read(pane))?.[1]) }
  }
  const [first, second] = [await startStubborn(), await startStubborn()]
  const failure = (pid: number) => ({
    status: 1,
    stderr: expect.stringMatching(`${pid}.* could not be ended`),
  })
  expect(await reprise.cli('pane', 'close', first.pane)).toMatchObject(failure(first.pid))
  expect(await reprise.cli('host', 'stop')).toMatchObject(failure(second.pid))
  expect([await isAlive(first.pid), await isAlive(second.pid)]).toEqual([true, true])
})

test('a remote that cannot save fails the check and its stop, and says so when it is back @long', async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const [here, there] = [await reprise.open(), await box.open()]
  expect(await reprise.readiness(there)).toMatchObject({ ready: true })
  execFileSync('prlimit', ['--pid', String((await box.info()).info?.pid), '--fsize=0:'])
  const added = await box.open()
  await reprise.until(there, { readiness: { ready: false, reason: 'unsaved' } })
  expect((await reprise.readiness(added))?.message).toContain('only in memory')
  expect(await reprise.readiness(here)).toMatchObject({ ready: true })
  const stderr = expect.stringMatching(/box: .*cannot write to/)
  expect(await reprise.cli('remote', 'update', 'box')).toMatchObject({ status: 1 })
  expect(await reprise.cli('host', 'stop', '--host', 'box')).toMatchObject({ status: 1, stderr })
  await reprise.json('host', 'start', '--host', 'box')
  const { notices } = await reprise.state()
  expect(notices).toMatchObject([{ message: expect.stringContaining('box: Changes were lost') }])
})

test('with no host, check names a full disk, and a mend that needs room says so @privileged @long', async ({
  reprise,
  volume,
}) => {
  const { pane, session } = await startAgent(reprise)
  await reprise.remember(pane, 'heron')
  await reprise.call('pane.turns', { pane })
  await reprise.powerOff()
  loseTurnsFrom(claudeTranscript(reprise, session), 'remember heron')
  volume.fill()
  expect(await reprise.cli('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`could not write to ${reprise.paths.home}`),
  })
  await reprise.start()
  const { restore } = await reprise.untilRestore(pane, 'blocked', 'exited')
  expect(restore.message).toMatch(/copy still has the conversation.*ENOSPC/)
  volume.free()
  await reprise.json('pane', 'retry', pane)
  await reprise.untilRestore(pane, 'confirmed')
})
