// The table of methods: every call that a client can make, one row each, in files by subject.

import type * as z from 'zod'
import { describeIssues } from './fields'
import { GIT_METHODS } from './git-methods'
import { HISTORY_METHODS } from './history-methods'
import { HOST_METHODS } from './host-methods'
import { LAYOUT_METHODS } from './layout-methods'
import { MACHINE_METHODS } from './machine-methods'
import { HostError } from './messages'
import type { MethodRow, RunsOn } from './method-row'
import { MOVE_METHODS } from './move-methods'
import { PANE_METHODS } from './pane-methods'
import { PARCEL_METHODS } from './parcel-methods'
import { PROMPT_METHODS } from './prompt-methods'
import { REMOTE_METHODS } from './remote-methods'
import { REVIEW_METHODS } from './review-methods'
import { WEB_METHODS } from './web-methods'

export const METHODS = {
  ...HOST_METHODS,
  ...LAYOUT_METHODS,
  ...PANE_METHODS,
  ...PROMPT_METHODS,
  ...MACHINE_METHODS,
  ...GIT_METHODS,
  ...REVIEW_METHODS,
  ...MOVE_METHODS,
  ...PARCEL_METHODS,
  ...HISTORY_METHODS,
  ...REMOTE_METHODS,
  ...WEB_METHODS,
}

type Table = typeof METHODS

export type Method = keyof Table
export type Params<M extends Method> = z.infer<Table[M]['params']>
export type Result<M extends Method> = z.infer<Table[M]['result']>
export type MethodOn<On extends RunsOn> = {
  [M in Method]: Table[M]['on'] extends On ? M : never
}[Method]

/** What a handler gives back. For a method with no result, that is ignored. */
export type Answer<M extends Method> =
  Result<M> extends undefined ? unknown : Result<M> | Promise<Result<M>>

export type Handlers<Names extends Method> = { [M in Names]: (params: Params<M>) => Answer<M> }

export type Call<Names extends Method> = <M extends Names>(
  method: M,
  params: Params<M>,
) => Promise<Result<M>>

export type CheckResult = Result<'restore.check'>
export type HookStatus = Result<'hooks.status'>
export type FolderListing = Result<'folder.list'>

export function isMethod(name: string): name is Method {
  return Object.hasOwn(METHODS, name)
}

export function rowOf(method: Method): MethodRow {
  return METHODS[method]
}

export function runsOn<On extends RunsOn>(method: Method, on: On): method is MethodOn<On> {
  return METHODS[method].on === on
}

/** Throws an error that names each field at fault. */
export function parseParams<M extends Method>(method: M, params: unknown): Params<M> {
  const parsed = rowOf(method).params.safeParse(params ?? {})
  if (!parsed.success) throw new HostError('invalid', describeIssues(parsed.error))
  return parsed.data as Params<M>
}

/** The handler starts before the call returns, so calls take effect in the order they are made. */
export function callTo<Names extends Method>(handlers: Handlers<Names>): Call<Names> {
  return async (method, params) => (await handlers[method](params)) as Result<typeof method>
}
