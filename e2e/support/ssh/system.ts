// What a remote's sshd and commands run in: `private-system.ts`, or else `shared-system.ts`.

export interface RemoteSystem {
  /** Words to put before a command to run it there as the system, or as the user. */
  asSystem: string[]
  asUser: string[]
  /** The machine's processes, not counting their descendants. */
  processes(): Promise<number[]>
  /** Call it while the processes still run. @returns what then removes their runtime folders */
  findRuntimeState(): Promise<() => void>
  dispose(): Promise<void>
}

export const SYSTEM_ENV = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' }
