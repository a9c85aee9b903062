// The user of a remote machine, with a home set up like any test machine's.
import { spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { createMachine, type Machine } from '../machine'

export type Shell = 'bash' | 'zsh' | 'fish'

export interface Account {
  name: string
  uid: number
  machine: Machine
  /** Gives the user whatever the test has written into the home. */
  own(): void
  dispose(): Promise<void>
}

/** No distribution gives ids in this range to users or containers. */
const UNUSED_IDS = [1_900_000_000, 2_000_000_000] as const

export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`
}

export function runtimeParent(uid: number): string {
  return `/tmp/reprise-${uid}`
}

/** Making the id's runtime folder is the claim, which holds across workers and test runs. */
function claimUid(): number {
  for (;;) {
    const uid = randomInt(...UNUSED_IDS)
    if (!mkdirSync(runtimeParent(uid), { recursive: true, mode: 0o700 })) continue
    chownSync(runtimeParent(uid), uid, uid)
    return uid
  }
}

/** Agents and sshd leave folders of their own there. */
function removeTemporaryFiles(uid: number): void {
  for (const name of readdirSync('/tmp')) {
    const path = join('/tmp', name)
    if (lstatSync(path, { throwIfNoEntry: false })?.uid === uid) {
      rmSync(path, { recursive: true, force: true })
    }
  }
}

/** A host started at boot has no ssh session to inherit from, so profiles set everything too. */
function writeProfiles({ home, env }: Machine): void {
  const exports = Object.entries(env)
    .filter(([name]) => !['HOME', 'SHELL', 'TERM'].includes(name))
    .map(([name, value]) => `export ${name}=${quote(value)}\n`)
    .join('')
  writeFileSync(join(home, '.profile'), `${exports}[ ! -f ~/.bashrc ] || . ~/.bashrc\n`)
  writeFileSync(join(home, '.zprofile'), exports)
  // Without this file, zsh opens its first-run menu.
  writeFileSync(join(home, '.zshrc'), '')
  mkdirSync(join(home, '.config/fish'), { recursive: true })
  writeFileSync(join(home, '.config/fish/config.fish'), `if status is-login\n${exports}end\n`)
}

/** Replaces each PATH folder that holds a `node` with links to the folder's other programs. */
function takeNodeOffPath({ root, env }: Machine): void {
  const withoutNode = (folder: string): string => {
    if (!existsSync(join(folder, 'node'))) return folder
    const links = mkdtempSync(join(root, 'bin-'))
    chmodSync(links, 0o755)
    for (const name of readdirSync(folder)) {
      if (name !== 'node') symlinkSync(join(folder, name), join(links, name))
    }
    return links
  }
  env.PATH = (env.PATH ?? '').split(':').map(withoutNode).join(':')
}

async function createHome(shell: Shell, hasNode: boolean): Promise<Machine> {
  const machine = await createMachine()
  machine.env.SHELL = `/bin/${shell}`
  if (!hasNode) takeNodeOffPath(machine)
  writeProfiles(machine)
  return machine
}

/** The user who runs the tests, with a scratch home. */
export async function borrowAccount(shell: Shell, hasNode: boolean): Promise<Account> {
  const machine = await createHome(shell, hasNode)
  const { username: name, uid } = userInfo()
  return { name, uid, machine, own: () => {}, dispose: machine.dispose }
}

/** Another user, who is not root and exists only in a private system. */
export async function createAccount(shell: Shell, hasNode: boolean): Promise<Account> {
  const base = await createHome(shell, hasNode)
  const uid = claimUid()
  const own = (): void => {
    // The status is ignored: a running agent may remove a file as chown reaches it.
    spawnSync('chown', ['-hR', '--from=0', `${uid}:${uid}`, base.home])
  }
  chmodSync(base.root, 0o755)
  own()

  return {
    name: 'dev',
    uid,
    machine: {
      ...base,
      folder(name) {
        const made = base.folder(name)
        own()
        return made
      },
    },
    own,
    async dispose() {
      await base.dispose()
      removeTemporaryFiles(uid)
    },
  }
}
