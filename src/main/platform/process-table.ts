/** Pids are reused; a pid with its start time names one process, within one boot. */
export interface ProcessIdentity {
  pid: number
  started: string
}

export interface ProcessInfo extends ProcessIdentity {
  parent: number
  group: number
  /** The pid of its session's leader; 0 where the system does not tell. */
  session: number
  /** The group in the foreground of its terminal; not positive when it has no terminal. */
  foregroundGroup: number
  /** Suspended, as by Ctrl+Z. */
  stopped: boolean
  /** As under `nohup`. */
  ignoresHangup: boolean
  argv: string[]
}

/** Zombies are left out. What a system cannot tell comes back empty. */
export interface ProcessTable {
  list(): Promise<ProcessInfo[]>
  get(pid: number): Promise<ProcessInfo | null>
  cwd(pid: number): Promise<string | null>
  openFiles(pid: number): Promise<string[]>
  /** The value that the process started with. */
  variable(pid: number, name: string): Promise<string | null>
  /** All that it started with. Null where neither these nor its arguments can be read exactly. */
  environment(pid: number): Promise<Record<string, string> | null>
  /** Changes with each boot of the machine. */
  bootId(): Promise<string>
}
