// A session is the folder `sessions/<workspace>/<id>`: `state.json`, and a log for each agent.

import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment, Invocation, SessionLookup, SessionRef } from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn, parseJson, readText, unlessMissing } from '../kit/files'
import { firstEntry } from '../kit/json-lines'
import { optionalText } from '../kit/loose-json'

/** Sessions that were migrated from kimi-cli have the short prefix. */
export const SESSION_ID = /^(session|ses)_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
export const MAIN_AGENT = 'main'

const State = z.looseObject({
  cwd: optionalText,
  workDir: optionalText,
  title: optionalText,
  isCustomTitle: z.boolean().optional().catch(undefined),
  archived: z.boolean().optional().catch(undefined),
})
export type State = z.infer<typeof State>

const Turn = z.object({ type: z.enum(['turn.prompt', 'context.append_message']) })

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.kimi-code')
}

export function storeOf({ cwd, env }: Pick<Invocation, 'cwd' | 'env'>): string {
  return env.KIMI_CODE_HOME ? resolve(cwd, env.KIMI_CODE_HOME) : defaultStore(env)
}

export function folderOf(store: string, id: string): string | null {
  if (!SESSION_ID.test(id)) return null
  const sessions = join(store, 'sessions')
  const candidates = namesIn(sessions).map((workspace) => join(sessions, workspace, id))
  return candidates.find((folder) => existsSync(folder)) ?? null
}

export function logOf(folder: string, agent: string): string {
  return join(folder, 'agents', agent, 'wire.jsonl')
}

/** Null when there is none. Throws when it cannot be read. */
export function readState(folder: string): State | null {
  const file = join(folder, 'state.json')
  const text = unlessMissing(() => readText(file))
  if (text === null) return null
  const state = parseJson(text, State)
  if (!state) throw new Error(`${file} is damaged.`)
  return state
}

function hasTurn(folder: string): boolean {
  return (unlessMissing(() => firstEntry(logOf(folder, MAIN_AGENT), Turn)) ?? 'absent') !== 'absent'
}

/** Kimi compares the recorded path with its own, in which links are resolved. */
function isAt(recorded: string, cwd: string): boolean {
  return resolve(recorded) === (unlessMissing(() => realpathSync(cwd)) ?? resolve(cwd))
}

function lookUp(store: string, id: string, cwd: string | undefined): SessionLookup {
  const sessions = join(store, 'sessions')
  const folder = folderOf(store, id)
  const state = folder && readState(folder)
  if (!folder || !state || !hasTurn(folder)) return { kind: 'missing', searched: sessions }
  if (state.archived) return { kind: 'missing', searched: `${sessions} (it is archived)` }
  const home = state.cwd ?? state.workDir
  if (cwd && home && !isAt(home, cwd))
    return { kind: 'missing', searched: `${sessions} for ${cwd} (it opens only in ${home})` }
  return { kind: 'found', session: { id, store }, title: state.title || null }
}

export async function findSession(
  { id, store }: SessionRef,
  env: Environment,
  cwd?: string,
): Promise<SessionLookup> {
  try {
    return lookUp(store ?? storeOf({ cwd: cwd ?? homeOf(env), env }), id, cwd)
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) }
  }
}
