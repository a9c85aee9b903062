import type { DeclaredWrappers } from '../../agents/command-line'
import type { NamedLauncher } from './launchers'

/** The settings that decide what runs on this machine. `server/settings` reads and describes them. */
export interface MachineSettings {
  scrollback: number
  shell: string | null
  editor: string[] | null
  restore: 'auto' | 'ask'
  sleepAfterMinutes: number | null
  continueAfterLimit: boolean
  checkpoints: boolean
  mcp: boolean
  keepPermissionBypass: boolean
  agents: Record<string, { command?: string[] }>
  launchers: Record<string, NamedLauncher>
  wrappers: DeclaredWrappers
  runAgain: string[][]
  historyFolders: string[]
  /** What is wrong with each agent, launcher or custom agent that is left out, by its path. */
  unusable?: Record<string, string>
}

/** Gives the settings as they are on disk now, and the same object until they change. */
export type ReadSettings = () => MachineSettings
