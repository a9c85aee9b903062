import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { HostError } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { type ProgramOutput, type RunOptions, runProgram } from '../../agents/kit/run-program'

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
/** Enough for what a linter prints from a hook. */
const MAX_WORDS_LENGTH = 6000
/** Checking out a large tree, a push and a hook that runs the tests can each take minutes. */
const ACTION_LIMIT_MS = 20 * 60 * 1000

/** The files in a checkout's git folder that show an unfinished operation. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

interface GitOptions extends RunOptions {
  variables?: Environment
}

/** Git's cause comes first and its advice after, so the start of what it said is kept. */
export function failureOf([command]: string[], { status, stderr }: ProgramOutput): HostError {
  const fromCause = stderr.slice(Math.max(0, stderr.search(CAUSE)))
  const words = stripVTControlCharacters(fromCause).replace(/\s+/g, ' ').trim()
  const ending = status === null ? 'it was ended by a signal.' : `it ended with status ${status}.`
  return new HostError('failed', `git ${command}: ${words.slice(0, MAX_CAUSE_LENGTH) || ending}`)
}

/** All that a program said, line by line, since a hook's complaint comes before git's own. */
export function refusalOf(command: string, { status, stdout, stderr }: ProgramOutput): HostError {
  const words = stripVTControlCharacters(`${stdout}\n${stderr}`).replace(/\r\n?/g, '\n').trim()
  const said = words.slice(-MAX_WORDS_LENGTH) || `It ended with status ${status}.`
  return new HostError('failed', `${command} failed:\n${said}`)
}

/** The system's git, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.env)
  }

  run(args: string[], options: GitOptions = {}): Promise<ProgramOutput> {
    return this.start([...QUIETLY, ...args], options)
  }

  /** Throws with git's own words. */
  async output(args: string[], options?: GitOptions): Promise<string> {
    const output = await this.run(args, options)
    if (output.status !== 0) throw failureOf(args, output)
    return output.stdout
  }

  /** What the user has asked for, as their own git would do it: hooks inherit none of `QUIETLY`. */
  async act(args: string[], { variables, ...options }: GitOptions = {}): Promise<void> {
    const output = await this.start(args, {
      signal: AbortSignal.timeout(ACTION_LIMIT_MS),
      variables: { GIT_EDITOR: 'true', ...variables },
      ...options,
    })
    if (output.status !== 0) throw refusalOf(`git ${args[0]}`, output)
  }

  /**
   * One line, or null where git's answer is "none": no output, or status 1 with no error.
   * Every other failure throws with git's own words.
   */
  async answer(...args: string[]): Promise<string | null> {
    const output = await this.run(args, { variables: IN_ENGLISH })
    if (output.status === 0) return output.stdout.replace(/\n$/, '') || null
    if (output.status === 1 && !CAUSE.test(output.stderr)) return null
    throw failureOf(args, output)
  }

  /** For commands with `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.output(args)).split('\0').slice(0, -1)
  }

  async lines(...args: string[]): Promise<string[]> {
    return (await this.output(args)).split('\n').slice(0, -1)
  }

  private start(args: string[], { variables, ...options }: GitOptions): Promise<ProgramOutput> {
    const env = { ...this.env, GIT_TERMINAL_PROMPT: '0', ...variables }
    return runProgram({ program: ['git'], args, cwd: this.cwd, env }, options)
  }
}

export interface Checkout {
  git: Git
  root: string
  /** The folder with this checkout's own `HEAD` and index. */
  gitDir: string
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
  const output = await git.run(args, { variables: IN_ENGLISH })
  if (output.status !== 0) {
    if (NO_REPOSITORY.test(output.stderr)) return null
    throw failureOf(args, output)
  }
  const [root = '', gitDir = '', commonDir = ''] = output.stdout.split('\n')
  // A git that does not know a flag prints the flag back.
  if (root === '--path-format=absolute')
    throw new HostError('failed', 'Reprise needs git 2.31 or newer.')
  const branch = await git.answer('branch', '--show-current')
  return { git: git.in(root), root, gitDir, commonDir, isWorktree: gitDir !== commonDir, branch }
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

/** The repository's own folder. */
export function repositoryOf({ commonDir }: Pick<Checkout, 'commonDir'>): string {
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir
}

/** A merge, rebase or the like that has been begun and not ended. */
export function operationUnderWay({ gitDir }: Checkout): string | null {
  return Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitDir, name)))?.[1] ?? null
}

export function requireBranch({ branch, root }: Checkout): string {
  if (branch) return branch
  throw new HostError('invalid', `${root} has no branch checked out.`)
}

export async function conflictedFiles(git: Git): Promise<string[]> {
  const entries = await git.fields('ls-files', '--unmerged', '-z')
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))]
}

export async function emptyTreeOf(git: Git): Promise<string> {
  return (await git.output(['hash-object', '-t', 'tree', '--stdin'])).trim()
}
