import { join } from 'node:path'
import * as z from 'zod'
import { type ProcessInfo, processControl } from '../../platform/processes'
import type { Environment, Invocation, SessionRef, StopMethod } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { parseJson, textOrEmpty } from '../kit/files'
import { classify, parser, storeOf } from './arguments'
import { gatewayOf } from './gateway'
import { folderOf, pinStore } from './profiles'

const GatewayRecord = z.object({ pid: z.number(), start_time: z.number().nullish().catch(null) })
const Leases = z.object({ entries: z.array(z.object({ session_id: z.string(), pid: z.number() })) })

const TERMINATE: StopMethod = { kind: 'signal', signal: 'SIGTERM' }

/** The gateway looks for this file, and then drains and exits as if it had been signalled. */
function stopMarker(store: string, gateway: z.infer<typeof GatewayRecord>): StopMethod {
  const marker = {
    target_pid: gateway.pid,
    target_start_time: gateway.start_time ?? null,
    stopper_pid: process.pid,
    // Python before 3.11 reads no "Z".
    written_at: new Date().toISOString().replace('Z', '+00:00'),
  }
  const path = join(store, '.gateway-planned-stop.json')
  return { kind: 'file', path, text: JSON.stringify(marker) }
}

/**
 * `gateway stop` stops whichever gateway the store names, and goes looking for others if it names
 * none. So the command is used only when the store names this pane's gateway.
 */
function gatewayStop(invocation: Invocation, processes: ProcessInfo[] | undefined): StopMethod {
  const store = storeOf(invocation)
  const record = parseJson(textOrEmpty(join(store, 'gateway.pid')), GatewayRecord)
  if (!record || processes?.every(({ pid }) => pid !== record.pid)) return TERMINATE
  // Without signals, the command ends the gateway at once.
  if (!processControl.hasSignals) return stopMarker(store, record)
  const profile = pinStore(store, invocation).args
  return { kind: 'command', argv: [...invocation.program, ...profile, 'gateway', 'stop'] }
}

export function stopMethod(invocation: Invocation, processes?: ProcessInfo[]): StopMethod {
  if (classify(invocation.args) === 'service') return gatewayStop(invocation, processes)
  // Given the chance, `hermes -w` deletes its worktree on the way out.
  return findFlag(parser.parse(invocation.args), '--worktree') ? { kind: 'kill' } : TERMINATE
}

/** The TUI's backend keeps one helper for each open session, with the id in its arguments. */
function backendsWith(id: string, processes: ProcessInfo[]): ProcessInfo[] {
  const helpers = processes.filter(
    ({ argv }) => argv.includes('tui_gateway.slash_worker') && argv.includes(id),
  )
  // A helper whose backend was killed has been adopted by some other process.
  return processes.filter(
    ({ pid, argv }) => helpers.some((helper) => helper.parent === pid) && argv.some(isHermesWord),
  )
}

function isHermesWord(word: string): boolean {
  return word === 'tui_gateway.entry' || /(^|[\\/])hermes(\.exe|_cli\.main)?$/.test(word)
}

/** Hermes 0.19 keeps this list only where `max_concurrent_sessions` is set. */
function leaseHolders(id: string, store: string, processes: ProcessInfo[]): ProcessInfo[] {
  const leases = parseJson(textOrEmpty(join(store, 'runtime', 'active_sessions.json')), Leases)
  const pids = leases?.entries.filter((lease) => lease.session_id === id).map(({ pid }) => pid)
  return processes.filter(({ pid, argv }) => pids?.includes(pid) && argv.some(isHermesWord))
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const store = folderOf(session, env)
  // A gateway holds a session on behalf of any number of clients, and takes their turns in order.
  const isServed = gatewayOf({ id: session.id, store }) !== null
  const rivals = processes.filter(({ argv }) => !(isServed && argv.includes('gateway')))
  const holders = new Set([
    ...backendsWith(session.id, processes),
    ...leaseHolders(session.id, store, rivals),
  ])
  return [...holders].map(({ pid }) => pid)
}
