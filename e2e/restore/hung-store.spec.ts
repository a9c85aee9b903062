// A store or folder that hangs delays the panes that use it, and nothing else.

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { linkSync, renameSync, rmSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { filesHolding, textOf, writeFile } from '../support/files'
import { transcriptOf } from '../support/past-sessions'
import { isAlive, processesOf } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'

/** Two attempts of twenty seconds can pass before a pane is told. */
const UNTIL_TOLD = { timeout: 120_000 }

/** Opening a FIFO blocks in the kernel, as a call on a dead mount does. @returns the undoing */
function hang(file: string) {
  linkSync(file, `${file}.aside`)
  // The name is never free, or a running agent could make the file anew.
  execFileSync('mkfifo', [`${file}.fifo`])
  renameSync(`${file}.fifo`, file)
  return () => renameSync(`${file}.aside`, file)
}

async function helpersOf({ machine }: Reprise) {
  const all = await processesOf(machine.home)
  return all.filter(({ argv }) => argv.some((word) => word.endsWith('helper.cjs')))
}

async function expectEcho(reprise: Reprise, shell: string, number: number) {
  await reprise.enter(shell, `echo echo-$((${number}+0))`)
  await reprise.untilText(shell, `echo-${number}`)
}

async function untilBlocked(reprise: Reprise, pane: string) {
  const restoreOf = async () => (await reprise.pane(pane)).restore
  await expect.poll(restoreOf, UNTIL_TOLD).toMatchObject({ state: 'blocked' })
  return restoreOf()
}

async function expectCleanStop(reprise: Reprise, host: number) {
  await reprise.json('host', 'stop')
  await expect.poll(() => isAlive(host)).toBe(false)
  await expect.poll(() => helpersOf(reprise)).toEqual([])
}

test('a store that hangs blocks its own pane alone, until it is back @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  await reprise.start()
  const shell = await reprise.open()
  await expectEcho(reprise, shell, 1)
  expect(await helpersOf(reprise)).toEqual([])
  const [stuck, other] = [await reprise.open(['claude']), await reprise.open(['codex'])]
  const session = await reprise.remember(stuck, 'walrus')
  const otherSession = await reprise.remember(other, 'heron')
  await expect.poll(() => filesHolding(reprise.paths.kept, 'noted heron')).not.toEqual([])

  await reprise.powerOff()
  const mend = hang(transcriptOf(machine.home, session))
  // The other pane also needs its kept copy put back.
  rmSync(transcriptOf(machine.home, otherSession))
  const host = await reprise.start()
  await reprise.untilRestore(shell, 'fresh')
  await expectEcho(reprise, shell, 2)
  await reprise.untilRestore(other, 'confirmed')
  expect(await reprise.recall(other)).toContain('remember heron')

  const { reason, message } = await untilBlocked(reprise, stuck)
  expect(reason).toBe('session-missing')
  expect(message).toContain(`store in ${join(machine.home, '.claude')} does not answer.`)
  expect((await reprise.pane(stuck)).sessionId).toBe(session)
  await expectEcho(reprise, shell, 3)

  mend()
  await reprise.json('pane', 'retry', stuck)
  await reprise.untilRestore(stuck, 'confirmed')
  expect(await reprise.recall(stuck)).toContain('remember walrus')

  hang(transcriptOf(machine.home, session))
  reprise.call('restore.check', {}).catch(() => {})
  await expectEcho(reprise, shell, 4)
  await expectCleanStop(reprise, host)

  // A stop in the middle of the restore.
  await expectCleanStop(reprise, await reprise.start())

  const check = await reprise.cli('check')
  expect(check.status).toBe(1)
  expect(check.stdout).toContain('does not answer.')
  await expect.poll(() => helpersOf(reprise)).toEqual([])
})

test("a store that hangs History's index holds up neither a kept copy nor the stop", async ({
  machine,
  reprise,
}) => {
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  await expect.poll(() => filesHolding(reprise.paths.kept, 'noted walrus')).not.toEqual([])
  await reprise.call('pane.sleep', { pane })
  rmSync(transcriptOf(machine.home, session))

  // The index opens this FIFO, and then waits to read from a writer that sends nothing.
  const titles = writeFile(join(machine.home, '.codex/session_index.jsonl'), '')
  hang(titles)
  reprise.call('history.list', {}).catch(() => {})
  const writer = await open(titles, 'w')

  await reprise.json('pane', 'retry', pane)
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.recall(pane)).toContain('remember walrus')
  await expectCleanStop(reprise, host)
  await writer.close()
})

test('a dead mount under a store and many folders holds up no other pane, nor the stop @privileged @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  const share = machine.folder('share')
  // More than libuv has threads.
  const folders = ['a', 'b', 'c', 'd', 'e'].map((name) => machine.folder(`share/${name}`))
  const store = machine.claudeConfigDir('mounted')
  await reprise.start()
  const shell = await reprise.open()
  const onShare = await Promise.all(folders.map((cwd) => reprise.open(undefined, { cwd })))
  const stuck = await reprise.open(['env', `CLAUDE_CONFIG_DIR=${store}`, 'claude'])
  const other = await reprise.open(['claude'])
  await reprise.remember(stuck, 'walrus')
  const otherSession = await reprise.remember(other, 'heron')
  await reprise.powerOff()

  // FUSE mounts with no daemon reading their requests, in a namespace that only this test has.
  const script = `exec 7<>/dev/fuse 8<>/dev/fuse
    mount -i -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead "$1"
    mount -i -t fuse -o fd=8,rootmode=40000,user_id=0,group_id=0 dead "$2"
    echo mounted; exec cat`
  const holder = spawn('unshare', ['--mount', 'sh', '-ec', script, 'sh', share, store], {
    env: machine.env,
  })
  await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')])
  expect(textOf(`/proc/${holder.pid}/mounts`)).toContain('dead ')
  reprise.command = ['nsenter', `--mount=/proc/${holder.pid}/ns/mnt`, ...reprise.command]

  const host = await reprise.start()
  await reprise.untilRestore(shell, 'fresh')
  await expectEcho(reprise, shell, 1)
  await reprise.untilRestore(other, 'confirmed')
  expect(await reprise.recall(other)).toContain('remember heron')
  const listing = reprise.call('history.list', { fresh: true })
  expect((await untilBlocked(reprise, stuck)).message).toContain(`${store} does not answer.`)
  for (const [at, pane] of onShare.entries())
    expect((await untilBlocked(reprise, pane)).message).toContain(`${folders[at]} does not answer`)
  expect(await listing).toMatchObject({
    sessions: [{ id: otherSession }],
    problems: [expect.stringContaining(`${store} cannot be read: it does not answer.`)],
  })

  reprise.call('restore.check', {}).catch(() => {})
  await expectEcho(reprise, shell, 2)
  await expectCleanStop(reprise, host)
})
