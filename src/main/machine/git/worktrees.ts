// A task's worktree and branch: making them, and removing them without a surprise.
import { createHash } from 'node:crypto'
import { existsSync, lstatSync } from 'node:fs'
import { join, normalize } from 'node:path'
import type { Worktree, WorktreeLoss } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { tasksFolderOf } from '../../../shared/protocol/task-folders'
import { Branches, settingOf } from './branches'
import { type Checkout, checkoutOf, commitOf, type Git, repositoryOf } from './git'
import { standingOf } from './standing'

export interface NewWorktree {
  branch: string
  base?: string
  isExisting?: boolean
  /** Accept this task's worktree if it is there already, as after a set-up that failed. */
  reuse?: boolean
}

/** The repository's own folder comes first. */
export async function checkoutsOf(
  git: Git,
): Promise<Pick<Worktree, 'cwd' | 'branch' | 'isMain'>[]> {
  const entries = (await git.output(['worktree', 'list', '--porcelain'])).split('\n\n')
  return entries.flatMap((entry, index) => {
    const cwd = /^worktree (.+)$/m.exec(entry)?.[1]
    const branch = /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? null
    const isUsable = cwd && !/^(bare$|prunable\b)/m.test(entry)
    return isUsable ? { cwd: normalize(cwd), branch, isMain: index === 0 } : []
  })
}

export async function listWorktrees({ git }: Checkout): Promise<Worktree[]> {
  const [checkouts, branches] = await Promise.all([checkoutsOf(git), Branches.of(git)])
  const listed: Worktree[] = []
  for (const one of checkouts)
    listed.push({ ...one, ...(await standingOf(git, branches, one.branch)) })
  return listed
}

/** The branch of the repository's own folder. From inside a task it is that task's base, never the task. */
export async function usualBase(
  { git, branch, root, isWorktree }: Checkout,
  branches: Branches,
): Promise<string> {
  const ofTask = isWorktree && branch ? branches.setting(branch, 'base') : undefined
  if (ofTask && (await branches.resolve(ofTask))) return ofTask
  const own = isWorktree
    ? ((await checkoutsOf(git)).find(({ isMain }) => isMain)?.branch ?? branch)
    : branch
  const name = own ?? (await commitOf(git, 'HEAD'))
  if (name && (await branches.resolve(name))) return name
  throw new HostError('invalid', `${root} has no commit yet for a task to start from.`)
}

export function placeFor(checkout: Checkout, branch: string): string {
  return join(tasksFolderOf(repositoryOf(checkout)), branch.replaceAll('/', '-'))
}

async function isBranchName(git: Git, name: string): Promise<boolean> {
  // `--branch` would refuse these two as well, but with the status of any other failure.
  if (name.startsWith('-') || name === 'HEAD') return false
  const ref = `refs/heads/${name}`
  return (await git.answer('check-ref-format', '--normalize', ref)) === ref
}

/** A base such as `HEAD~2` would mean another commit tomorrow, so only a ref is remembered by its name. */
async function nameToRemember(
  git: Git,
  branches: Branches,
  name: string,
  commit: string,
): Promise<string> {
  const isRef =
    [...branches.local, ...branches.remote].includes(name) ||
    (await commitOf(git, `refs/tags/${name}`))
  if (isRef) return name
  return (name === 'HEAD' && (await git.answer('branch', '--show-current'))) || commit
}

export async function addWorktree(checkout: Checkout, request: NewWorktree): Promise<string> {
  const { git } = checkout
  const { branch, isExisting, reuse } = request
  if (!(await isBranchName(git, branch)))
    throw new HostError('invalid', `"${branch}" cannot be the name of a branch.`)
  const path = placeFor(checkout, branch)
  if (existsSync(path)) {
    if ((reuse || isExisting) && (await checkoutOf(git.in(path)))?.branch === branch) return path
    throw new HostError('invalid', `${path} is there already. Choose another branch name.`)
  }
  const branches = await Branches.of(git)
  const remembered = isExisting ? branches.setting(branch, 'base') : undefined
  const name = request.base ?? remembered ?? (await usualBase(checkout, branches))
  const base = await branches.resolve(name)
  if (!base)
    throw new HostError('invalid', `This repository has no branch, tag or commit "${name}".`)
  const isKnown =
    branches.tipOf(branch) || branches.remote.some((one) => one.replace(/^[^/]+\//, '') === branch)
  if (isExisting && !isKnown)
    throw new HostError('invalid', `This repository has no branch "${branch}".`)
  if (!isExisting && branches.tipOf(branch))
    throw new HostError(
      'invalid',
      `The branch "${branch}" already exists. Choose another name, or go on with it by --existing.`,
    )

  // Git still holds the place and the branch of a worktree whose folder was deleted by hand.
  const registered = (await git.lines('worktree', 'list', '--porcelain')).map(normalize)
  if (registered.includes(normalize(`worktree ${path}`)))
    await git.act(['worktree', 'remove', '--', path])
  const start = isExisting
    ? ['--', path, branch]
    : ['--no-track', '-b', branch, '--', path, base.commit]
  await git.act(['worktree', 'add', '--quiet', ...start])
  if (name !== branch)
    await git.output([
      'config',
      settingOf(branch, 'base'),
      await nameToRemember(git, branches, name, base.commit),
    ])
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
  // The commits of a branch that was squashed are on no other branch, and yet their work is.
  const branches = await Branches.of(git)
  const { merged } = await standingOf(git, branches, branch)
  const isBranchKept = branch !== null && branches.isMain(branch)
  const loss = {
    branch: isBranchKept ? null : branch,
    uncommitted: paths(false),
    ignored: paths(true),
    unmerged: merged || isBranchKept ? [] : unmerged,
  }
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
  const { git, root, commonDir } = checkout
  const { branch, digest: current } = await lossOf(checkout)
  if (current !== digest)
    throw new HostError(
      'failed',
      'The worktree has changed since you looked, so nothing was removed.',
    )
  const main = git.in(commonDir)
  const branches = await Branches.of(main)
  await main.act(['worktree', 'remove', '--force', '--', root])
  if (!branch || keepBranch) return
  // Tasks that were started from this one go on from its base.
  const base = branches.setting(branch, 'base')
  for (const other of branches.local) {
    if (base && branches.setting(other, 'base') === branch)
      await main.output(['config', settingOf(other, 'base'), base])
  }
  await main.output(['branch', '--delete', '--force', '--', branch])
}
