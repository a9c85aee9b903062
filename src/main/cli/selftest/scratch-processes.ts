// The processes that a selftest has led to. Nothing else is ever signalled.
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process'
import { pollUntil } from '../../base/async'
import {
  type ProcessInfo,
  processControl,
  processTable,
  withDescendants,
} from '../../platform/processes'
import type { Scratch } from './scratch'
import { SCRATCH_VARIABLE } from './stand-in-record'

const KILL_LIMIT_MS = 4000

export class ScratchProcesses {
  private readonly children: ChildProcess[] = []

  constructor(private readonly scratch: Scratch) {}

  /** Runs a script on this process's runtime, with the host's variables. */
  start(args: string[], cwd: string, stdio: StdioOptions): ChildProcess {
    const options = { env: this.scratch.env, cwd, stdio, detached: true, windowsHide: true }
    const child = spawn(process.execPath, args, options)
    this.children.push(child)
    return child
  }

  /** Kills them all at once, as a power cut would. Rejects unless they are seen to have gone. */
  async killAll(): Promise<void> {
    let left: ProcessInfo[] = []
    const areGone = async (): Promise<boolean> => {
      // Even if the look fails.
      left = await this.list().finally(() => {
        for (const child of this.children) child.kill('SIGKILL')
      })
      await processControl.kill(left)
      return left.length === 0
    }
    if (await pollUntil(areGone, KILL_LIMIT_MS)) return
    throw new Error(`Process ${left.map(({ pid }) => pid).join(', ')} could not be ended.`)
  }

  /** Those with this scratch folder in their variables, as a daemon still has, and their descendants. */
  private async list(): Promise<ProcessInfo[]> {
    const all = await processTable.list()
    const self = all.find(({ pid }) => pid === process.pid)
    if (!self) throw new Error("The system's list of processes lacks the selftest's own.")
    const newer = all.filter((entry) => entry !== self && entry.startOrder >= self.startOrder)
    const marks = await Promise.all(
      newer.map(({ pid }) => processTable.variable(pid, SCRATCH_VARIABLE)),
    )
    const running = this.children.filter(isAlive).map(({ pid }) => pid)
    const roots = newer.filter(
      ({ pid }, at) => marks[at] === this.scratch.root || running.includes(pid),
    )
    return withDescendants(newer, roots)
  }
}

/** Until Node has seen a child's exit, its pid cannot be another's. */
export function isAlive(child: ChildProcess): boolean {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null
}
