// Carries a working tree and its commits to another clone, in a bundle of what that clone lacks.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { commitId } from '../../../shared/protocol/fields'
import { skippedFile } from '../../../shared/protocol/git-schemas'
import { HostError } from '../../../shared/protocol/messages'
import { Branches } from './branches'
import { openCheckpoint } from './checkpoint-worktree'
import { presentAmong, rememberBase } from './clones'
import { type Checkout, commitOf, type Git, operationUnderWay } from './git'
import { APART, commitWorkingTree, readWorkingTree } from './snapshot'
import { commitStaged, stage } from './staging'
import { checkoutsOf } from './worktrees'

const RECENT_COMMITS = 2000
const BUNDLE_LIMIT_MS = 20 * 60_000

/** No name from another machine may pass for a flag, or lead out of `refs/heads`. */
const branchName = z
  .string()
  .max(200)
  .regex(/^(?![-/]|.*(\.\.|@\{|[/.]$))[^\0-\x20~^:?*[\\]+$/u)

export const carriedSchema = z.object({
  /** The working tree. Its parent is `head`. */
  commit: commitId,
  head: commitId.nullable(),
  /** The index, if it differs from `head`. */
  staged: commitId.nullish(),
  branch: branchName.nullable(),
  /** The branch that the work is measured against, which a new clone needs too. */
  base: z.object({ name: branchName, commit: commitId }).nullable(),
  skipped: z.array(skippedFile).max(100),
})
export type Carried = z.infer<typeof carriedSchema>

export function refOfParcel(paneId: string, what: 'sent' | 'arrived'): string {
  return `refs/reprise/parcels/${paneId}/${what}`
}

/** The refs that keep a parcel's commits in a repository. */
export function refsBeside(ref: string): { tree: string; base: string; staged: string } {
  return { tree: ref, base: `${ref}-base`, staged: `${ref}-staged` }
}

function tipsOf(ref: string, { commit, base, staged }: Carried): { ref: string; commit: string }[] {
  const refs = refsBeside(ref)
  return [
    ...(base ? [{ ref: refs.base, commit: base.commit }] : []),
    ...(staged ? [{ ref: refs.staged, commit: staged }] : []),
    // Last, since it is the sign that the others are there.
    { ref, commit },
  ]
}

/** What a sender may leave out: the tips, and for a sender that is behind those, the commits below them. */
export async function havesOf(git: Git): Promise<string[]> {
  const [tips, recent] = await Promise.all([
    git.lines(
      'for-each-ref',
      `--count=${RECENT_COMMITS}`,
      '--sort=-committerdate',
      '--format=%(objectname)',
    ),
    git.lines('rev-list', '--all', `--max-count=${RECENT_COMMITS}`),
  ])
  return [...new Set([...tips, ...recent])]
}

/** @param parcel makes the commit a new one, since git refuses a bundle with nothing in it */
export async function writeBundle(
  checkout: Checkout,
  { paneId, parcel, haves }: { paneId: string; parcel: string; haves: string[] },
  file: string,
): Promise<Carried> {
  const { git, branch } = checkout
  const [tree, branches, present] = await Promise.all([
    readWorkingTree(checkout),
    Branches.of(git),
    presentAmong(git, haves),
  ])
  const ref = refOfParcel(paneId, 'sent')
  const commit = await commitWorkingTree(
    checkout,
    tree,
    ref,
    `The working tree, for parcel ${parcel}`,
  )
  const staged = await commitStaged(checkout, tree, refsBeside(ref).staged)
  const found = await branches.baseOf(branch)
  const name = found?.target ?? (found?.isRemote ? found.name.replace(/^[^/]+\//, '') : null)
  const base = found && name ? { name, commit: found.commit } : null
  const revisions = [
    ref,
    ...(staged ? [staged] : []),
    ...(base ? [base.commit] : []),
    ...present.map((one) => `^${one}`),
  ]
  await git.output(['bundle', 'create', '--quiet', file, '--stdin'], {
    input: `${revisions.join('\n')}\n`,
    signal: AbortSignal.timeout(BUNDLE_LIMIT_MS),
  })
  return { commit, head: tree.head, staged, branch, base, skipped: tree.skipped.slice(0, 100) }
}

async function point(git: Git, ref: string, carried: Carried): Promise<void> {
  const options = { variables: APART, signal: AbortSignal.timeout(BUNDLE_LIMIT_MS) }
  const tips = tipsOf(ref, carried)
  const commits = tips.map(({ commit }) => commit)
  // Fails unless every commit, folder and file below these is here.
  await git.output(['rev-list', '--quiet', '--objects', ...commits, '--not', '--all'], options)
  for (const tip of tips) await git.output(['update-ref', tip.ref, tip.commit], options)
}

/** Takes a bundle's objects in, under a private ref. Nothing else in the repository changes. */
export async function readBundle(
  git: Git,
  file: string,
  ref: string,
  carried: Carried,
): Promise<void> {
  if ((await commitOf(git, ref)) === carried.commit) return
  await git.output(['bundle', 'unbundle', file], {
    variables: APART,
    signal: AbortSignal.timeout(BUNDLE_LIMIT_MS),
  })
  await point(git, ref, carried)
}

/** The same, from the same ref of another repository on this machine. */
export async function fetchCarried(
  git: Git,
  from: string,
  ref: string,
  carried: Carried,
): Promise<void> {
  const refs = tipsOf(ref, carried).map((tip) => `+${tip.ref}:${tip.ref}`)
  await git.output(
    [
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--',
      from,
      ...refs,
    ],
    {
      variables: APART,
      signal: AbortSignal.timeout(BUNDLE_LIMIT_MS),
    },
  )
}

/** Gives a clone that has no branch and no file yet the base to stand on. */
async function furnish({ git, root }: Checkout, { base, branch, head }: Carried): Promise<void> {
  const first = base ?? (branch && head ? { name: branch, commit: head } : null)
  if (!first || (await Branches.of(git)).local.length > 0) return
  if (readdirSync(root).some((name) => name !== '.git')) return
  await git.act(['checkout', '--quiet', '-B', first.name, first.commit, '--'])
}

/**
 * A worktree that the pane left, and that is as it was left, holds nothing that the pane has not taken
 * along. It is brought up to date, and keeps its ignored files. False if anything there has changed.
 */
export async function catchUp(
  checkout: Checkout,
  paneId: string,
  left: string,
  { commit, head, staged }: Carried,
): Promise<boolean> {
  const { git, isWorktree } = checkout
  if (!isWorktree || !head || operationUnderWay(checkout)) return false
  const tree = await readWorkingTree(checkout)
  const now = await commitWorkingTree(
    checkout,
    tree,
    refOfParcel(paneId, 'sent'),
    'The working tree, before a return',
  )
  const stateOf = async (one: string): Promise<string> =>
    (await git.run(['rev-parse', `${one}^{tree}`, `${one}^`])).stdout
  const isBehind =
    tree.head && (await git.run(['merge-base', '--is-ancestor', tree.head, head])).status === 0
  if (!isBehind || (await stateOf(now)) !== (await stateOf(left))) return false
  const arriving = await git.fields(
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--diff-filter=A',
    now,
    commit,
  )
  // What is in the way, and was in neither tree, is ignored or was too large to go along.
  const isInTheWay = (path: string): boolean => existsSync(join(checkout.root, path))
  if (tree.skipped.length > 0 || arriving.some(isInTheWay)) return false
  await git.act(['read-tree', '--reset', now])
  await git.act(['read-tree', '-u', '--reset', commit])
  await git.act(['reset', '--quiet', head, '--'])
  if (staged) await stage(git, staged)
  return true
}

/** In a new worktree, on the branch's own name if the clone does not have that. */
export async function openCarried(clone: Checkout, carried: Carried): Promise<Checkout> {
  const { git } = clone
  const { commit, head, staged, branch, base } = carried
  if ((await commitOf(git, `${commit}^`)) !== head)
    throw new HostError('failed', 'The parcel names commits that do not belong together.')
  await furnish(clone, carried)
  const branches = await Branches.of(git)
  // A branch that has no commit yet is known only by its checkout.
  const isTaken =
    !branch ||
    branches.tipOf(branch) !== undefined ||
    (await checkoutsOf(git)).some((one) => one.branch === branch)
  const opened = await openCheckpoint(
    { ...clone, branch: null },
    { commit, parent: head },
    isTaken ? `${branch?.replace(/-moved(-\d+)?$/, '') ?? 'work'}-moved` : branch,
  )
  if (!head) {
    // A worktree needs a commit to be made from. The user's history must not begin with that one.
    await opened.git.act(['update-ref', '-d', 'HEAD'])
    await opened.git.act(['read-tree', '--empty'])
  }
  if (staged) await stage(opened.git, staged)
  const own = base?.name ?? branch
  if (own && opened.branch && branches.tipOf(own)) await rememberBase(git, opened.branch, own)
  return opened
}
