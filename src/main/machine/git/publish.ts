// Pushes a branch, and opens its pull request with the user's own `gh`.
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { type ProgramOutput, runProgram } from '../../agents/kit/run-program'
import { findProgram } from '../../platform/programs'
import { Branches } from './branches'
import { type Checkout, refusalOf, requireBranch } from './git'

const ADDRESS = /^https?:\/\/\S+$/m

/** In git's own order. Null when the repository has no remote, or several and no choice among them. */
export async function pushRemoteOf({ git, branch }: Checkout): Promise<string | null> {
  const remotes = await git.lines('remote')
  for (const setting of [
    `branch.${branch}.pushRemote`,
    'remote.pushDefault',
    `branch.${branch}.remote`,
  ]) {
    const named = await git.answer('config', setting)
    if (named && remotes.includes(named)) return named
  }
  if (remotes.includes('origin')) return 'origin'
  return remotes.length === 1 ? (remotes[0] ?? null) : null
}

export function hasGh({ git, root }: Checkout): boolean {
  return Boolean(findProgram('gh', git.env, root))
}

export async function push(checkout: Checkout): Promise<string> {
  const ref = `refs/heads/${requireBranch(checkout)}`
  const remote = await pushRemoteOf(checkout)
  if (!remote)
    throw new HostError(
      'failed',
      'This repository has no remote to push to. Add one as "origin", or set remote.pushDefault.',
    )
  await checkout.git.act(['push', '--set-upstream', '--', remote, `${ref}:${ref}`])
  return remote
}

export async function openPullRequest(
  checkout: Checkout,
  { title, body = '', isDraft }: Omit<Params<'git.pullRequest'>, 'cwd'>,
): Promise<string> {
  const { git, root } = checkout
  const base = await (await Branches.of(git)).baseOf(requireBranch(checkout))
  if (!hasGh(checkout))
    throw new HostError(
      'not-found',
      "GitHub's command, gh, is not installed on that machine. Nothing was pushed.",
    )
  await push(checkout)
  const gh = (args: string[], input?: string): Promise<ProgramOutput> =>
    runProgram(
      { program: ['gh'], args, cwd: root, env: { ...git.env, GH_PROMPT_DISABLED: '1' } },
      { input },
    )

  const open = await gh(['pr', 'view', '--json=url,state', '--jq=select(.state == "OPEN") | .url'])
  const existing = open.status === 0 && ADDRESS.exec(open.stdout)?.[0]
  if (existing) return existing
  const into = base?.target ?? (base?.isRemote && base.name.replace(/^[^/]+\//, ''))
  const words = title ? [`--title=${title}`, '--body-file=-'] : ['--fill']
  const made = await gh(
    [
      'pr',
      'create',
      ...words,
      ...(into ? [`--base=${into}`] : []),
      ...(isDraft ? ['--draft'] : []),
    ],
    body,
  )
  const address = made.status === 0 && ADDRESS.exec(made.stdout)?.[0]
  if (address) return address
  throw refusalOf('The branch was pushed, but gh pr create', made)
}
