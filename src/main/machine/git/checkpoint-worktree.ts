// Opens a checkpoint in a new worktree: its branch at the commit of that time, with the work that
// was not committed then lying uncommitted again.
import { existsSync } from 'node:fs'
import { Branches, settingOf } from './branches'
import type { Checkpoint } from './checkpoints'
import { type Checkout, requireCheckout } from './git'
import { spreadCommit } from './snapshot'
import { placeFor } from './worktrees'

/** @param name the branch's name, to which a number is added if that is taken */
export async function openCheckpoint(
  checkout: Checkout,
  { commit, parent }: Pick<Checkpoint, 'commit' | 'parent'>,
  name: string,
): Promise<Checkout> {
  const { git } = checkout
  const branches = await Branches.of(git)
  let branch = name
  for (let count = 2; branches.tipOf(branch) || existsSync(placeFor(checkout, branch)); count++)
    branch = `${name}-${count}`
  const folder = placeFor(checkout, branch)
  await git.act([
    'worktree',
    'add',
    '--quiet',
    '--no-track',
    '-b',
    branch,
    '--',
    folder,
    parent ?? commit,
  ])
  const opened = await requireCheckout(git.in(folder))
  await spreadCommit(opened, commit)
  const base = checkout.branch && (branches.setting(checkout.branch, 'base') ?? checkout.branch)
  if (base) await git.output(['config', settingOf(branch, 'base'), base])
  return opened
}
