import { stripVTControlCharacters } from 'node:util'
import { HostError } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { type ProgramOutput, runProgram } from '../../agents/kit/run-program'

/** Looking must not take locks from an agent's own git, nor start programs that a repository names. */
const QUIETLY = [
  '--no-optional-locks',
  '--literal-pathspecs',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.quotePath=false',
]

/** Where only git's words tell an answer from a failure, git is asked for them in English. */
const IN_ENGLISH = { LC_ALL: 'C', LANGUAGE: 'C' }
/** A worktree that has lost its repository says "not a git repository: PATH", which is a fault. */
const NO_REPOSITORY = /^fatal: not a git repository \(or any /im
const CAUSE = /^(fatal|error):/m
const MAX_CAUSE_LENGTH = 1000

/** Git's cause comes first and its advice after, so the start of what it said is kept. */
export function failureOf([command]: string[], { status, stderr }: ProgramOutput): HostError {
  const fromCause = stderr.slice(Math.max(0, stderr.search(CAUSE)))
  const words = stripVTControlCharacters(fromCause).replace(/\s+/g, ' ').trim()
  const ending = status === null ? 'it was ended by a signal.' : `it ended with status ${status}.`
  return new HostError('failed', `git ${command}: ${words.slice(0, MAX_CAUSE_LENGTH) || ending}`)
}

/** The system's git, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly env: Environment,
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.env)
  }

  run(args: string[], signal?: AbortSignal, variables: Environment = {}): Promise<ProgramOutput> {
    const env = { ...this.env, GIT_TERMINAL_PROMPT: '0', ...variables }
    return runProgram(
      { program: ['git'], args: [...QUIETLY, ...args], cwd: this.cwd, env },
      { signal },
    )
  }

  /** Throws with git's own words. */
  async output(args: string[], signal?: AbortSignal): Promise<string> {
    const output = await this.run(args, signal)
    if (output.status !== 0) throw failureOf(args, output)
    return output.stdout
  }

  /**
   * One line, or null where git's answer is "none": no output, or status 1 with no error.
   * Every other failure throws with git's own words.
   */
  async answer(...args: string[]): Promise<string | null> {
    const output = await this.run(args, undefined, IN_ENGLISH)
    if (output.status === 0) return output.stdout.replace(/\n$/, '') || null
    if (output.status === 1 && !CAUSE.test(output.stderr)) return null
    throw failureOf(args, output)
  }

  /** For commands with `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.output(args)).split('\0').slice(0, -1)
  }
}

export interface Checkout {
  git: Git
  root: string
  /** The folder that all of the repository's worktrees share. */
  commonDir: string
  isWorktree: boolean
  branch: string | null
}

/** Null outside a repository. Throws with git's cause where git finds one and cannot use it. */
export async function checkoutOf(git: Git): Promise<Checkout | null> {
  const args = [
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-dir',
    '--git-common-dir',
  ]
  const output = await git.run(args, undefined, IN_ENGLISH)
  if (output.status !== 0) {
    if (NO_REPOSITORY.test(output.stderr)) return null
    throw failureOf(args, output)
  }
  const [root = '', gitDir, commonDir = ''] = output.stdout.split('\n')
  // A git that does not know a flag prints the flag back.
  if (root === '--path-format=absolute')
    throw new HostError('failed', 'Reprise needs git 2.31 or newer.')
  const branch = await git.answer('branch', '--show-current')
  return { git: git.in(root), root, commonDir, isWorktree: gitDir !== commonDir, branch }
}

export async function requireCheckout(git: Git): Promise<Checkout> {
  const checkout = await checkoutOf(git)
  if (checkout) return checkout
  throw new HostError('invalid', `${git.cwd} is not in a Git repository.`)
}

/** Null if the name leads nowhere, as `HEAD` does before the first commit. */
export function commitOf(git: Git, name: string): Promise<string | null> {
  return git.answer('rev-parse', '--verify', '--quiet', '--end-of-options', name)
}

/** Where a task's branch remembers what it started from. */
export function baseSetting(branch: string): string {
  return `branch.${branch}.reprise-base`
}
