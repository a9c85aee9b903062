import { HostError } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { lastWords, type ProgramOutput, runProgram } from '../../agents/kit/run-program'

/** Looking must not take locks from an agent's own git, nor start programs that a repository names. */
const QUIETLY = [
  '--no-optional-locks',
  '--literal-pathspecs',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.quotePath=false',
]

/** The system's git, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly env: Environment,
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.env)
  }

  run(args: string[], signal?: AbortSignal): Promise<ProgramOutput> {
    const env = { ...this.env, GIT_TERMINAL_PROMPT: '0' }
    return runProgram(
      { program: ['git'], args: [...QUIETLY, ...args], cwd: this.cwd, env },
      { signal },
    )
  }

  /** Throws with git's own words. */
  async output(args: string[], signal?: AbortSignal): Promise<string> {
    const output = await this.run(args, signal)
    if (output.status !== 0) throw new HostError('failed', `git ${args[0]}: ${lastWords(output)}`)
    return output.stdout
  }

  /** One line, or null where git has no answer. */
  async answer(...args: string[]): Promise<string | null> {
    const { status, stdout } = await this.run(args)
    return (status === 0 && stdout.replace(/\n$/, '')) || null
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

/** Null outside a repository. */
export async function checkoutOf(git: Git): Promise<Checkout | null> {
  const places = await git.answer(
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-dir',
    '--git-common-dir',
  )
  const [root, gitDir, commonDir] = places?.split('\n') ?? []
  if (!root || !commonDir) return null
  const branch = await git.answer('branch', '--show-current')
  return { git: git.in(root), root, commonDir, isWorktree: gitDir !== commonDir, branch }
}

export async function requireCheckout(git: Git): Promise<Checkout> {
  const checkout = await checkoutOf(git)
  if (checkout) return checkout
  throw new HostError('invalid', `${git.cwd} is not in a Git repository.`)
}

/** Where a task's branch remembers what it started from. */
export function baseSetting(branch: string): string {
  return `branch.${branch}.reprise-base`
}
