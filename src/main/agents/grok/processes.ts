// Grok's registry names the session that each of its processes opened last.
import { uptime } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import type { ProcessInfo } from '../../platform/processes'
import type { Environment, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { parseJson, textOrEmpty } from '../kit/files'
import { UUID } from '../kit/session-ids'
import { changesOf, sharedLog, timeOf } from './activity'
import { folderOf, isWorktree, locate, storeOf } from './folders'
import { summaryIfReadable } from './summary'

const Registry = z.array(z.unknown())
const Entry = z.object({
  session_id: z.string().regex(UUID),
  pid: z.number(),
  opened_at: z.string(),
})

interface Opened {
  pid: number
  id: string
  /** In epoch milliseconds. */
  at: number
}

/** From npm the program is also `grok-native` or `grok-VERSION`. */
function isGrok({ argv }: Pick<ProcessInfo, 'argv'>): boolean {
  return /(^|[/\\])grok[^/\\]*$/i.test(argv[0] ?? '')
}

export function isLeader(argv: string[]): boolean {
  return isGrok({ argv }) && argv[1] === 'agent' && argv[2] === 'leader'
}

/** In the order of `processes`. An entry outlives a power cut, and after a reboot pids come round again. */
function openedBy(processes: ProcessInfo[], store: string): Opened[] {
  const bootedAt = Date.now() - uptime() * 1000
  const entries = (parseJson(textOrEmpty(join(store, 'active_sessions.json')), Registry) ?? [])
    .flatMap((entry) => Entry.safeParse(entry).data ?? [])
    .map(({ pid, session_id, opened_at }) => ({ pid, id: session_id, at: Date.parse(opened_at) }))
    .filter(({ at }) => at > bootedAt)
    .sort((a, b) => b.at - a.at)
  return processes
    .filter(isGrok)
    .flatMap((live) => entries.find(({ pid }) => pid === live.pid) ?? [])
}

/**
 * The dashboard can bring an earlier session to the front, and the registry does not follow. The
 * shared log names the session of the process's last prompt.
 * @param known the pane's session, for when that line is no longer near the log's end
 */
function inFront({ pid, id, at }: Opened, store: string, known?: string | null): string {
  const prompt = sharedLog(store).findLast(
    (line) => line.pid === pid && line.msg === 'prompt.acp_send.start' && timeOf(line) > at,
  )
  if (typeof prompt?.sid === 'string' && UUID.test(prompt.sid)) return prompt.sid
  if (!known || known === id) return id
  const lastTurnOf = (of: string): number =>
    changesOf({ id: of, store }).findLast(({ startsTurn }) => startsTurn)?.at ?? 0
  return lastTurnOf(known) > Math.max(at, lastTurnOf(id)) ? known : id
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const { id, store } = locate(session, env)
  return openedBy(processes, store)
    .filter((opened) => opened.id === id || inFront(opened, store) === id)
    .map(({ pid }) => pid)
}

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const store = storeOf(running)
  // Later Groks in the tree were started by the first one's tools.
  const [opened] = openedBy(running.processes.filter(isGrok).slice(0, 1), store)
  if (!opened) return { doubt: 'It has no session open.' }
  const session = { id: inFront(opened, store, running.terminal?.known), store }
  // An earlier process can have died in the middle of a turn.
  const last = changesOf(session).findLast(({ at }) => at >= opened.at)
  const folder = folderOf(session)
  const cwd = (folder && summaryIfReadable(folder)?.info.cwd) ?? ''
  const isIdle = last ? last.status === 'idle' : null
  return { session, isIdle, ...(isWorktree(store, cwd) && { worktree: cwd }) }
}
