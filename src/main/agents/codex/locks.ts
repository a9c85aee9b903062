// Codex holds `<store>/thread-writer-locks/<id>.lock` open for each session that it has loaded.
// The files outlive Codex, so only a file that is open counts as a lock.

import { realpathSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import * as z from 'zod'
import { type ProcessInfo, processTable } from '../../platform/processes'
import type { Environment, Observation, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'
import { atHome } from '../kit/store-location'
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

async function locksHeldBy({ pid, argv }: ProcessInfo): Promise<Lock[]> {
  // Listing a process's files is slow on some systems.
  if (!/codex/i.test(argv[0] ?? '')) return []
  return (await processTable.openFiles(pid)).flatMap((file) => {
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
  for (const entry of processes) {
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

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const store = session.store ?? storeOf(atHome(env))
  const holders: number[] = []
  for (const entry of processes) {
    const locks = await locksHeldBy(entry)
    if (locks.some((lock) => lock.id === session.id && isSameFolder(lock.store, store))) {
      holders.push(entry.pid)
    }
  }
  return holders
}

export async function inspect({ processes, args }: OutsideProcess): Promise<Inspection> {
  if (args.includes('--worktree')) return { doubt: 'It works in a worktree that it made.' }
  const held = await Promise.all(processes.map(locksHeldBy))
  const [lock, rival] = (held.find((locks) => locks.length > 0) ?? []).filter(isMainThread)
  if (!lock) return { doubt: "Its session is held by Codex's shared daemon, or not open yet." }
  if (rival)
    return { doubt: 'It has had several sessions open, and does not say which is on screen.' }
  const transcript = findTranscript(lock.store, lock.id)
  const last = transcript && lastEntries(transcript, TurnEvent).at(-1)
  return { session: lock, isIdle: last ? last.payload.type !== 'task_started' : null }
}
