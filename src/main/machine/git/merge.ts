// Merges a base into its task, and a task into its base. A merge that fails is undone.

import { lstatSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Merging } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { nameSome } from '../../../shared/text/lists'
import { type Base, Branches, settingOf } from './branches'
import {
  type Checkout,
  commitOf,
  conflictedFiles,
  type Git,
  operationUnderWay,
  requireBranch,
  requireCheckout,
} from './git'
import { standingOf, trialMerge } from './standing'
import { checkoutsOf } from './worktrees'

/** Throws if an agent is in the middle of a turn in that checkout. */
export type RequireNoTurn = (root: string) => void

const MERGE = ['merge', '--no-edit', '--no-autostash']

export async function uncommittedFiles(git: Git, untracked: 'all' | 'no'): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', `--untracked-files=${untracked}`]
  return (await git.fields('status', ...flags)).map((entry) => entry.slice(3))
}

async function requireClean(
  checkout: Checkout,
  untracked: 'all' | 'no',
  fix: string,
): Promise<void> {
  const { git, root } = checkout
  const operation = operationUnderWay(checkout)
  if (operation)
    throw new HostError(
      'failed',
      `Nothing was merged: a ${operation} is under way in ${root}. Finish or abort it first.`,
    )
  const files = await uncommittedFiles(git, untracked)
  if (files.length > 0)
    throw new HostError(
      'failed',
      `Nothing was merged: ${root} has uncommitted changes to ${nameSome(files)}. ${fix}`,
    )
}

/** Git would overwrite an ignored file, such as `.env`: it heeds `--no-overwrite-ignore` only in a fast-forward. */
async function requireRoomFor({ git, root }: Checkout, commit: string): Promise<void> {
  const flags = ['--name-only', '-z', '--no-renames', '--diff-filter=A']
  const lacked = new Set(await git.fields('diff', ...flags, 'HEAD', commit, '--'))
  const arriving = await git.fields('diff', ...flags, `HEAD...${commit}`, '--')
  const isFile = (path: string): boolean => {
    try {
      return !lstatSync(join(root, path)).isDirectory()
    } catch {
      return false
    }
  }
  const inTheWay = arriving.filter((path) => lacked.has(path) && isFile(path))
  if (inTheWay.length > 0)
    throw new HostError(
      'failed',
      `Nothing was merged: ${nameSome(inTheWay)} in ${root} would be overwritten. Move it away first.`,
    )
}

async function requireBase(branches: Branches, branch: string): Promise<Base> {
  const base = await branches.baseOf(branch)
  if (base) return base
  throw new HostError(
    'invalid',
    `${branch} has no base: it is the repository's main branch, or there is none.`,
  )
}

/** Runs the steps of a merge in a clean checkout. @returns the conflicts that stopped it */
async function attempt(
  git: Git,
  steps: () => Promise<void>,
  keepsConflicts = false,
): Promise<string[]> {
  try {
    await steps()
    return []
  } catch (error) {
    const conflicts = await conflictedFiles(git)
    if (conflicts.length === 0 || !keepsConflicts) await git.act(['reset', '--quiet', '--merge'])
    if (conflicts.length === 0) throw error
    return conflicts
  }
}

async function requireSource(git: Git, branch: string, from: string | undefined): Promise<Base> {
  const branches = await Branches.of(git)
  const source = await (from ? branches.resolve(from) : requireBase(branches, branch))
  if (source) return source
  throw new HostError('invalid', `This repository has no branch, tag or commit "${from}".`)
}

