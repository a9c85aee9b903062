// Ends a pane's processes: the agent in its own way, then the rest as a closing terminal would.

import { spawn } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { HostError } from '../../../shared/protocol/messages'
import type { AgentDescriptor, Invocation, StopMethod } from '../../agents/descriptor'
import { allAgents } from '../../agents/lookup'
import { pollUntil, within } from '../../base/async'
import type { EndingTerminal } from '../../platform/contract/processes'
import {
  ancestryOf,
  type ProcessIdentity,
  type ProcessInfo,
  processControl,
  processTable,
  processTree,
  stillRunning,
} from '../../platform/processes'
import { findProgram, startOf } from '../../platform/programs'
import type { AgentStores } from '../agent-stores/agent-stores'
import { ownedProcesses } from './owned-processes'

/** An agent that is not mid-turn needs only the time to run its own exit handlers. */
export const AGENT_GRACE_MS = 5000
/** For a service that finishes its work first. Hermes's gateway allows itself 30 seconds. */
const DRAIN_GRACE_MS = 35_000
const HANGUP_GRACE_MS = 1500
/** Another user's process, or one stuck on a dead mount, outlasts even SIGKILL. */
const EXIT_LIMIT_MS = 5000
/** An exit counts once the mirror has parsed the last output, and a busy worker is late with that. */
const LAST_OUTPUT_LIMIT_MS = 60_000

/** Milliseconds from now until an agent that was asked to stop is forced. It is read repeatedly. */
export type TimeLeft = (to: 'exit' | 'drain') => number

export interface Ending {
  /** Processes to end, with their descendants. */
  roots: ProcessIdentity[]
  /** The pane's terminal, and the pid of the process that it was opened for. */
  terminal: (EndingTerminal & { session: number }) | null
  agent: {
    pid: number
    reporter: number | null
    descriptor: AgentDescriptor
    invocation: Invocation
  } | null
  timeLeft: TimeLeft
  /** The agent is known to be the only client of any daemon that it started. */
  endsDaemon?: boolean
}

function isShared({ argv }: ProcessInfo): boolean {
  return allAgents().some((agent) => agent.isSharedDaemon?.(argv))
}

/** A look that fails shows nothing to have gone. */
function survivorsOf(processes: ProcessInfo[]): Promise<ProcessInfo[]> {
  return stillRunning(processes).catch(() => processes)
}

async function allGone(processes: ProcessInfo[]): Promise<boolean> {
  return (await survivorsOf(processes)).length === 0
}

/** Leaves out what `nohup` detached, and daemons that other panes may use. A tmux server has left both the tree and the session. */
async function listDoomed({ roots, terminal, agent, endsDaemon }: Ending): Promise<ProcessInfo[]> {
  const snapshot = processTable.snapshot()
  return ownedProcesses(await snapshot.list(), {
    roots,
    session: terminal?.session ?? null,
    essential: agent ? await ancestryOf(agent.reporter ?? agent.pid, snapshot) : [],
    isSpared: (entry) => entry.ignoresHangup === true || (!endsDaemon && isShared(entry)),
    hostPid: process.pid,
  })
}

/** @returns a function that gives up the request. If it fails, the agent is forced when its time is up. */
function askToDrain(
  method: Extract<StopMethod, { kind: 'command' | 'file' }>,
  { cwd, env }: Invocation,
): () => void {
  if (method.kind === 'file') {
    writeFile(method.path, method.text).catch(() => {})
    return () => {}
  }
  const [word = '', ...args] = method.argv
  try {
    const start = startOf({ file: findProgram(word, env, cwd) ?? word, args, env }, cwd)
    const command = spawn(start.file, start.args, {
      env: start.env,
      stdio: 'ignore',
      windowsHide: true,
    })
    command.on('error', () => {})
    return () => command.kill('SIGKILL')
  } catch {
    return () => {}
  }
}

async function endAgent(
  stores: AgentStores,
  { agent, terminal, timeLeft }: Ending,
  doomed: ProcessInfo[],
): Promise<void> {
  const tree = agent ? processTree(doomed, agent.pid) : []
  const [own] = tree
  if (!agent || !own) return
  const method = await stores.stopMethod(agent.descriptor, agent.invocation, tree)
  if (method.kind === 'kill') return processControl.kill(tree)

  const waitFor = (to: 'exit' | 'drain'): Promise<boolean> =>
    pollUntil(async () => timeLeft(to) <= 0 || (await allGone([own])), Infinity)
  await processControl.wake(tree.filter(({ stopped }) => stopped))
  if (method.kind !== 'signal') {
    const cancel = askToDrain(method, agent.invocation)
    await waitFor('drain')
    cancel()
  } else if (await processControl.askToStop(own, method.signal, terminal)) {
    await waitFor('exit')
    // Ctrl+C is only a key, so the closing of its console is the agent's last chance before force.
    if (!processControl.hasSignals) return
  }
  await processControl.kill([own])
}

/**
 * Rejects, and ends nothing more, when the system's processes cannot be read.
 * @returns the pids of the processes that outlasted even SIGKILL
 */
export async function endProcesses(stores: AgentStores, ending: Ending): Promise<number[]> {
  const before = await listDoomed(ending)
  await endAgent(stores, ending, before)
  // Again, for children started meanwhile.
  const doomed = await listDoomed({ ...ending, roots: before, agent: null })
  await processControl.hangUp(doomed, ending.terminal)
  if (await pollUntil(() => allGone(doomed), HANGUP_GRACE_MS)) return []
  await processControl.kill(doomed)
  await pollUntil(() => allGone(doomed), EXIT_LIMIT_MS)
  return (await survivorsOf(doomed)).map(({ pid }) => pid)
}

export function notEnded(pids: number[]): HostError {
  return new HostError('failed', `Process ${pids.join(', ')} could not be ended. End it yourself.`)
}

export function graceFromNow(ms: number): () => number {
  const end = performance.now() + ms
  return () => end - performance.now()
}

export function usualGrace(): TimeLeft {
  const graces = { exit: graceFromNow(AGENT_GRACE_MS), drain: graceFromNow(DRAIN_GRACE_MS) }
  return (to) => graces[to]()
}

/** Waits for a child of the host that has been told to end, and throws if it never does. */
export async function requireExit(pid: number, exited: Promise<unknown>): Promise<void> {
  const exitsWithin = (ms: number): Promise<boolean> =>
    within(
      ms,
      exited.then(() => true),
      false,
    )
  if (await exitsWithin(EXIT_LIMIT_MS)) return
  if (!(await processTable.get(pid)) && (await exitsWithin(LAST_OUTPUT_LIMIT_MS))) return
  throw notEnded([pid])
}
