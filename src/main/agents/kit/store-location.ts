// Where an agent's store is, given the folder and the environment that the agent starts with.
import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { withHome } from '../../base/home'
import type { CommandParts, Environment, Invocation } from '../descriptor'
import { homeOf } from './environment'

export type Place = Pick<Invocation, 'cwd' | 'env'>

/** The change to the environment that leads an agent to a store. */
export type StoreVariables = Omit<CommandParts, 'args'>

/** For when the agent's working folder is not known. */
export function atHome(env: Environment): Place {
  return { cwd: homeOf(env), env }
}

/** The folder that `variable` names, or else `usualName` in the home folder. */
export function storeNamedBy(variable: string, usualName: string, { cwd, env }: Place): string {
  const named = env[variable]
  return named ? resolve(cwd, named) : resolve(homeOf(env), usualName)
}

/** A path from a setting, for an agent that fills in a leading `~` itself. */
export function expandPath({ cwd, env }: Place, path: string): string {
  return resolve(cwd, withHome(path, homeOf(env)))
}

/**
 * Agents know their working folder as the system gives it, with symlinks resolved. One that cannot be
 * reached, as when it is of another machine or user, stays as it is.
 */
export function realFolder(cwd: string): string {
  return existsSync(cwd) ? realpathSync(cwd) : cwd
}

/**
 * The store of a transcript at `<store>/<folder>/…/<file>`. Null for a path of another form.
 * @param depth how many folders lie between `folder` and the file
 */
export function storeAbove(
  transcript: string | undefined,
  folder: string,
  depth: number,
): string | null {
  let above = dirname(transcript ?? '')
  for (let level = 0; level < depth; level++) above = dirname(above)
  return basename(above) === folder ? dirname(above) : null
}
