// The V2 engine runs no global hooks, but it names its process in `sessions/cli/<id>.lock`.

import { join } from 'node:path'
import * as z from 'zod'
import type { ProcessInfo } from '../../platform/processes'
import { programName } from '../../platform/programs'
import type { Environment, Observation, SessionRef } from '../descriptor'
import { namesIn, parseJson, textOrEmpty } from '../kit/files'
import { UUID } from '../kit/session-ids'
import { atHome } from '../kit/store-location'
import { storeOf } from './store'

const Lock = z.object({ pid: z.number() })
const Child = z.object({ parent_session_id: z.string() })

function nameOf({ argv }: ProcessInfo): string {
  return programName(argv[0] ?? '')
}

/** A lock outlives a SIGKILL, and its pid can since have gone to another program. */
function holders(store: string, id: string, processes: ProcessInfo[]): number[] {
  if (!UUID.test(id)) return []
  const lock = parseJson(textOrEmpty(join(store, 'sessions', 'cli', `${id}.lock`)), Lock)
  return processes
    .filter((live) => live.pid === lock?.pid && nameOf(live).startsWith('kiro-cli'))
    .map(({ pid }) => pid)
}

export async function findHolders(
  { id, store }: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  return holders(store ?? storeOf(atHome(env)), id, processes)
}

export async function observeSession({ processes, env }: Observation): Promise<SessionRef | null> {
  // With a nested Kiro in the tree, a lock may belong to the nested Kiro.
  if (processes.filter((live) => nameOf(live) === 'kiro-cli').length > 1) return null
  const store = storeOf(atHome(env))
  const folder = join(store, 'sessions', 'cli')
  const [id, another] = namesIn(folder)
    .flatMap((name) => /^(.*)\.lock$/.exec(name)?.[1] ?? [])
    .filter((locked) => holders(store, locked, processes).length > 0)
    .filter((locked) => !parseJson(textOrEmpty(join(folder, `${locked}.json`)), Child))
  return id && !another ? { id, store } : null
}
