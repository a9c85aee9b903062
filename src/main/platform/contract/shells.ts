// How agents that are typed into a shell reach Reprise, and what can be read from that shell.
import type { ProcessInfo, SystemProcesses } from './processes'

export interface ShellRules {
  /** The bundle that a shim runs to register its agent. */
  shimClient: string
  /**
   * A shim can `exec`: the agent keeps its pid, and any program can start it. Otherwise the agent
   * is a new process, and only shells get shims.
   */
  shimsExec: boolean
  /** Shims for shells other than `sh`: each a path in the integration folder, and the file there to copy. */
  otherShims(program: string): { path: string; source: string }[]
  /** How to start a shell with the integration. Null where the rules for POSIX shells apply. */
  prepare(
    shell: string,
    env: Record<string, string>,
    integrationFolder: string,
  ): { args: string[]; env: Record<string, string> } | null
  folderOf(shell: ProcessInfo, processes: SystemProcesses): Promise<string | null>
  /** The exit status of the last agent that a shim started, where the shell keeps it. */
  agentStatus(shell: ProcessInfo, processes: SystemProcesses): Promise<number | null>
}
