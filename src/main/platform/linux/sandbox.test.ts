import { expect, test } from 'vitest'
import { ignoresSetuid } from './sandbox'

const MOUNTS = `/dev/vda / ext4 rw,relatime 0 0
/dev/vdb /home ext4 rw,nosuid,nodev 0 0
/dev/vdc /home/my\\040disk ext4 rw 0 0
tmpfs /mnt tmpfs rw,nosuid 0 0
/dev/vdd /mnt ext4 rw 0 0
`

test.each([
  ['/opt/reprise/chrome-sandbox', false],
  ['/home/user/chrome-sandbox', true],
  ['/homes/chrome-sandbox', false],
  ['/home/my disk/chrome-sandbox', false],
  ['/mnt/chrome-sandbox', false],
])('the mount of %s ignores setuid: %s', (path, expected) => {
  expect(ignoresSetuid(path, MOUNTS)).toBe(expected)
})
