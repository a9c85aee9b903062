// The user of a remote machine: an id of its own, and a home set up like any test machine's.
import { spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { createMachine, type Machine } from '../machine'
import { node22 } from '../reprise'

export type Shell = 'bash' | 'zsh' | 'fish'

export interface Account {
  name: string
  uid: number
  machine: Machine
  /** Gives the user whatever the test has written into the home. */
  own(): void
  dispose(): Promise<void>
}

export const isRoot = process.getuid?.() === 0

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

export async function createAccount(shell: Shell, hasNode: boolean): Promise<Account> {
  const base = await createMachine()
  const uid = isRoot ? claimUid() : userInfo().uid
  const own = (): void => {
    // Its status is ignored: a running agent may remove a file as chown reaches it.
    if (isRoot) spawnSync('chown', ['-hR', '--from=0', `${uid}:${uid}`, base.home])
  }

  base.env.SHELL = `/bin/${shell}`
  if (!hasNode) {
    const folders = (base.env.PATH ?? '').split(':')
    folders.splice(folders.indexOf(dirname(node22)), 1)
    base.env.PATH = folders.join(':')
  }
  writeProfiles(base)
  if (isRoot) chmodSync(base.root, 0o755)
  own()

  return {
    name: isRoot ? 'dev' : userInfo().username,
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
      if (isRoot) removeTemporaryFiles(uid)
    },
  }
}
