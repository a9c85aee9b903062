// How an agent is started, and on which session. Both halves of the contract build on these types.

export type Environment = Record<string, string>

/** A conversation, named by the agent's own id. */
export interface SessionRef {
  id: string
  /** The store that holds the conversation: a config folder, or a profile's home. */
  store: string | null
}

/** Where an agent runs that shares only a home folder with this machine. */
export interface Container {
  /** The command that runs the words after it inside the container. */
  prefix: string[]
  /** The shared home folder's path on this machine. */
  home: string
  homeInside: string
}

/** How the agent is started, once wrappers such as `env` and `npx` are told from its arguments. */
export interface Invocation {
  /** The words that start the agent: `["claude"]`, `["npx", "-y", "@openai/codex"]`. */
  program: string[]
  args: string[]
  cwd: string
  /** The whole environment. Stores are found through it, never through the host's own environment. */
  env: Environment
  /** The prefix runs with `login`. The agent also gets the variables in which `env` differs. */
  container?: Container & { login: Environment }
}

/** Arguments that follow the program's words, and variables to set. */
export interface CommandParts {
  args: string[]
  env: Environment
  /** Variables to remove, because they would send the agent to another store. */
  unset?: string[]
  /** Unknown flags that were left out, because the word after them may have been a prompt. */
  dropped?: string[]
  /** What else the user is told about these arguments. */
  warnings?: string[]
}

export interface ResumeRequest extends Invocation {
  /** Null starts a new conversation with the same settings. */
  session: SessionRef | null
  /** False drops the flags that skip permission prompts. */
  keepBypass: boolean
}

export interface ProgramOutput {
  /** Null after a signal. */
  status: number | null
  stdout: string
  stderr: string
}
