// The calls about repositories on this machine.

import type { Handlers, Method } from '../../../shared/protocol/methods'
import { Branches } from './branches'
import { searchChanges } from './change-search'
import { listChanges, patchOf } from './changes'
import { commitAll } from './commit'
import { comparisonOf, contentOf } from './comparison'
import { discard, undoDiscard } from './discard'
import {
  mergeIntoBase,
  type RequireNoTurn,
  subjectsSince,
  uncommittedFiles,
  updateFromBase,
} from './merge'
import { hasGh, openPullRequest, push, pushRemoteOf } from './publish'
import type { Repositories } from './repositories'
import { addWorktree, listWorktrees, lossOf, removeWorktree, usualBase } from './worktrees'

type GitMethod = Exclude<Extract<Method, `${'git' | 'review'}.${string}`>, 'review.send'>

const BRANCHES_OFFERED = 500

export function gitMethods(
  repositories: Repositories,
  requireNoTurn: RequireNoTurn,
): Handlers<GitMethod> {
  const { setUps, notes } = repositories
  return {
    'git.changes': async ({ cwd, range }) => {
      const checkout = await repositories.find(cwd)
      return checkout && listChanges(checkout, range)
    },
    'git.diff': async ({ cwd, range, path, from = null }) => {
      const checkout = await repositories.require(cwd)
      return patchOf(checkout, await comparisonOf(checkout, range), { path, from })
    },
    'git.content': async ({ cwd, range, side, path, from }) => {
      const checkout = await repositories.require(cwd)
      const name = side === 'old' ? (from ?? path) : path
      const bytes = await contentOf(checkout, await comparisonOf(checkout, range), side, name)
      return bytes?.toString('base64') ?? null
    },
    'git.search': async ({ cwd, range, text }) => {
      const checkout = await repositories.require(cwd)
      return searchChanges(checkout, await comparisonOf(checkout, range), text)
    },
    'git.worktrees': async ({ cwd }) => {
      const checkout = await repositories.find(cwd)
      return checkout ? listWorktrees(checkout) : []
    },

    'review.notes': async ({ cwd, range }) => {
      const checkout = await repositories.require(cwd)
      return { comments: await notes.placed(checkout, range), viewed: notes.of(checkout).viewed }
    },
    'review.comment': async ({ cwd, comment }) =>
      notes.putComment(await repositories.require(cwd), comment),
    'review.dropComment': async ({ cwd, commentId }) =>
      notes.dropComments(await repositories.require(cwd), ({ id }) => id === commentId),
    'review.markViewed': async ({ cwd, stamp, isViewed }) =>
      notes.markViewed(await repositories.require(cwd), stamp, isViewed),

    'git.planTask': async ({ cwd }) => {
      const checkout = await repositories.require(cwd)
      const all = await Branches.of(checkout.git)
      const branches = {
        local: all.local.slice(0, BRANCHES_OFFERED),
        remote: all.remote.slice(0, BRANCHES_OFFERED),
      }
      return { base: await usualBase(checkout, all), branches, setUp: setUps.of(checkout) }
    },
    'git.addWorktree': ({ cwd, ...request }) =>
      repositories.change(cwd, (checkout) => addWorktree(checkout, request)),
    'git.layout': async ({ cwd, approve }) =>
      setUps.layoutOf(await repositories.require(cwd), approve),
    'git.setUp': async ({ cwd, worktree, approve }) => {
      const checkout = await repositories.require(cwd)
      return setUps.run(checkout, approve, (await repositories.require(worktree)).git.cwd)
    },
    'git.loss': async ({ cwd }) => lossOf(await repositories.require(cwd)),
    'git.removeWorktree': ({ cwd, digest, keepBranch = false }) =>
      repositories.change(cwd, async (checkout) => {
        await removeWorktree(checkout, digest, keepBranch)
        notes.forget(checkout)
      }),

    'git.planFinish': async ({ cwd }) => {
      const checkout = await repositories.require(cwd)
      const { git, branch } = checkout
      const branches = await Branches.of(git)
      const base = branch && branches.tipOf(branch) ? await branches.baseOf(branch) : null
      return {
        uncommitted: new Set(await uncommittedFiles(git, 'all')).size,
        subjects: base ? await subjectsSince(git, base.commit) : [],
        remote: await pushRemoteOf(checkout),
        hasGh: hasGh(checkout),
      }
    },
    'git.commit': ({ cwd, message }) =>
      repositories.change(cwd, (checkout) => commitAll(checkout, message)),
    'git.discard': ({ cwd, ...request }) =>
      repositories.change(cwd, (checkout) => discard(checkout, request)),
    'git.undoDiscard': ({ cwd, discarded }) =>
      repositories.change(cwd, (checkout) => undoDiscard(checkout, discarded)),
    'git.update': ({ cwd, from, keepsConflicts = false }) =>
      repositories.change(cwd, (checkout) =>
        updateFromBase(checkout, keepsConflicts, requireNoTurn, from),
      ),
    'git.abortMerge': ({ cwd }) =>
      repositories.change(cwd, ({ git, root }) => {
        requireNoTurn(root)
        return git.act(['merge', '--abort'])
      }),
    'git.merge': ({ cwd, ...request }) =>
      repositories.change(cwd, (checkout) => mergeIntoBase(checkout, request, requireNoTurn)),
    'git.push': async ({ cwd }) => push(await repositories.require(cwd)),
    'git.pullRequest': async ({ cwd, ...request }) =>
      openPullRequest(await repositories.require(cwd), request),
  }
}
