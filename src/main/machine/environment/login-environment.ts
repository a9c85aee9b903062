import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { AGENTS } from '../../agents/registry'
import { withMissingVariables } from '../../platform/login-session'
import {
  defaultShell,
  findProgram,
  joinPath,
  pathEntries,
  plainEnvironment,
  readLoginEnvironment,
} from '../../platform/programs'
import { applyDifference, cleanEnvironment } from './variables'

const DIRENV_LIMIT_MS = 15_000
const direnvExport = z.record(z.string(), z.string().nullable())

function hasEnvrc(folder: string): boolean {
  if (existsSync(join(folder, '.envrc'))) return true
  return dirname(folder) !== folder && hasEnvrc(dirname(folder))
}

async function applyDirenv(env: Environment, cwd: string): Promise<Environment> {
  const direnv = hasEnvrc(cwd) && findProgram('direnv', env, cwd)
  if (!direnv) return env
  try {
    const options = { cwd, env, timeout: DIRENV_LIMIT_MS }
    const { stdout } = await promisify(execFile)(direnv, ['export', 'json'], options)
    return applyDifference(env, direnvExport.parse(JSON.parse(stdout || '{}')))
  } catch {
    // An .envrc that is not allowed gives a shell nothing either.
    return env
  }
}

/** What a new login would give a program: the host's own variables, the profile's, direnv's. */
export class LoginEnvironment {
  readonly inherited: Environment
  private login?: Promise<Environment>
  private borrowed?: Promise<string[]>
  private readonly byFolder = new Map<string, Promise<Environment>>()

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly onProblem: (message: string | null) => void,
  ) {
    this.inherited = withMissingVariables(cleanEnvironment(plainEnvironment(env)))
  }

  base(): Promise<Environment> {
    this.login ??= this.read()
    return this.login
  }

  /** @param reuse accept direnv's last answer for the folder, since asking runs the user's code */
  inFolder(cwd: string, reuse = false): Promise<Environment> {
    const known = reuse ? this.byFolder.get(cwd) : undefined
    const env = known ?? this.base().then((login) => applyDirenv(login, cwd))
    this.byFolder.set(cwd, env)
    return env
  }

  /** Agents' credentials that Reprise was started with and that no start-up file sets. */
  borrowedCredentials(): Promise<string[]> {
    this.borrowed ??= this.findBorrowed()
    return this.borrowed
  }

  /** Reads the login afresh at the next call, since the user may have edited their profile. */
  forget(): void {
    this.login = undefined
    this.borrowed = undefined
    this.byFolder.clear()
  }

  private async findBorrowed(): Promise<string[]> {
    const all = Object.values(AGENTS).flatMap(({ variables }) => variables.credentials)
    const names = [...new Set(all)].filter((name) => this.inherited[name])
    if (names.length === 0) return []
    const without = applyDifference(
      this.inherited,
      Object.fromEntries(names.map((name) => [name, null])),
    )
    // A login that fails is reported by `read`.
    const login = await readLoginEnvironment(defaultShell(without), without).catch(
      () => this.inherited,
    )
    return names.filter((name) => !login[name])
  }

  private async read(): Promise<Environment> {
    const shell = defaultShell(this.inherited)
    try {
      const login = cleanEnvironment(await readLoginEnvironment(shell, this.inherited))
      // Debian's profile resets PATH; what Reprise was started with was put there on purpose.
      const kept = pathEntries(login.PATH)
      const dropped = pathEntries(this.inherited.PATH).filter((entry) => !kept.includes(entry))
      this.onProblem(null)
      return { ...login, PATH: joinPath([...dropped, ...kept]) }
    } catch (error) {
      this.onProblem(
        `Your login shell, ${shell}, did not give its environment: ${messageOf(error)}. Agents ` +
          'start with the variables that Reprise was started with. Check its start-up files.',
      )
      return this.inherited
    }
  }
}
