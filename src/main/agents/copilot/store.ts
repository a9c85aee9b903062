// A session is the folder `session-state/<id>`, with `events.jsonl` and `workspace.yaml`.

import { join, resolve } from 'node:path'
import { parse } from 'yaml'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment, Invocation, SessionLookup, SessionRef } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { homeOf } from '../kit/environment'
import { textOrEmpty, unlessMissing } from '../kit/files'
import { firstEntry } from '../kit/json-lines'
import { optionalText } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { parser } from './arguments'

const Workspace = z.object({ cwd: optionalText, name: optionalText, user_named: optionalText })
const Turn = z.object({ type: z.literal('user.message') })

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.copilot')
}

export function storeOf(place: Pick<Invocation, 'cwd' | 'env'> & { args?: string[] }): string {
  const { cwd, env, args = [] } = place
  const named = findFlag(parser.parse(args), '--config-dir')?.values[0] || env.COPILOT_HOME
  return named ? resolve(cwd, named) : defaultStore(env)
}

export function storeHolding({ store }: SessionRef, env: Environment): string {
  return store ?? storeOf({ cwd: homeOf(env), env })
}

export function sessionsIn(store: string): string {
  return join(store, 'session-state')
}

export function logOf(store: string, id: string): string {
  return join(sessionsIn(store), id, 'events.jsonl')
}

export function workspaceFile(store: string, id: string): string {
  return join(sessionsIn(store), id, 'workspace.yaml')
}

/** It only adds detail, so a damaged one counts as empty. Every value is read as text. */
export function workspaceOf(store: string, id: string): z.infer<typeof Workspace> {
  try {
    const text = textOrEmpty(workspaceFile(store, id))
    return Workspace.parse(parse(text, { schema: 'failsafe', logLevel: 'error' }))
  } catch {
    return {}
  }
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const { id } = session
  const store = storeHolding(session, env)
  try {
    const turn = UUID.test(id) ? unlessMissing(() => firstEntry(logOf(store, id), Turn)) : null
    if (turn === null || turn === 'absent') return { kind: 'missing', searched: sessionsIn(store) }
    return { kind: 'found', session: { id, store }, title: workspaceOf(store, id).name || null }
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) }
  }
}
