// How a branch stands to its base: ahead, behind, merged, or in conflict.

import { BoundedMap } from '../../../shared/bounded-map'
import type { Worktree } from '../../../shared/protocol/git'
import type { Base, Branches } from './branches'
import type { Git } from './git'

type Standing = Omit<Worktree, 'cwd' | 'branch' | 'isMain'>

/** The reflog's words for a commit that was made on the branch itself. */
const OWN_COMMIT = /^(commit|cherry-pick|revert|am)\b/
/** Makes the same trial commit each time. */
const NOBODY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Reprise'],
    [`GIT_${role}_EMAIL`, 'reprise@localhost'],
    [`GIT_${role}_DATE`, '@0 +0000'],
  ]),
)

/** A standing follows from commits alone, and windows ask for it every few seconds. */
const known = new BoundedMap<string, Standing>(500)

async function isAncestor(git: Git, commit: string, of: string): Promise<boolean> {
  return (await git.run(['merge-base', '--is-ancestor', commit, of])).status === 0
}

/** Merges in memory, and touches no checkout. Null before git 2.38, and for unrelated histories. */
export async function trialMerge(
  git: Git,
  into: string,
  head: string,
): Promise<{ tree: string; conflicts: string[] } | null> {
  const flags = ['--write-tree', '--name-only', '--no-messages', '-z']
  const { status, stdout } = await git.run(['merge-tree', ...flags, into, head])
  const [tree, ...conflicts] = stdout.split('\0').filter(Boolean)
  return tree && (status === 0 || status === 1) ? { tree, conflicts } : null
}

/** Merging again would change nothing, or one commit of `tip` makes the branch's whole change. */
async function wasSquashedInto(git: Git, head: string, tip: string): Promise<boolean> {
  const fork = await git.answer('merge-base', tip, head)
  if (!fork || fork === tip) return false
  const [forkTree, headTree, tipTree] = await git.lines(
    'rev-parse',
    ...[fork, head, tip].map((commit) => `${commit}^{tree}`),
  )
  if (forkTree === headTree) return false
  const trial = await trialMerge(git, tip, head)
  if (trial?.conflicts.length === 0 && trial.tree === tipTree) return true
  const whole = await git.output(
    ['commit-tree', '--no-gpg-sign', '-p', fork, '-m', 'Squashed', `${head}^{tree}`],
    { variables: NOBODY },
  )
  return (await git.output(['cherry', tip, whole.trim()])).startsWith('-')
}

async function isMerged(
  git: Git,
  { branch, head, noted }: { branch: string; head: string; noted: string | undefined },
  { tips }: Base,
): Promise<boolean> {
  const [mergedHead, mergeCommit = ''] = noted?.split(' ') ?? []
  for (const tip of tips) {
    if (mergedHead === head && (await isAncestor(git, mergeCommit, tip))) return true
  }
  for (const tip of tips) {
    // A branch with no commit of its own is in its base too, but has not been merged.
    if (await isAncestor(git, head, tip)) {
      const steps = await git.lines('reflog', 'show', '--format=%gs', `refs/heads/${branch}`, '--')
      return steps.some((step) => OWN_COMMIT.test(step))
    }
    if (await wasSquashedInto(git, head, tip)) return true
  }
  return false
}

/** A base with no local branch takes no merge, so the branch that the task went into stands for it. */
function withMergedInto(base: Base, branches: Branches, noted: string | undefined): Base {
  const [, , into = ''] = noted?.split(' ') ?? []
  const tip = base.target === null && branches.tipOf(into)
  return tip ? { ...base, tips: [...base.tips, tip] } : base
}

/** An update takes in the base, and a merge goes into the local branch, which may have moved apart. */
async function conflictsWith(git: Git, head: string, tips: string[]): Promise<string[] | null> {
  const conflicts: string[] = []
  for (const tip of new Set(tips)) {
    if ((await isAncestor(git, tip, head)) || (await isAncestor(git, head, tip))) continue
    const trial = await trialMerge(git, tip, head)
    if (!trial) return null
    conflicts.push(...trial.conflicts)
  }
  return [...new Set(conflicts)]
}

export async function standingOf(
  git: Git,
  branches: Branches,
  branch: string | null,
): Promise<Standing> {
  const head = branch && branches.tipOf(branch)
  const ownBase = head ? await branches.baseOf(branch) : null
  if (!branch || !head || !ownBase)
    return { base: null, target: null, ahead: 0, behind: 0, merged: false, conflicts: [] }
  const task = { branch, head, noted: branches.setting(branch, 'merged') }
  const base = withMergedInto(ownBase, branches, task.noted)
  const key = JSON.stringify([task, base])
  const earlier = known.get(key)
  if (earlier) return earlier

  const counts = await git.output([
    'rev-list',
    '--left-right',
    '--count',
    `${base.commit}...${head}`,
  ])
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number)
  const merged = await isMerged(git, task, base)
  const targetTip = branches.tipOf(base.target ?? '') ?? base.commit
  const conflicts = merged ? [] : await conflictsWith(git, head, [base.commit, targetTip])
  const standing = { base: base.name, target: base.target, ahead, behind, merged, conflicts }
  known.set(key, standing)
  return standing
}
