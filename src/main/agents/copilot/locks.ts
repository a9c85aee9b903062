// Copilot keeps `inuse.<pid>.lock` in the folder of each session that it has open.
import { statSync } from 'node:fs'
import { uptime } from 'node:os'
import { join } from 'node:path'
import type { ProcessInfo } from '../../platform/processes'
import type { Environment, Observation, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { UUID } from '../kit/session-ids'
import { sessionsIn, storeHolding, storeOf, workspaceOf } from './store'

const PRODUCT = 'GitHub Copilot'

function isCopilot({ argv }: ProcessInfo): boolean {
  return /copilot[^/\\]*$/i.test(argv[0] ?? '')
}

/** A lock outlives a power cut, and after a reboot the same pids come round again. */
function holds({ pid }: ProcessInfo, store: string, id: string): boolean {
  try {
    const lock = statSync(join(sessionsIn(store), id, `inuse.${pid}.lock`), {
      throwIfNoEntry: false,
    })
    return lock !== undefined && lock.mtimeMs > Date.now() - uptime() * 1000
  } catch {
    return false
  }
}

/** The open sessions of the first Copilot in the tree that has any. Later Copilots are its tools'. */
function openSessions(
  processes: ProcessInfo[],
  env: Environment,
): { store: string; ids: string[] } | null {
  for (const entry of processes.filter(isCopilot)) {
    const store = storeOf({ cwd: homeOf(env), env, args: entry.argv.slice(1) })
    const ids = namesIn(sessionsIn(store)).filter((id) => UUID.test(id) && holds(entry, store, id))
    if (ids.length > 0) return { store, ids }
  }
  return null
}

/** `/new` keeps the last session open in the background. The title names the session in front. */
export async function observeSession(observation: Observation): Promise<SessionRef | null> {
  const open = openSessions(observation.processes, observation.env)
  if (!open) return null
  const { store, ids } = open
  const isInTitle = (id: string): boolean => {
    const { name } = workspaceOf(store, id)
    return observation.terminalTitle === (name ? `${name} - ${PRODUCT}` : PRODUCT)
  }
  const [id, rival] = ids.length > 1 ? ids.filter(isInTitle) : ids
  return id && !rival ? { id, store } : null
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const store = storeHolding(session, env)
  return processes
    .filter((entry) => isCopilot(entry) && holds(entry, store, session.id))
    .map(({ pid }) => pid)
}

export async function inspect({ processes, env }: OutsideProcess): Promise<Inspection> {
  const open = openSessions(processes, env)
  const [id, rival] = open?.ids ?? []
  if (!open || !id) return { doubt: 'It has no session open.' }
  if (rival) return { doubt: 'It has several sessions open.' }
  return { session: { id, store: open.store }, isIdle: null }
}
