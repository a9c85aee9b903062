// A checkpoint's work, done in a helper process. It starts git several times, and each start holds
// up its caller's thread for a few milliseconds, which would be felt in every key.
import { homedir } from 'node:os'
import { normalize } from 'node:path'
import { BoundedMap } from '../../../shared/bounded-map'
import { canonical } from '../../platform/paths'
import { type Moment, pruneCheckpoints, saveCheckpoint } from '../git/checkpoints'
import { type Checkout, checkoutOf, Git } from '../git/git'
import { hasChangedSince, readWorkingTree, type WorkingTree } from '../git/snapshot'

const PRUNE_EVERY_MS = 3_600_000

type Place = Pick<Git, 'cwd' | 'env'>

interface Look {
  /** All but its `git`, which is no JSON. */
  checkout: Omit<Checkout, 'git'>
  tree: WorkingTree
}

interface Saving extends Look {
  env: Place['env']
  moment: Moment
  /** Nothing is saved if a file has changed at or after this time. */
  untouchedSince?: number
}

/** By the folder that a repository's worktrees share. */
const prunedAt = new BoundedMap<string, number>(100)

export const checkpointJobs = {
  /** @returns the working tree, or why that folder gets no checkpoints */
  async look({ cwd, env }: Place): Promise<Look | string> {
    const found = await checkoutOf(new Git(cwd, env))
    if (!found) return 'Its folder is not in a Git repository.'
    const { git: _, ...checkout } = found
    // A repository of dotfiles would take in every key and token that it does not ignore.
    if (normalize(checkout.root) === canonical(homedir()))
      return 'Its repository is the home folder.'
    return { checkout, tree: await readWorkingTree(found) }
  },

  async save({ env, tree, moment, untouchedSince, ...look }: Saving): Promise<void> {
    const checkout = { ...look.checkout, git: new Git(look.checkout.root, env) }
    if (untouchedSince && (await hasChangedSince(checkout, tree, untouchedSince))) return
    await saveCheckpoint(checkout, moment, tree)
    const isDue = Date.now() - (prunedAt.get(checkout.commonDir) ?? 0) >= PRUNE_EVERY_MS
    if (moment.isBefore || !isDue) return
    prunedAt.set(checkout.commonDir, Date.now())
    await pruneCheckpoints(checkout)
  },
}
