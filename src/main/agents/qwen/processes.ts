import { join } from 'node:path'
import * as z from 'zod'
import type { ProcessInfo } from '../../platform/processes'
import type { Environment, SessionRef } from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { FileScan } from '../kit/file-scan'
import { parseJson, textOrEmpty } from '../kit/files'
import { atHome } from '../kit/store-location'
import { configFolder, storeOf } from './store'

const Registration = z.object({ sessionId: z.string(), procStart: z.string().nullish() })

function registeredSession(folder: string, live: ProcessInfo): string | null {
  const entry = parseJson(textOrEmpty(join(folder, 'sessions', `${live.pid}.json`)), Registration)
  if (!entry) return null
  // Only on Linux does Qwen Code note when the process started.
  const isSameProcess = entry.procStart
    ? entry.procStart.endsWith(`:${live.started}`)
    : live.argv.some((word) => /qwen/i.test(word))
  return isSameProcess ? entry.sessionId : null
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const folders = new Set([configFolder(atHome(env)), session.store ?? []].flat())
  return [...folders].flatMap((folder) => {
    const names = new FileScan().namesIn(join(folder, 'sessions'))
    return processes
      .filter(({ pid }) => names.includes(`${pid}.json`))
      .filter((live) => registeredSession(folder, live) === session.id)
      .map(({ pid }) => pid)
  })
}

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const folder = configFolder(running)
  const [id] = running.processes.flatMap((live) => registeredSession(folder, live) ?? [])
  if (!id) return { doubt: 'It has not said which session it has.' }
  return { session: { id, store: storeOf(running) }, isIdle: null }
}
