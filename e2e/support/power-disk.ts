// A disk that can lose power: an ext4 image on a loop device. SIGKILL leaves the kernel's cache
// whole, so it loses no write. Shutting this filesystem down drops all that was not on the disk.
//
// It is mounted with ext4's defaults, as a laptop's is: data=ordered, delayed allocation, barriers,
// and a journal commit every five seconds. Any fsync commits the journal, and with it other files'
// names and lengths, but not data that is only in the cache. So an unsynced append is lost or reads
// as zeros, and an unsynced new file is missing or empty.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readlinkSync, rmdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { freezeEverything, killEverything } from './processes'

export interface PowerDisk {
  /** Puts all that was written on the disk, for set-up that a user would have done long before. */
  flush(): Promise<void>
  /**
   * Freezes the machine's processes, drops unsynced writes, kills the processes and mounts the disk
   * again. The test itself must have no file open on the disk.
   * @returns the time at which the first process was frozen
   */
  cut(): Promise<number>
  /** Ends the machine's processes, and removes the mount, the loop device and the image. */
  dispose(): Promise<void>
}

/** The image is sparse, so only what is written takes room. */
const SIZE = '4G'
/** `EXT4_IOC_SHUTDOWN` with `EXT4_GOING_FLAGS_NOLOGFLUSH`. Node has no ioctl. */
const SHUT_DOWN = `open(my $mount, '<', $ARGV[0]) or die $!; my $flags = pack('L', 2);
  ioctl($mount, 0x8004587d, $flags) or die $!`
const CLEAN_UP = fileURLToPath(new URL('power-disk-clean-up.sh', import.meta.url))
const TOOLS_ENV = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin' }
const POLL = { intervals: [20, 50, 100] }

async function run(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd: '/', env: TOOLS_ENV })).stdout.trim()
}

function checkOwnMounts(): void {
  const outer = process.env.REPRISE_OUTER_MOUNTS
  if (!outer || outer === readlinkSync('/proc/self/ns/mnt')) {
    throw new Error('A disk that can lose power needs the mount namespace that `npm test` makes.')
  }
}

/**
 * @param folder an empty folder to mount the disk on
 * @param home the HOME of the machine's processes
 */
export async function createPowerDisk(folder: string, home: string): Promise<PowerDisk> {
  checkOwnMounts()
  const image = `${folder}.ext4`
  // In a session of its own, so that it outlives a test that is killed. Its input then closes.
  const cleaner = spawn('sh', [CLEAN_UP, folder, image, home], {
    cwd: '/',
    env: TOOLS_ENV,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const cleaned = once(cleaner, 'close')
  const dispose = async (): Promise<void> => {
    cleaner.stdin.end()
    await cleaned
  }

  const loopDevice = (): Promise<string> =>
    run('losetup', '--noheadings', '--output=NAME', '--associated', image)
  const mount = (): Promise<string> => run('mount', '-t', 'ext4', '-o', 'loop', image, folder)

  const shutDown = async (): Promise<void> => {
    const [mounted, ours] = await Promise.all([
      run('findmnt', '--noheadings', '--output=SOURCE', '--mountpoint', folder),
      loopDevice(),
    ])
    if (!ours || mounted !== ours) throw new Error(`${folder} is not the mount of ${image}.`)
    await run('perl', '-e', SHUT_DOWN, folder)
  }

  const unmount = async (): Promise<void> => {
    // A killed process takes a moment to close its files.
    await expect.poll(() => run('umount', folder).catch(String), POLL).toBe('')
    // A namespace that another test made meanwhile has a copy of the mount, which goes with the folder.
    rmdirSync(folder)
    mkdirSync(folder)
    await expect.poll(loopDevice, POLL).toBe('')
  }

  try {
    await run('mkfs.ext4', '-q', image, SIZE)
    await mount()
  } catch (error) {
    await dispose()
    throw error
  }

  return {
    dispose,
    async flush() {
      await run('sync', '--file-system', folder)
    },
    async cut() {
      const frozenAt = await freezeEverything(home)
      await shutDown()
      await killEverything(home)
      await unmount()
      await mount()
      return frozenAt
    },
  }
}
