// How programs are found, started and named in a shell.

export type Environment = Record<string, string>

export interface ProgramRules {
  /** What a shell tries after a program's name, in order. */
  endings(env: Environment): string[]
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