/** @param from another branch than the base, such as the one that a merge could not go into */
export async function updateFromBase(
  checkout: Checkout,
  keepsConflicts: boolean,
  requireNoTurn: RequireNoTurn,
  from?: string,
): Promise<Merging> {
  const { git, root } = checkout
  const branch = requireBranch(checkout)
  requireNoTurn(root)
  await requireClean(checkout, 'no', 'Commit them first.')
  const { name, isRemote } = await requireSource(git, branch, from)
  const [remote = '', ...path] = name.split('/')
  if (isRemote) await git.act(['fetch', '--quiet', '--', remote, path.join('/')])
  const { commit } = await requireSource(git, branch, from)
  const foreseen = keepsConflicts ? [] : ((await trialMerge(git, 'HEAD', commit))?.conflicts ?? [])
  if (foreseen.length > 0) return { branch: name, conflicts: foreseen, isChanged: false }

  await requireRoomFor(checkout, commit)
  const before = await commitOf(git, 'HEAD')
  // `--ff` overrules a config that allows only fast-forwards, which a task with commits cannot have.
  const merge = (): Promise<void> =>
    git.act([...MERGE, '--ff', '-m', `Merge ${name} into ${branch}`, commit])
  const conflicts = await attempt(git, merge, keepsConflicts)
  const isLeft = keepsConflicts && conflicts.length > 0
  return { branch: name, conflicts, isChanged: isLeft || (await commitOf(git, 'HEAD')) !== before }
}

/** Runs `work` where the branch is checked out, or else in a worktree that is made for the purpose. */
async function inCheckoutOf<T>(
  git: Git,
  branch: string,
  work: (there: Checkout) => Promise<T>,
): Promise<T> {
  const holder = (await checkoutsOf(git)).find((one) => one.branch === branch)
  if (holder) return work(await requireCheckout(git.in(holder.cwd)))
  const folder = await mkdtemp(join(tmpdir(), 'reprise-merge-'))
  try {
    await git.act(['worktree', 'add', '--quiet', '--', folder, branch])
    return await work(await requireCheckout(git.in(folder)))
  } finally {
    await git.run(['worktree', 'remove', '--force', '--', folder])
    await rm(folder, { recursive: true, force: true })
  }
}

/** Of the commits that `commit` lacks, oldest first. */
export function subjectsSince(git: Git, commit: string): Promise<string[]> {
  const flags = ['-z', '--reverse', '--no-merges', '--no-show-signature', '--format=%s']
  return git.fields('log', ...flags, `${commit}..HEAD`, '--')
}

export async function mergeIntoBase(
  checkout: Checkout,
  { into, squash, message }: Omit<Params<'git.merge'>, 'cwd'>,
  requireNoTurn: RequireNoTurn,
): Promise<Merging> {
  const { git } = checkout
  const branch = requireBranch(checkout)
  const branches = await Branches.of(git)
  const { name, target } = into ? { name: into, target: into } : await requireBase(branches, branch)
  const [head, tip] = [branches.tipOf(branch), target && branches.tipOf(target)]
  if (!target || !tip || !head || target === branch)
    throw new HostError(
      'invalid',
      `${name} is no other local branch, so nothing can be merged into it. Name one, or push.`,
    )
  await requireClean(checkout, 'all', 'Commit or discard them first.')

  const subjects = await subjectsSince(git, tip)
  const isDone =
    subjects.length === 0 || (!into && (await standingOf(git, branches, branch)).merged)
  const foreseen = isDone ? [] : ((await trialMerge(git, tip, head))?.conflicts ?? [])
  if (isDone || foreseen.length > 0)
    return { branch: target, conflicts: foreseen, isChanged: false }

  return inCheckoutOf(git, target, async (there) => {
    requireNoTurn(there.root)
    await requireClean(there, 'no', 'Commit or stash them there first.')
    await requireRoomFor(there, head)
    const conflicts = await attempt(there.git, async () => {
      if (!squash)
        return there.git.act([...MERGE, '-m', message ?? `Merge branch '${branch}'`, head])
      await there.git.act([...MERGE, '--ff', '--squash', head])
      await there.git.act(['commit', '--quiet', '--file=-'], {
        input: message ?? subjects.join('\n\n'),
      })
    })
    if (conflicts.length === 0)
      await git.output([
        'config',
        settingOf(branch, 'merged'),
        `${head} ${await commitOf(there.git, 'HEAD')} ${target}`,
      ])
    return { branch: target, conflicts, isChanged: conflicts.length === 0 }
  })
}
