// A real `systemd --user` for a remote machine's user. No system manager or logind runs there,
// so this does their part: it makes the runtime folder and hands over a control group.
import { execFileSync, spawn } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { quote } from './account'
import type { RemoteMachine } from './remote-machine'
import { SYSTEM_ENV } from './system'

export interface UserManager {
  /** As at boot, with an environment that holds nothing from a profile or an ssh session. */
  start(): Promise<void>
  /** Leaves the mark that `loginctl enable-linger` does. */
  linger(): void
  /** Runs `systemctl --user`. @returns its output */
  systemctl(words: string): Promise<string>
  /** Powers the machine off. */
  dispose(): Promise<void>
}

/** A scratch group below the test's own, so that any limits on the test still hold. */
function makeControlGroup(): string {
  const mount = ['/sys/fs/cgroup', '/sys/fs/cgroup/unified'].find((folder) =>
    existsSync(join(folder, 'cgroup.controllers')),
  )
  if (!mount) throw new Error('This test needs cgroup v2 to be mounted.')
  const own = /^0::(.*)$/m.exec(readFileSync('/proc/self/cgroup', 'utf8'))?.[1] ?? '/'
  return mkdtempSync(join(mount, own, 'reprise-test-'))
}

export function createUserManager(remote: RemoteMachine): UserManager {
  const { uid, user, machine } = remote
  const group = makeControlGroup()
  const runtime = `/run/user/${uid}`
  const [enter = '', ...enterArgs] = remote.system.asSystem
  const asSystem = (script: string): void => {
    execFileSync(enter, [...enterArgs, 'sh', '-ec', script], { env: SYSTEM_ENV })
  }
  const removeGroups = (depth: number): void => {
    execFileSync('find', [group, '-mindepth', `${depth}`, '-type', 'd', '-delete'])
  }
  const isEmpty = (): boolean =>
    readFileSync(join(group, 'cgroup.events'), 'utf8').includes('populated 0')
  const systemctl = async (words: string): Promise<string> =>
    (await remote.run(`XDG_RUNTIME_DIR=${runtime} systemctl --user ${words}`)).stdout.trim()

  asSystem('mount -t tmpfs -o mode=755 state /var/lib/systemd; mkdir -p /run/systemd/system')
  execFileSync('chown', ['-R', `${uid}:${uid}`, group])

  return {
    systemctl,
    linger: () => asSystem(`install -D /dev/null /var/lib/systemd/linger/${user}`),
    async start() {
      await expect.poll(isEmpty).toBe(true)
      removeGroups(1)
      asSystem(`rm -rf ${runtime}; install -d -m 700 -o ${uid} -g ${uid} ${runtime}`)
      // The manager sees its own group as the whole tree, so it can reach no other.
      const inside = `mount --bind ${quote(group)} /sys/fs/cgroup
        exec setpriv --reuid=${uid} --regid=${uid} --clear-groups /lib/systemd/systemd --user`
      const outside = `echo $$ > ${quote(join(group, 'cgroup.procs'))}
        exec unshare --cgroup --mount sh -ec ${quote(inside)}`
      const account = { HOME: machine.home, USER: user, LOGNAME: user, SHELL: machine.env.SHELL }
      spawn(enter, [...enterArgs, 'sh', '-ec', outside], {
        env: { ...SYSTEM_ENV, ...account, XDG_RUNTIME_DIR: runtime },
        stdio: 'ignore',
      })
      const state = (): Promise<string> => systemctl('is-active default.target')
      await expect.poll(state, { intervals: [100], timeout: 60_000 }).toBe('active')
    },
    async dispose() {
      await remote.powerOff()
      await expect.poll(isEmpty).toBe(true)
      removeGroups(0)
    },
  }
}
