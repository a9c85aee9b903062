// Tells from names, sizes and settings whether an agent has no way to reach a model on this machine.
import { statSync } from 'node:fs'
import type { Environment } from '../invocation'
import type { Lack } from '../moving-contract'
import { textOrEmpty, unlessMissing } from './files'

/** Agents make their file of sign-ins before there is one, as `{}` and a line ending. */
const EMPTY_BYTES = 4

/** For an agent that takes the keys of many providers. */
export const ANY_PROVIDER = /_(API_KEY|AUTH_TOKEN|OAUTH_TOKEN)$|^(AWS|GOOGLE_CLOUD)_|^HF_TOKEN$/

/** Any one of these is enough. */
interface Signs {
  /** Matches the name of a variable that is set. */
  variables: RegExp
  /** Files that are not empty. They are not opened. */
  files?: string[]
  /** Files of settings, each with the name of a setting to look for. */
  settings?: [file: string, name: RegExp][]
}

export function isSignedIn(
  env: Environment,
  { variables, files = [], settings = [] }: Signs,
): boolean {
  return (
    Object.keys(env).some((name) => env[name] && variables.test(name)) ||
    files.some((file) => (unlessMissing(() => statSync(file))?.size ?? 0) > EMPTY_BYTES) ||
    settings.some(([file, name]) => name.test(textOrEmpty(file)))
  )
}

/** Only a warning, since a sign-in can also be where Reprise does not look, as in a keyring. */
export function signInLacks(agent: string, env: Environment, signs: Signs, remedy: string): Lack[] {
  return isSignedIn(env, signs)
    ? []
    : [{ message: `${agent} does not seem to be signed in there. ${remedy}` }]
}
