import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/reprise'

test.use({ canLosePower: true })

test('a power cut keeps a synced write and loses an unsynced one, each time @privileged', async ({
  machine,
  reprise,
}) => {
  const [synced, unsynced] = ['synced', 'unsynced'].map((name) => join(machine.home, name))
  for (const file of [synced, unsynced]) writeFileSync(file, 'old\n')
  await machine.disk?.flush()

  for (const expected of ['old\nnew\n', 'old\nnew\nnew\n']) {
    appendFileSync(unsynced, 'new\n')
    appendFileSync(synced, 'new\n', { flush: true })
    await reprise.cutPower()
    expect(readFileSync(synced, 'utf8')).toBe(expected)
    // The other file's sync may have carried this one's new length, but not its bytes.
    expect(readFileSync(unsynced, 'utf8').replaceAll('\0', '')).toBe('old\n')
  }
  expect(readFileSync(join(machine.project, 'README.md'), 'utf8')).toBe('# Project\n')
})

test('a disk that is given up while in use leaves no process, mount or loop device @privileged', async ({
  machine,
}) => {
  const user = spawn('sleep', ['infinity'], { cwd: machine.project, env: machine.env })
  const ended = once(user, 'exit')
  const loopDevices = () => execFileSync('losetup', ['--list'], { encoding: 'utf8' })
  expect(loopDevices()).toContain(machine.root)

  await machine.disk?.dispose()
  expect(await ended).toEqual([null, 'SIGKILL'])
  await expect.poll(loopDevices).not.toContain(machine.root)
  expect(readFileSync('/proc/self/mounts', 'utf8')).not.toContain(machine.root)
  expect(existsSync(`${machine.root}.ext4`)).toBe(false)
})
