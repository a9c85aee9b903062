// How programs are found, started and named in a shell.
import type { ShellRules } from './shells'

export type Environment = Record<string, string>

export interface ProgramStart {
  file: string
  args: string[]
  env: Environment
}

export interface CommandInFolder {
  cwd: string
  variables: [name: string, value: string][]
  argv: string[]
}

/** How people write commands on this system. */
export interface LineSyntax {
  /** The words of one simple command. Null when only a shell could give the line its meaning. */
  split(line: string): string[] | null
  /** For showing and copying. `split` gives the words back. */
  join(words: string[]): string
  /** @param shell the one that the line is to be pasted into; null for the system's usual shell */
  inFolder(command: CommandInFolder, shell: string | null): string
}

export interface ProgramRules {
  /** What a shell tries after a program's name, in order. */
  endings(word: string, env: Environment): string[]
  /**
   * What to spawn so that a program gets exactly these arguments. Throws where nothing can.
   * @param find looks a program up as a shell would
   */
  startOf(wanted: ProgramStart, find: (word: string) => string | null): ProgramStart
  lines: LineSyntax
  shells: ShellRules
  /** The one spelling of a variable's name. Windows ignores case, and a plain object does not. */
  variableName(name: string): string
  /** @param find looks a program up as a shell would */
  defaultShell(env: Environment, find: (word: string) => string | null): string
  /** The words that run a line of the user's own, which is meant for a shell. */
  shellLine(line: string): string[]
  /** The name and text of a script that runs a bundle on this process's runtime. */
  commandScript(bundle: string): [string, string]
  /** The environment of a new login shell. Rejects with the cause when the shell gives none. */
  readLoginEnvironment(shell: string, env: Environment): Promise<Environment>
}

/** What an agent runs its hooks in on Windows; `any` when that varies. Elsewhere it is `sh`. */
export type HookShell = 'cmd' | 'powershell' | 'bash' | 'any'

/** How an agent's hook reaches the listener. */
export interface HookCommands {
  /** A shell command. On Windows it suits cmd and PowerShell. */
  forward(hooksFolder: string): string
  /** The same for a hook in the user's own config: outside a pane, or with Reprise gone, it does nothing. */
  standingForward(shell: HookShell): string
  /** The fields of a hook in Claude Code's form, which can do without a shell. */
  hookFields(forward: string): { command: string; args?: string[]; shell?: string }
  /** The forwarder as a command for the `reprise` command to start. */
  forwarderArgv(hooksFolder: string, agentPid: number): string[]
  /** What those commands need in the agent's environment. */
  variables(hooksFolder: string, bundleFolder: string): Environment
}
