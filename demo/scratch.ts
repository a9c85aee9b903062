// The scratch folder that stands for a user's machine: its layout, and how to switch it off.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { killEverything, processesOf } from '../e2e/support/processes'
import { statePaths } from '../src/main/platform/paths'

export const SCRATCH_PREFIX = 'reprise-demo-'

export interface Scratch {
  root: string
  home: string
  project: string
  /** First on every pane's PATH. */
  bin: string
  /** `REPRISE_HOME`, which also holds Electron's data. */
  state: string
  /** Takes requests to cut the power. */
  socket: string
  /** What the app prints. */
  appLog: string
}

export function scratchAt(root: string): Scratch {
  return {
    root,
    home: join(root, 'home'),
    project: join(root, 'home', 'shop'),
    bin: join(root, 'bin'),
    state: join(root, 'state'),
    socket: join(root, 'power.sock'),
    appLog: join(root, 'app.log'),
  }
}

export function makeScratch(): Scratch {
  return scratchAt(realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX))))
}

/**
 * Freezes and then kills the demo's processes: those with the scratch home as their HOME, and their
 * descendants. Reprise takes the loss of its runtime folder for a reboot.
 * @returns how many processes were running
 */
export async function powerOff({ home, state }: Scratch): Promise<number> {
  const { length } = await processesOf(home)
  await killEverything(home)
  rmSync(statePaths({ REPRISE_HOME: state }).runtime, { recursive: true, force: true })
  return length
}
