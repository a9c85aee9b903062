// A WSL distribution in a scratch home, behind a stand-in wsl.exe. The host and agents are real.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile, writeScript } from './files'
import type { Machine } from './machine'
import { killEverything } from './processes'
import { test as base, checkout, node22 } from './reprise'
import { borrowAccount, quote } from './ssh/account'
import { createSharedSystem } from './ssh/shared-system'

interface Wsl {
  /** The inside of `Ubuntu-24.04`. Its `env` is what WSL gives a command, as of the last `register`. */
  machine: Machine
  /** Where Windows' C: drive is mounted. */
  drive: string
  /** Writes the stand-in's state. Without `knowsUtf8` it ignores WSL_UTF8, as old versions do. */
  register(options: { names?: string[]; knowsUtf8?: boolean }): void
  /** As `wsl.exe --shutdown`, or the idle time-out. What is in /tmp stays. */
  shutDown(): Promise<void>
}

export const test = base.extend<{ wsl: Wsl }>({
  wsl: async ({ reprise }, use) => {
    const account = await borrowAccount('bash', true)
    const { machine } = account
    const drive = join(machine.root, 'mnt/c')
    writeScript(
      join(machine.root, 'bin/wslpath'),
      `case $2 in ${quote(drive)}/*) printf '%s\\n' 'C:\\folder' ;; *) printf '%s\\n' '\\\\wsl.localhost\\folder' ;; esac`,
    )
    machine.env.PATH = `${machine.env.PATH}:${join(machine.root, 'bin')}`

    const system32 = join(reprise.machine.root, 'System32')
    const state = join(system32, 'wsl.json')
    const standIn = [node22, join(checkout, 'e2e/support/wsl-exe.cjs'), state]
    writeScript(join(system32, 'wsl.exe'), `exec ${standIn.map(quote).join(' ')} "$@"`)
    reprise.env.PATH = `${system32}:${reprise.env.PATH}`
    appendFileSync(join(reprise.machine.home, '.profile'), `PATH=${quote(system32)}:$PATH\n`)
    const register: Wsl['register'] = ({ names = ['Ubuntu-24.04'], knowsUtf8 = true }) => {
      const distributions = names.map((name) => ({ name, user: 'dev', env: machine.env }))
      writeFile(state, JSON.stringify({ distributions, knowsUtf8 }))
    }
    register({})
    const shutDown = (): Promise<void> => killEverything(machine.home)

    await use({ machine, drive, register, shutDown })
    // Or the local host would start the distribution again.
    register({ names: [] })
    const removeRuntimeState = await createSharedSystem(machine.root, account).findRuntimeState()
    await shutDown()
    removeRuntimeState()
    await account.dispose()
  },
})
