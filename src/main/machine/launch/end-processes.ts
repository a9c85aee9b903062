// Ends a pane's processes: the agent in its own way, then the rest as a closing terminal would.

import { spawn } from 'node:child_process'
import { HostError } from '../../../shared/protocol/messages'
import type { AgentDescriptor, Invocation } from '../../agents/descriptor'
import { allAgents } from '../../agents/lookup'
import { pollUntil, within } from '../../base/async'
import {
  ancestryOf,
  isRunning,
  type ProcessInfo,
  processTable,
  processTree,
  sendSignal,
} from '../../platform/processes'
import { findProgram } from '../../platform/programs'
import type { AgentStores } from '../agent-stores/agent-stores'

/** An agent that is not mid-turn needs only the time to run its own exit handlers. */
export const AGENT_GRACE_MS = 5000
const HANGUP_GRACE_MS = 1500
/** Another user's process, or one stuck on a dead mount, outlasts even SIGKILL. */
const EXIT_LIMIT_MS = 5000
/** An exit counts once the mirror has parsed the last output, and a busy worker is late with that. */
const LAST_OUTPUT_LIMIT_MS = 60_000

/** Milliseconds from now until an agent that was asked to stop is forced. It is read repeatedly. */
export type TimeLeft = (method: 'signal' | 'command') => number

export interface Ending {
  /** Processes to end, with their descendants. */
  roots: number[]
  /** The session of the pane's terminal, which also holds children whose parent has gone. */
  session: number | null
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

async function allGone(processes: ProcessInfo[]): Promise<boolean> {
  for (const entry of processes) if (await isRunning(entry)) return false
  return true
}

async function signalAll(processes: ProcessInfo[], signal: NodeJS.Signals): Promise<void> {
  const running = await Promise.all(processes.map(isRunning))
  for (const entry of processes.filter((_, index) => running[index])) {
    sendSignal(entry.pid, signal)
    // A process suspended by Ctrl+Z acts on nothing until it is continued.
    if (entry.stopped) sendSignal(entry.pid, 'SIGCONT')
  }
}

/** Leaves out what `nohup` detached, and daemons that other panes may use. A tmux server has left both the tree and the session. */
async function listDoomed({ roots, session, agent, endsDaemon }: Ending): Promise<ProcessInfo[]> {
  const all = await processTable.list()
  const strays = all.filter((entry) => entry.session === session).map(({ pid }) => pid)
  const members = [...new Set([...roots, ...strays].flatMap((pid) => processTree(all, pid)))]
  const agentChain = agent ? await ancestryOf(agent.reporter ?? agent.pid) : []
  const essential = new Set([...roots, ...agentChain.map(({ pid }) => pid)])
  const spared = members
    .filter(
      (entry) =>
        (entry.ignoresHangup || (!endsDaemon && isShared(entry))) && !essential.has(entry.pid),
    )
    .flatMap((entry) => processTree(members, entry.pid))
  return members.filter((entry) => !spared.includes(entry))
}

function runStopCommand([word = '', ...args]: string[], { cwd, env }: Invocation): () => void {
  const command = spawn(findProgram(word, env, cwd) ?? word, args, { env, stdio: 'ignore' })
  // If it cannot run, the agent is forced when its time is up.
  command.on('error', () => {})
  return () => command.kill('SIGKILL')
}

async function endAgent(
  stores: AgentStores,
  { agent, timeLeft }: Ending,
  doomed: ProcessInfo[],
): Promise<void> {
  const tree = agent ? processTree(doomed, agent.pid) : []
  if (!agent || tree.length === 0) return
  const method = await stores.stopMethod(agent.descriptor, agent.invocation, tree)
  if (method.kind === 'kill') return signalAll(tree, 'SIGKILL')

  await signalAll(
    tree.filter(({ stopped }) => stopped),
    'SIGCONT',
  )
  const own = tree.filter(({ pid }) => pid === agent.pid)
  const cancel = method.kind === 'command' ? runStopCommand(method.argv, agent.invocation) : null
  if (method.kind === 'signal') await signalAll(own, method.signal)
  await pollUntil(async () => timeLeft(method.kind) <= 0 || (await allGone(own)), Infinity)
  cancel?.()
  await signalAll(own, 'SIGKILL')
}

/** @returns the pids of the processes that outlasted even SIGKILL */
export async function endProcesses(stores: AgentStores, ending: Ending): Promise<number[]> {
  const before = await listDoomed(ending)
  await endAgent(stores, ending, before)
  // Again, for children started meanwhile.
  const alive = await Promise.all(before.map(isRunning))
  const roots = before.filter((_, index) => alive[index]).map(({ pid }) => pid)
  const doomed = roots.length > 0 ? await listDoomed({ ...ending, roots, agent: null }) : []
  await signalAll(doomed, 'SIGHUP')
  if (await pollUntil(() => allGone(doomed), HANGUP_GRACE_MS)) return []
  await signalAll(doomed, 'SIGKILL')
  await pollUntil(() => allGone(doomed), EXIT_LIMIT_MS)
  const left = await Promise.all(doomed.map(isRunning))
  return doomed.filter((_, index) => left[index]).map(({ pid }) => pid)
}

export function notEnded(pids: number[]): HostError {
  return new HostError('failed', `Process ${pids.join(', ')} could not be ended. End it yourself.`)
}

export function graceFromNow(ms = AGENT_GRACE_MS): () => number {
  const end = performance.now() + ms
  return () => end - performance.now()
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
