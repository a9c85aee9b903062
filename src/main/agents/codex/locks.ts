// Codex holds `<store>/thread-writer-locks/<id>.lock` open for each session that it has loaded.
// The files outlive Codex, so only a file that is open counts as a lock.

import { realpathSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import * as z from 'zod'
import { type ProcessInfo, processTable, processTree } from '../../platform/processes'
import { programName } from '../../platform/programs'
import type { Environment, Observation, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess, TerminalClues } from '../history-contract'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'
import { atHome } from '../kit/store-location'
import { requestedSession } from './arguments'
import { isSharedDaemon } from './daemon'
import { type Prompted, sessionPromptedIn } from './prompt-log'
import { findTranscript, kindOfThread, storeOf } from './store'

interface Lock {
  id: string
  store: string
}

/** The title is cut short, but keeps enough of the id to pick one lock. */
const ID_IN_TITLE = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]*/

const TurnEvent = z.object({
  payload: z.object({ type: z.enum(['task_started', 'task_complete', 'turn_aborted']) }),
})

const isClient = ({ argv }: ProcessInfo): boolean => !isSharedDaemon(argv)

async function locksHeldBy({ pid, argv }: ProcessInfo): Promise<Lock[]> {
  // Listing a process's files is slow on some systems.
  if (!/codex/i.test(argv[0] ?? '')) return []
  return ((await processTable.openFiles(pid)) ?? []).flatMap((file) => {
    const id = basename(file, '.lock')
    const isLock = basename(dirname(file)) === 'thread-writer-locks' && UUID.test(id)
    return isLock ? [{ id, store: dirname(dirname(file)) }] : []
  })
}

/** Open files are listed by their real paths. */
function isSameFolder(realPath: string, path: string): boolean {
  try {
    return realPath === realpathSync(path)
  } catch {
    return false
  }
}

function isMainThread({ id, store }: Lock): boolean {
  const transcript = findTranscript(store, id)
  // A new session has no transcript until its first prompt; a side chat has one from the start.
  return transcript === null || kindOfThread(transcript) === 'main'
}

export async function observeSession(observation: Observation): Promise<SessionRef | null> {
  const { processes, terminalTitle, env } = observation
  const shown = ID_IN_TITLE.exec(terminalTitle)?.[0]
  if (!shown) return null
  for (const entry of processes.filter(isClient)) {
    const locks = await locksHeldBy(entry)
    if (locks.length === 0) continue
    // The first holder is the pane's own Codex. Any below it were started by its tools.
    const [lock, rival] = locks.filter(({ id }) => id.startsWith(shown))
    if (!lock || (rival && rival.id !== lock.id) || !isMainThread(lock)) return null
    const named = storeOf(atHome(env))
    return { id: lock.id, store: isSameFolder(lock.store, named) ? named : lock.store }
  }
  return null
}

async function holdersOf({ id, store }: Lock, processes: ProcessInfo[]): Promise<number[]> {
  const holders: number[] = []
  for (const entry of processes) {
    const locks = await locksHeldBy(entry)
    if (locks.some((lock) => lock.id === id && isSameFolder(lock.store, store)))
      holders.push(entry.pid)
  }
  return holders
}

export function findHolders(
  { id, store }: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  return holdersOf({ id, store: store ?? storeOf(atHome(env)) }, processes)
}

export async function isHeldByDaemon(session: Lock): Promise<boolean> {
  const daemons = (await processTable.list()).filter((entry) => !isClient(entry))
  return (await holdersOf(session, daemons)).length > 0
}

/** Until something is entered, the session is the one on the command line, if the daemon has it open. */
async function resumedInDaemon(
  store: string,
  args: string[],
  { entered, taken }: TerminalClues,
): Promise<Lock | null> {
  const id = entered?.line ? null : requestedSession(args)
  return id && !taken.includes(id) && (await isHeldByDaemon({ id, store })) ? { id, store } : null
}

/** For a Codex that has had several sessions open, or that leaves them to the daemon. */
async function sessionOnScreen(
  running: OutsideProcess,
  locks: Lock[],
): Promise<(Lock & Prompted) | null> {
  const { terminal, args } = running
  if (!terminal) return null
  const shown = ID_IN_TITLE.exec(terminal.title)?.[0]
  const [inTitle, rival] = locks.filter(({ id }) => shown && id.startsWith(shown))
  if (inTitle && !rival) return inTitle
  const store = storeOf(running)
  const prompted = sessionPromptedIn(store, args, terminal)
  if (!prompted) return locks.length === 0 ? resumedInDaemon(store, args, terminal) : null
  const session = { ...prompted, store }
  const isOwn = locks.length === 0 || locks.some((lock) => lock.id === session.id)
  return isOwn && isMainThread(session) ? session : null
}

/** Without another, a daemon that this Codex started holds this Codex's sessions alone. */
async function hasOtherClient(tree: ProcessInfo[]): Promise<boolean> {
  const daemon = tree.find((entry) => !isClient(entry))
  const homeOf = async ({ pid }: ProcessInfo): Promise<string | null> =>
    (await processTable.variable(pid, 'CODEX_HOME')) ?? processTable.variable(pid, 'HOME')
  if (!daemon) return false
  for (const entry of await processTable.list()) {
    const isOther =
      programName(entry.argv[0] ?? '') === 'codex' && !tree.some(({ pid }) => pid === entry.pid)
    if (isOther && (await homeOf(entry)) === (await homeOf(daemon))) return true
  }
  return false
}

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const { processes, args } = running
  if (args.includes('--worktree')) return { doubt: 'It works in a worktree that it made.' }
  const served = processes.flatMap((entry) =>
    isClient(entry) ? [] : processTree(processes, entry.pid),
  )
  const own = processes.filter((entry) => !served.includes(entry))
  const holders = running.terminal || (await hasOtherClient(processes)) ? own : processes
  const held = await Promise.all(holders.map(locksHeldBy))
  const locks = (held.find((some) => some.length > 0) ?? []).filter(isMainThread)
  const session: (Lock & Prompted) | null | undefined =
    locks.length === 1 ? locks[0] : await sessionOnScreen(running, locks)
  if (!session && locks.length === 0)
    return { doubt: "Its session is held by Codex's shared daemon, or not open yet." }
  if (!session)
    return { doubt: 'It has had several sessions open, and does not say which is on screen.' }
  const { id, store, wasLeft } = session
  const transcript = findTranscript(store, id)
  const last = transcript && lastEntries(transcript, TurnEvent).at(-1)
  const isIdle = last ? last.payload.type !== 'task_started' : null
  return { session: { id, store }, isIdle, ...(wasLeft && { wasLeft }) }
}
