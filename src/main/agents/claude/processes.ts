// Each running Claude Code keeps its current session in `sessions/<pid>.json`.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { ProcessInfo } from '../../platform/processes'
import type { Environment, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { parseJson, textOrEmpty } from '../kit/files'
import { UUID } from '../kit/session-ids'
import { atHome } from '../kit/store-location'
import { storeOf } from './store'

const Registration = z.object({
  pid: z.number(),
  sessionId: z.string().regex(UUID),
  procStart: z.string().optional(),
  status: z.string().optional(),
})

/** An entry outlives a SIGKILL, and its pid can since have gone to another program. */
function isSameProcess(entry: z.infer<typeof Registration>, live: ProcessInfo): boolean {
  // Start times can be compared only as clock ticks; elsewhere each side has its own format.
  const inTicks = [entry.procStart ?? '', live.started].every((time) => /^\d{1,12}$/.test(time))
  if (inTicks) return entry.procStart === live.started
  return live.argv.slice(0, 2).some((word) => /claude/i.test(word))
}

function registrationOf(store: string, live: ProcessInfo): z.infer<typeof Registration> | null {
  const entry = parseJson(textOrEmpty(join(store, 'sessions', `${live.pid}.json`)), Registration)
  return entry?.pid === live.pid && isSameProcess(entry, live) ? entry : null
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const store = session.store ?? storeOf(atHome(env))
  if (!existsSync(join(store, 'sessions'))) return []
  return processes
    .filter((live) => registrationOf(store, live)?.sessionId === session.id)
    .map((live) => live.pid)
}

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const store = storeOf(running)
  const [entry] = running.processes.flatMap((live) => registrationOf(store, live) ?? [])
  if (!entry) return { doubt: 'It has not said which session it has.' }
  const isIdle = entry.status === undefined ? null : entry.status === 'idle'
  return { session: { id: entry.sessionId, store }, isIdle }
}
