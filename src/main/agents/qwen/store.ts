// Transcripts are `projects/<folder, with dashes>/chats/<id>.jsonl`.

import { realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { withHome } from '../../base/home'
import type { ProcessInfo } from '../../platform/processes'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import type { Inspection, OutsideProcess } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, parseJson, textOrEmpty, unlessMissing } from '../kit/files'
import { firstEntry, lastEntries } from '../kit/json-lines'
import { stringOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { findSetting } from '../kit/settings-files'
import { FileScan } from '../kit/transcript-files'

type Place = Pick<Invocation, 'cwd' | 'env'>

const Message = z.object({ type: z.enum(['user', 'assistant']), message: z.object({}) })
const Title = z.object({
  subtype: z.literal('custom_title'),
  systemPayload: z.object({ customTitle: z.string() }),
})
const Registration = z.object({ sessionId: z.string(), procStart: z.string().nullish() })

function pathAt({ cwd, env }: Place, path: string): string {
  return resolve(cwd, withHome(path, homeOf(env)))
}

function configFolder(place: Place): string {
  return pathAt(place, place.env.QWEN_HOME || '~/.qwen')
}

/** The project's, then the user's. */
export function settingsFiles(place: Place): string[] {
  return [join(place.cwd, '.qwen'), configFolder(place)].map((one) => join(one, 'settings.json'))
}

export function storeOf(place: Place): string {
  const moved =
    place.env.QWEN_RUNTIME_DIR ||
    stringOf(findSetting(settingsFiles(place), 'advanced', 'runtimeOutputDir')?.value)
  return moved ? pathAt(place, moved) : configFolder(place)
}

/** This variable moves the sessions alone: settings and the sign-in stay where they are. */
export function storeVariables(store: string, place: Place): Omit<CommandParts, 'args'> {
  return { env: store === storeOf(place) ? {} : { QWEN_RUNTIME_DIR: store } }
}

export function projectName(cwd: string): string {
  return (process.platform === 'win32' ? cwd.toLowerCase() : cwd).replace(/[^a-zA-Z0-9]/g, '-')
}

export function projectsIn(store: string): string[] {
  return namesIn(join(store, 'projects')).map((name) => join(store, 'projects', name))
}

export async function findSession(
  { id, store: named }: SessionRef,
  env: Environment,
  cwd?: string,
): Promise<SessionLookup> {
  const store = named ?? storeOf({ cwd: cwd ?? homeOf(env), env })
  const scan = new FileScan()
  const own = (folder: string): string[] => {
    const real = unlessMissing(() => realpathSync(folder)) ?? folder
    return [join(store, 'projects', projectName(real))]
  }
  const projects = scan.attempt(() => (cwd ? own(cwd) : projectsIn(store))) ?? []
  for (const project of UUID.test(id) ? projects : []) {
    const transcript = join(project, 'chats', `${id}.jsonl`)
    if ((scan.attempt(() => firstEntry(transcript, Message)) ?? 'absent') === 'absent') continue
    const title = scan.attempt(() => lastEntries(transcript, Title))?.at(-1)
    const session = { id, store }
    return { kind: 'found', session, title: title?.systemPayload.customTitle || null }
  }
  const [cause] = scan.problems
  if (cause) return { kind: 'unreadable', cause }
  const among = cwd ? `, among the sessions of ${cwd}` : ''
  return { kind: 'missing', searched: `${join(store, 'projects')}${among}` }
}

/** Each running Qwen Code keeps its current session in `sessions/<pid>.json`, which outlives a kill. */
function registeredSession(folder: string, live: ProcessInfo): string | null {
  const entry = parseJson(textOrEmpty(join(folder, 'sessions', `${live.pid}.json`)), Registration)
  if (!entry) return null
  // Only on Linux does it note when the process started.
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
  const folders = new Set([configFolder({ cwd: homeOf(env), env }), session.store ?? []].flat())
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
