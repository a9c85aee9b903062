import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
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
import { UUID } from '../kit/session-ids'

type Place = Pick<Invocation, 'cwd' | 'env'>

const Message = z.object({ type: z.enum(['user', 'assistant']), message: z.object({}) })
const Title = z.union([
  z.object({ type: z.literal('custom-title'), customTitle: z.string() }),
  z.object({ type: z.literal('ai-title'), aiTitle: z.string() }),
])
const Registration = z.object({
  pid: z.number(),
  sessionId: z.string(),
  procStart: z.string().optional(),
  status: z.string().optional(),
})

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.claude')
}

export function storeOf({ cwd, env }: Place): string {
  return env.CLAUDE_CONFIG_DIR ? resolve(cwd, env.CLAUDE_CONFIG_DIR) : defaultStore(env)
}

function folderOf(session: SessionRef, env: Environment): string {
  return session.store ?? storeOf({ cwd: homeOf(env), env })
}

/** Naming the default store is not harmless: it moves `.claude.json`, and the sign-in with it. */
export function storeVariables(store: string | null, place: Place): Omit<CommandParts, 'args'> {
  if (store === null) return { env: {} }
  if (store !== defaultStore(place.env)) return { env: { CLAUDE_CONFIG_DIR: store } }
  return store === storeOf(place) ? { env: {} } : { env: {}, unset: ['CLAUDE_CONFIG_DIR'] }
}

function titleOf(transcript: string): string | null {
  const titles = lastEntries(transcript, Title)
  const custom = titles.findLast((title) => title.type === 'custom-title')
  const generated = titles.findLast((title) => title.type === 'ai-title')
  return custom?.customTitle || generated?.aiTitle || null
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const store = folderOf(session, env)
  const projects = join(store, 'projects')
  if (!UUID.test(session.id)) return { kind: 'missing', searched: projects }
  let failure: string | null = null
  const attempt = <T>(read: () => T): T | null => {
    try {
      return unlessMissing(read)
    } catch (error) {
      failure ??= messageOf(error)
      return null
    }
  }
  // A transcript is filed under the folder that it started in, which may not be the pane's.
  for (const project of attempt(() => namesIn(projects)) ?? []) {
    const transcript = join(projects, project, `${session.id}.jsonl`)
    // A file with only bookkeeping lines gives "No conversation found".
    if ((attempt(() => firstEntry(transcript, Message)) ?? 'absent') === 'absent') continue
    const title = attempt(() => titleOf(transcript))
    return { kind: 'found', session: { id: session.id, store }, title }
  }
  return failure ? { kind: 'unreadable', cause: failure } : { kind: 'missing', searched: projects }
}

/** An entry outlives a SIGKILL, and its pid can since have gone to another program. */
function isSameProcess(entry: z.infer<typeof Registration>, live: ProcessInfo): boolean {
  // Start times can be compared only as clock ticks; elsewhere each side has its own format.
  const inTicks = [entry.procStart ?? '', live.started].every((time) => /^\d{1,12}$/.test(time))
  if (inTicks) return entry.procStart === live.started
  return live.argv.slice(0, 2).some((word) => /claude/i.test(word))
}

/** Each running Claude Code keeps its current session in `sessions/<pid>.json`. */
function registrationOf(store: string, live: ProcessInfo): z.infer<typeof Registration> | null {
  const entry = parseJson(textOrEmpty(join(store, 'sessions', `${live.pid}.json`)), Registration)
  return entry && isSameProcess(entry, live) ? entry : null
}

export async function findHolders(
  session: SessionRef,
  env: Environment,
  processes: ProcessInfo[],
): Promise<number[]> {
  const store = folderOf(session, env)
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
