// A remote that needs no privileges: this system and this user, told apart by a scratch home.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { statePaths } from '../../../src/main/platform/paths'
import { processesOf, processTable } from '../processes'
import type { Account } from './account'
import type { RemoteSystem } from './system'

/**
 * sshd takes a session's home, first folder and shell from the account's entry, and new versions
 * put forwarded agents' sockets in that home. nss_wrapper shows sshd an entry with the scratch home,
 * so sshd never learns of the real home. Sessions do not inherit these variables.
 */
function scratchAccountVariables(folder: string, { name, uid, machine }: Account): string[] {
  const { gid } = userInfo()
  const databases = {
    PASSWD: [
      `${name}:x:${uid}:${gid}::${machine.home}:${machine.env.SHELL}`,
      'sshd:x:65534:65534::/run/sshd:/usr/sbin/nologin',
    ],
    GROUP: [`${name}:x:${gid}:`, 'tty:x:5:'],
    // The real account may be locked.
    SHADOW: [`${name}:*:20000::::::`],
  }
  const variables = Object.entries(databases).map(([database, lines]) => {
    const file = join(folder, database.toLowerCase())
    writeFileSync(file, `${lines.join('\n')}\n`)
    return `NSS_WRAPPER_${database}=${file}`
  })
  return ['LD_PRELOAD=libnss_wrapper.so', ...variables]
}

export function createSharedSystem(folder: string, account: Account): RemoteSystem {
  const { home, root } = account.machine
  // As root, sshd confines itself to this empty folder, which only the system's own service makes.
  if (account.uid === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 })
  const processes = async (): Promise<number[]> => (await processesOf(home)).map(({ pid }) => pid)

  /** The state folders that the installer's launcher chose, and those of running hosts. */
  const stateFolders = async (): Promise<string[]> => {
    const installed = join(home, '.local/state/reprise/machines')
    const names = existsSync(installed) ? readdirSync(installed) : []
    const inUse = await Promise.all(
      (await processes()).map((pid) => processTable.variable(pid, 'REPRISE_HOME')),
    )
    return [
      ...names.map((name) => join(installed, name)),
      ...inUse.flatMap((state) => (state?.startsWith(root) ? state : [])),
    ]
  }

  return {
    asSystem: ['env', ...scratchAccountVariables(folder, account)],
    asUser: [],
    processes,
    // Other tests have runtime folders beside these, so only this machine's may go.
    async findRuntimeState() {
      const runtimes = (await stateFolders()).map(
        (state) => statePaths({ REPRISE_HOME: state }).runtime,
      )
      return () => {
        for (const runtime of runtimes) rmSync(runtime, { recursive: true, force: true })
      }
    },
    dispose: async () => {},
  }
}
