// What every system tells of its processes, and how it ends them.

/** Pids are reused; a pid with its start time names one process, within one boot. */
export interface ProcessIdentity {
  pid: number
  started: string
}

/** A field is null where the system has no such thing, or does not tell. */
export interface ProcessInfo extends ProcessIdentity {
  /** Its start as a number, which is never less for a process that started later. */
  startOrder: number
  /** On Windows this pid outlives the parent, and may be another process's by now. */
  parent: number
  /** Its process group. On Windows, the pid of the command that a pane's shell started for it. */
  group: number | null
  /** The pid of the process that its terminal was opened for: a session's leader, or a job's. */
  session: number | null
  /** The group that its terminal's keys go to. Null also when it has no terminal. */
  foregroundGroup: number | null
  /** Suspended, as by Ctrl+Z. */
  stopped: boolean
  /** It would outlive its terminal: under `nohup`, or on Windows with no console. */
  ignoresHangup: boolean | null
  argv: string[]
}

/** The processes at about one moment. Asking again costs no second look at the system. */
export interface ProcessSnapshot {
  /** Zombies are left out. */
  list(): Promise<ProcessInfo[]>
  /** Null only when the system says that there is no such process. */
  get(pid: number): Promise<ProcessInfo | null>
}

/** The system could not be asked. Nothing follows from this about any process. */
export class ProcessLookError extends Error {
  constructor(cause: string) {
    super(`The system's processes could not be read: ${cause}`)
  }
}

/**
 * A look that fails rejects with `ProcessLookError`. A detail is null when the process has gone or
 * is another user's, or when the system does not tell.
 */
export interface SystemProcesses {
  /** Looks at the system when it is first asked something. */
  snapshot(): ProcessSnapshot
  cwd(pid: number): Promise<string | null>
  openFiles(pid: number): Promise<string[] | null>
  /** The TCP ports on which each of these listens. Those with none may be left out. */
  listeningPorts(pids: number[]): Promise<Map<number, number[]> | null>
  /** The variables that the process started with. On Windows, those it has now, in capitals. */
  environment(pid: number): Promise<Record<string, string> | null>
  /** In epoch milliseconds. macOS rounds it down to a second. */
  startDate(process: ProcessIdentity): number
  /** Changes with each boot of the machine. */
  bootId(): Promise<string>
}

/** The terminal of the processes that are being ended. */
export interface EndingTerminal {
  type(keys: string): void
  hangUp(): void
}

/** Each method checks a process's start time just before it acts, and leaves any other alone. */
export interface ProcessControl {
  /** False on Windows, where one program can only end another outright. */
  hasSignals: boolean
  /**
   * Asks a program to finish: by `signal`, or on Windows by Ctrl+C in its terminal.
   * @returns false when there is no way to ask
   */
  askToStop(
    process: ProcessIdentity,
    signal: 'SIGTERM' | 'SIGHUP',
    terminal: EndingTerminal | null,
  ): Promise<boolean>
  /** Tells processes that their terminal is closing. */
  hangUp(processes: ProcessIdentity[], terminal: EndingTerminal | null): Promise<void>
  /** Continues processes that Ctrl+Z suspended. */
  wake(processes: ProcessIdentity[]): Promise<void>
  kill(processes: ProcessIdentity[]): Promise<void>
}
