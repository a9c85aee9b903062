// A profile is a store: the root is `default`, and the others are `<root>/profiles/<name>`.

import { statSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { nativeHermesRoot } from '../../platform/hermes-root'
import type { CommandParts, Environment, SessionRef } from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn, textOrEmpty } from '../kit/files'
import { atHome, type Place } from '../kit/store-location'

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/

export function nativeRoot(env: Environment): string {
  return resolve(nativeHermesRoot(homeOf(env), env))
}

function isNamedProfile(store: string): boolean {
  return basename(dirname(store)) === 'profiles'
}

/** The root that Hermes works out when `HERMES_HOME` is this store. */
export function rootOf(store: string, env: Environment): string {
  if (store.startsWith(nativeRoot(env) + sep)) return nativeRoot(env)
  return isNamedProfile(store) ? dirname(dirname(store)) : store
}

/** What `HERMES_HOME` names, before any profile is chosen. */
export function homeIn({ cwd, env }: Place): string {
  return env.HERMES_HOME?.trim() ? resolve(cwd, env.HERMES_HOME.trim()) : nativeRoot(env)
}

function profileFolder(root: string, name: string): string {
  return name === 'default' ? root : join(root, 'profiles', name)
}

/** Precedence: the flag, a `HERMES_HOME` that is a profile, `hermes profile use`, the home. */
export function chooseStore(profileFlag: string | undefined, place: Place): string {
  const home = homeIn(place)
  const root = rootOf(home, place.env)
  if (profileFlag) return profileFolder(root, profileFlag.toLowerCase())
  if (isNamedProfile(home)) return home
  const active = textOrEmpty(join(root, 'active_profile')).trim().toLowerCase()
  return active !== 'default' && PROFILE_NAME.test(active) ? profileFolder(root, active) : home
}

export function folderOf(session: SessionRef, env: Environment): string {
  return session.store ?? chooseStore(undefined, atHome(env))
}

/** Leads Hermes to this store, whichever profile has been made the active one since. */
export function pinStore(store: string, place: Place): CommandParts {
  const root = rootOf(store, place.env)
  const name = store === root ? 'default' : basename(store)
  // A home inside the native root that is not one of its profiles has no name to give.
  if (!PROFILE_NAME.test(name) || profileFolder(root, name) !== store) {
    return { args: [], env: { HERMES_HOME: store } }
  }
  const isImplied = root === nativeRoot(place.env) && root === rootOf(homeIn(place), place.env)
  return { args: ['-p', name], env: isImplied ? {} : { HERMES_HOME: root } }
}

export function namedProfilesOf(root: string): string[] {
  return namesIn(join(root, 'profiles'))
    .filter((name) => PROFILE_NAME.test(name))
    .map((name) => join(root, 'profiles', name))
    .filter((store) => statSync(store, { throwIfNoEntry: false })?.isDirectory())
}
