// The state folder under damage, a full disk, and another version.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesUnder } from '../support/files'
import { BOUND_BY_PERMISSIONS } from '../support/privileges'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const noticesOf = async (reprise: Reprise) => (await reprise.state()).notices

test('a damaged database is set aside, the last good one is loaded, and the user is told', async ({
  reprise,
}) => {
  const { database, home } = reprise.paths
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  const damages = [
    () => truncateSync(database, 0),
    () => truncateSync(database, statSync(database).size / 2),
    () => writeFileSync(database, 'not a database '.repeat(1000)),
  ]
  for (const damage of damages) {
    await reprise.json('host', 'stop')
    damage()
    const damaged = readFileSync(database)
    expect((await reprise.cli('host', 'start')).stderr).toContain('The backup from')
    const [notice] = await noticesOf(reprise)
    const kept = readdirSync(home).find((name) => notice.message.endsWith(`${name}.`)) as string
    expect(readFileSync(join(home, kept))).toEqual(damaged)
    expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
  }
  expect(await reprise.recall(pane)).toContain('remember walrus')
  await reprise.json('host', 'restart')
  expect(await noticesOf(reprise)).toEqual([])
  // The running host writes a new backup before it removes the oldest, and renames its drafts.
  await expect.poll(() => readdirSync(reprise.paths.backups).length).toBeLessThanOrEqual(5)
  for (const file of filesUnder(home).filter((one) => /\.db|scrollback|logs/.test(one))) {
    expect((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077, file).toBe(0)
  }
  expect(statSync(home).mode & 0o077).toBe(0)
})

test('a log lost in a crash is noticed, though the database still opens', async ({ reprise }) => {
  useStandIn(reprise)
  await reprise.start()
  await reprise.json('host', 'restart')
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  const backedUp = () =>
    filesUnder(reprise.paths.backups).some(
      (file) => file.endsWith('.db') && readFileSync(file).includes('"hadTurn":true'),
    )
  await expect(() => expect(backedUp()).toBe(true)).toPass()
  await reprise.powerOff()
  rmSync(`${reprise.paths.database}-wal`)
  await reprise.start()
  expect(await noticesOf(reprise)).toMatchObject([
    { message: expect.stringContaining('latest changes are missing') },
  ])
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
})

test('a database from a newer version is refused and not altered', async ({ reprise }) => {
  await reprise.start()
  await reprise.open()
  await reprise.json('host', 'stop')
  // SQLite keeps user_version at byte 60 of its header.
  const newer = readFileSync(reprise.paths.database)
  newer.writeUInt32BE(99, 60)
  writeFileSync(reprise.paths.database, newer)
  for (const args of [['host', 'start'], ['check']]) {
    expect(await reprise.cli(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('newer Reprise'),
    })
  }
  expect(readFileSync(reprise.paths.database)).toEqual(newer)
  expect(readdirSync(reprise.paths.home).filter((name) => name.startsWith('reprise.db'))).toEqual([
    'reprise.db',
  ])
})

test('a disk that takes no more shows a lasting warning, terminals keep working, and saving resumes', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('eager')
  const host = await reprise.start()
  const [agent, shell] = [await reprise.open(['claude']), await reprise.open()]
  const old = await reprise.remember(agent, 'walrus')
  const limitFiles = (bytes: string) =>
    execFileSync('prlimit', ['--pid', String(host), `--fsize=${bytes}:`])
  const lasting = expect.objectContaining({ id: 'disk', dismissable: false })
  limitFiles('0')

  await reprise.enter(agent, '/clear')
  await expect.poll(() => noticesOf(reprise)).toContainEqual(lasting)
  await reprise.enter(shell, 'echo works-$((6*7))')
  await reprise.untilText(shell, 'works-42')
  const added = await reprise.open()
  const session = await reprise.remember(agent, 'marmot')
  expect(session).not.toBe(old)
  expect(await noticesOf(reprise)).toContainEqual(lasting)

  limitFiles('unlimited')
  await expect.poll(() => noticesOf(reprise)).toEqual([])
  await reprise.reboot()
  expect((await reprise.untilRestore(agent, 'confirmed')).sessionId).toBe(session)
  await reprise.untilRestore(added, 'fresh')
})

const READ_ONLY_MOUNT =
  'mount --bind "$REPRISE_HOME" "$REPRISE_HOME" && mount -o remount,bind,ro "$REPRISE_HOME" && exec "$@"'

/** Each makes the state folder read-only, and returns the words to put before the host's command. */
const READ_ONLY_BY: Record<string, (home: string) => string[]> = {
  'its permissions': (home) => {
    execFileSync('chmod', ['-R', 'u-w', home])
    return BOUND_BY_PERMISSIONS
  },
  'its mount @privileged': () => ['unshare', '-m', 'sh', '-c', READ_ONLY_MOUNT, 'sh'],
}

for (const [cause, makeReadOnly] of Object.entries(READ_ONLY_BY)) {
  test(`a host still restores its panes, and says that it cannot save, in a state folder made read-only by ${cause}`, async ({
    reprise,
  }) => {
    const { home } = reprise.paths
    await reprise.start()
    const pane = await reprise.open(['claude'])
    await reprise.remember(pane, 'walrus')
    await reprise.powerOff()
    reprise.command = [...makeReadOnly(home), ...reprise.command]
    try {
      await reprise.start()
      expect(await noticesOf(reprise)).toMatchObject([{ id: 'disk', dismissable: false }])
      await reprise.untilRestore(pane, 'confirmed')
      expect(await reprise.recall(pane)).toContain('remember walrus')
    } finally {
      execFileSync('chmod', ['-R', 'u+w', home])
    }
  })
}
