// Sends Git's calls to the host that has the folder, and checks what comes back.

import * as z from 'zod'
import { GIT_CAPABILITY } from '../../shared/protocol/git'
import { HostError } from '../../shared/protocol/messages'
import type { Handlers, Result } from '../../shared/protocol/methods'
import { listOf } from '../../shared/protocol/schemas'
import { LOCAL_HOST } from '../../shared/protocol/state'
import type { GitMethod } from '../machine/git/git-methods'
import type { Remotes } from './remotes'

const text = z.string().nullable()
const lines = z.array(z.string())
const nothing = z.unknown().transform(() => undefined)

const RESULTS: { [M in GitMethod]: z.ZodType<Result<M>> } = {
  'git.changes': z
    .object({
      root: z.string(),
      branch: text,
      base: z.string(),
      isWorktree: z.boolean(),
      truncated: z.boolean(),
      files: listOf(
        z.object({
          path: z.string(),
          from: text,
          kind: z.enum(['added', 'modified', 'deleted', 'renamed']).catch('modified'),
          lines: z.object({ added: z.number(), removed: z.number() }).nullable(),
        }),
      ),
    })
    .nullable(),
  'git.diff': z.string(),
  'git.planTask': z.object({
    base: z.string(),
    setUp: z.object({ command: z.string(), approved: z.boolean() }).nullable(),
  }),
  'git.addWorktree': z.string(),
  'git.setUp': nothing,
  'git.loss': z.object({
    branch: text,
    uncommitted: lines,
    ignored: lines,
    unmerged: lines,
    digest: z.string(),
  }),
  'git.removeWorktree': nothing,
}

export function routeGit(local: Handlers<GitMethod>, remotes: Remotes): Handlers<GitMethod> {
  const route =
    (method: GitMethod) =>
    async ({ host = LOCAL_HOST, ...params }: { host?: string }): Promise<unknown> => {
      // The table pairs each name with its own parameters, which the type checker cannot follow.
      if (host === LOCAL_HOST) return local[method](params as never)
      const remote = remotes.named(host)
      remote.requireLink()
      if (!remote.info?.capabilities.includes(GIT_CAPABILITY))
        throw new HostError(
          'failed',
          `Reprise on ${host} is too old to work with Git. Update that host.`,
        )
      return RESULTS[method].parse(await remote.call(method, params as never))
    }
  const methods = Object.keys(RESULTS) as GitMethod[]
  return Object.fromEntries(
    methods.map((method) => [method, route(method)]),
  ) as unknown as Handlers<GitMethod>
}
