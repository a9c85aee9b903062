// The calls about repositories on this machine.

import type { Handlers, Method } from '../../../shared/protocol/methods'
import { requireFolder } from '../../platform/folders'
import type { LoginEnvironment } from '../environment/login-environment'
import { diffOf, listChanges } from './changes'
import { type Checkout, checkoutOf, Git, requireCheckout } from './git'
import { SetUpCommands } from './set-up'
import { addWorktree, lossOf, removeWorktree, startingPoint } from './worktrees'

type GitMethod = Extract<Method, `git.${string}`>

export function gitMethods(approvalsFile: string, login: LoginEnvironment): Handlers<GitMethod> {
  const setUps = new SetUpCommands(approvalsFile)
  const gitIn = async (cwd: string): Promise<Git> =>
    new Git(await requireFolder(cwd), await login.base())
  const checkoutIn = async (cwd: string): Promise<Checkout> => requireCheckout(await gitIn(cwd))
  return {
    'git.changes': async ({ cwd }) => {
      const checkout = await checkoutOf(await gitIn(cwd))
      return checkout && listChanges(checkout)
    },
    'git.diff': async ({ cwd, path, from = null }) => diffOf(await checkoutIn(cwd), path, from),
    'git.planTask': async ({ cwd }) => {
      const checkout = await checkoutIn(cwd)
      return { base: await startingPoint(checkout), setUp: setUps.of(checkout) }
    },
    'git.addWorktree': async ({ cwd, branch, reuse = false }) =>
      addWorktree(await checkoutIn(cwd), branch, reuse),
    'git.setUp': async ({ cwd, worktree, approve }) =>
      setUps.run(await checkoutIn(cwd), approve, await requireFolder(worktree), await login.base()),
    'git.loss': async ({ cwd }) => lossOf(await checkoutIn(cwd)),
    'git.removeWorktree': async ({ cwd, digest, keepBranch = false }) =>
      removeWorktree(await checkoutIn(cwd), digest, keepBranch),
  }
}
