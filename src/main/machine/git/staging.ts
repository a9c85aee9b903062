// What is staged in a checkout, as a commit that can go to another clone.
import { type Checkout, emptyTreeOf, type Git } from './git'
import { commitWorkingTree, type WorkingTree } from './snapshot'

const CHANGE = /:\d+ (\d+) \w+ (\w+) ([A-Z])\0([^\0]*)\0/g

/**
 * Points `ref` at a commit of the index, whose parent is `HEAD`. Conflicts are left out, and so are the
 * files that `tree` leaves out. @returns null if nothing is staged
 */
export async function commitStaged(
  checkout: Checkout,
  { head, skipped }: WorkingTree,
  ref: string,
): Promise<string | null> {
  const { git } = checkout
  const flags = ['--cached', '--raw', '-z', '--no-renames', '--ita-invisible-in-index']
  const listed = await git.output(['diff-index', ...flags, head ?? (await emptyTreeOf(git))], {
    encoding: 'latin1',
  })
  const leftOut = new Set(skipped.map(({ path }) => Buffer.from(path).toString('latin1')))
  const staged: WorkingTree = { head, removed: [], entries: [], skipped: [] }
  for (const [, mode = '', blob = '', kind, path = ''] of listed.matchAll(CHANGE)) {
    if (kind === 'U' || leftOut.has(path)) continue
    if (kind === 'D') staged.removed.push(path)
    else staged.entries.push({ mode, blob, path })
  }
  if (staged.removed.length + staged.entries.length === 0) return null
  return commitWorkingTree(checkout, staged, ref, 'What was staged')
}

/** Makes the index that commit's. No file changes. */
export async function stage(git: Git, commit: string): Promise<void> {
  await git.act(['read-tree', '--reset', commit])
  await git.run(['update-index', '-q', '--refresh'])
}
