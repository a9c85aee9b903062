// A task's worktree and branch: making them, and removing them without a surprise.
import { createHash } from 'node:crypto'
import { existsSync, lstatSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { WorktreeLoss } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { baseSetting, type Checkout, checkoutOf, commitOf, type Git } from './git'

/** Checking out or deleting a large tree takes minutes. */
const TREE_LIMIT_MS = 20 * 60 * 1000

export async function startingPoint({ git, branch, root }: Checkout): Promise<string> {
  const commit = await commitOf(git, 'HEAD')
  if (!commit) throw new HostError('invalid', `${root} has no commit yet for a task to start from.`)
  return branch ?? commit
}

/** Beside the repository, where its tools and searches do not see the copy. */
function placeFor({ commonDir }: Checkout, branch: string): string {
  const main = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir
  return join(`${main}.tasks`, branch.replaceAll('/', '-'))
}

async function isBranchName(git: Git, name: string): Promise<boolean> {
  // `--branch` would refuse these two as well, but with the status of any other failure.
  if (name.startsWith('-') || name === 'HEAD') return false
  const ref = `refs/heads/${name}`
  return (await git.answer('check-ref-format', '--normalize', ref)) === ref
}

/** @param reuse accept this task's worktree if it is there already, as after a set-up that failed */
export async function addWorktree(
  checkout: Checkout,
  branch: string,
  reuse: boolean,
): Promise<string> {
  const { git } = checkout
  if (!(await isBranchName(git, branch)))
    throw new HostError('invalid', `"${branch}" cannot be the name of a branch.`)
  const path = placeFor(checkout, branch)
  if (existsSync(path)) {
    if (reuse && (await checkoutOf(git.in(path)))?.branch === branch) return path
    throw new HostError('invalid', `${path} is there already. Choose another branch name.`)
  }
  const base = await startingPoint(checkout)
  await git.output(
    ['worktree', 'add', '--quiet', '-b', branch, '--', path, 'HEAD'],
    AbortSignal.timeout(TREE_LIMIT_MS),
  )
  await git.output(['config', baseSetting(branch), base])
  return path
}

export async function lossOf({ git, root, branch, isWorktree }: Checkout): Promise<WorktreeLoss> {
  if (!isWorktree)
    throw new HostError('invalid', `${root} is a repository's own folder, not a worktree.`)
  const status = await git.fields(
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
    '--ignore-submodules=none',
  )
  const paths = (isIgnored: boolean): string[] =>
    status.flatMap((entry) => (entry.startsWith('!!') === isIgnored ? entry.slice(3) : []))
  const elsewhere = [
    ...(branch ? [`--exclude=${branch}`] : []),
    '--branches',
    '--tags',
    '--remotes',
  ]
  const unmerged = await git.fields(
    'log',
    '-z',
    '--no-show-signature',
    '--format=%h %s',
    'HEAD',
    '--not',
    ...elsewhere,
    '--',
  )
  const loss = { branch, uncommitted: paths(false), ignored: paths(true), unmerged }
  // A file that is edited again keeps its name, but is no longer what the user agreed to lose.
  const times = loss.uncommitted.map(
    (path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs,
  )
  return {
    ...loss,
    digest: createHash('sha256')
      .update(JSON.stringify([loss, times]))
      .digest('hex'),
  }
}

export async function removeWorktree(
  checkout: Checkout,
  digest: string,
  keepBranch: boolean,
): Promise<void> {
  const { git, root, commonDir, branch } = checkout
  if ((await lossOf(checkout)).digest !== digest)
    throw new HostError(
      'failed',
      'The worktree has changed since you looked, so nothing was removed.',
    )
  const main = git.in(commonDir)
  await main.output(
    ['worktree', 'remove', '--force', '--', root],
    AbortSignal.timeout(TREE_LIMIT_MS),
  )
  if (branch && !keepBranch) await main.output(['branch', '--delete', '--force', '--', branch])
}
