import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { leadsInto, mountsThatCanHang, pathsAnswer } from './path-probe'

test('every mount but those on a local disk or in memory could hang', () => {
  const mountInfo = [
    '22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw',
    '23 22 0:30 / /tmp rw - tmpfs tmpfs rw',
    '24 22 0:41 / /mnt/team\\040files rw shared:7 master:2 - nfs4 server:/export rw',
    '25 22 0:42 / /home/me/box rw - fuse.sshfs me@box: rw',
  ]
  expect([...mountsThatCanHang(mountInfo.join('\n'))]).toEqual(['/mnt/team files', '/home/me/box'])
})

test('a path leads into a mount directly or through links, and a loop of links ends', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'probe-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  mkdirSync(join(root, 'local'))
  const links = {
    full: join(root, 'net'),
    relative: 'local/../net/app',
    chain: 'full',
    near: 'local',
    loop: 'loop',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name))
  const leads = (name) => leadsInto(new Set([join(root, 'net')]), join(root, name))
  expect(['net', 'net/a/b', 'full/a', 'relative', 'chain'].filter((name) => !leads(name))).toEqual(
    [],
  )
  expect(['local', 'network', 'near/gone', 'loop', ''].filter(leads)).toEqual([])
  expect(leadsInto(new Set(['/']), root)).toBe(true)
})

test('paths that need a probe answer, whether or not they exist', async () => {
  expect(await pathsAnswer(['/proc', '/proc/version', '/proc/no such $(file)'])).toBe(true)
})
