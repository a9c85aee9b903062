// In the newest Hermes, every terminal is a client of one gateway, which runs all the turns. What is
// here rests on Hermes's documentation and source: `gateway-classic-cli.md`, `hermes_state_local.py`
// and `hermes_state_runtime.py`.

import type { Database } from 'better-sqlite3'
import * as z from 'zod'
import type { TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { parseJson } from '../kit/files'
import { columnsOf, readDatabase } from '../kit/sqlite'
import { prepared } from '../kit/sqlite-rows'
import { IN_SESSIONS } from '../kit/sqlite-schema'
import { databaseOf } from './database'
import { ancestryOf, chainOf } from './family'
import { folderOf } from './profiles'

const RECEIPT_PREFIX = 'gateway.local_policy.v1:'
const RETIRED_PREFIX = 'gateway.retired_session.v1.'

const Receipt = z.object({ policy: z.object({ cwd: z.string(), request_json: z.string() }) })
const Request = z.record(z.string(), z.unknown())

const OUTCOMES: Record<string, TurnOutcome> = {
  completed: 'finished',
  interrupted: 'interrupted',
  failed: 'failed',
  rejected: 'failed',
}

/** What the gateway fixed when it made the session, or first opened it. */
export interface Frozen {
  cwd: string
  /** The launch's flags, under names such as `max_turns`. */
  request: Record<string, unknown>
}

function hasGateway(database: Database): boolean {
  return columnsOf(database, 'session_admissions').length > 0
}

/** Null for a session that no gateway has opened. The receipt is under the conversation's first id. */
export function frozenIn(database: Database, id: string): Frozen | null {
  if (!hasGateway(database)) return null
  const select = prepared<{ value: string }>(database, 'SELECT value FROM state_meta WHERE key = ?')
  const receipt = ancestryOf(database, id)
    .map((member) => select.get(RECEIPT_PREFIX + member)?.value)
    .findLast(Boolean)
  const policy = parseJson(receipt ?? '', Receipt)?.policy
  return policy ? { cwd: policy.cwd, request: parseJson(policy.request_json, Request) ?? {} } : null
}

/** Null where no gateway serves the session. `frozen` is null until the gateway has opened it. */
export function gatewayOf({ store, id }: SessionRef): { frozen: Frozen | null } | null {
  const read = (database: Database): { frozen: Frozen | null } | null =>
    hasGateway(database) ? { frozen: frozenIn(database, id) } : null
  // The id still tells, where the store has been lost and the session is about to be put back.
  const byId = id.startsWith('local-') ? { frozen: null } : null
  return (store && readDatabase(databaseOf(store), read)) || byId
}

function idsOf(database: Database, id: string): { ids: string } {
  return { ids: JSON.stringify(chainOf(database, id)) }
}

/** A turn that was lost in a crash is `unknown`, and holds up the turns that are queued behind it. */
export function hasTurnUnderWay(database: Database, id: string): boolean {
  const query = `SELECT DISTINCT status FROM session_admissions
    WHERE target_session_id ${IN_SESSIONS} AND status IN ('queued', 'started', 'unknown')`
  const pending = prepared(database, query).all(idsOf(database, id))
  return pending.length > 0 && pending.every(({ status }) => status !== 'unknown')
}

/** The gateway's record has no times, so it can speak only of the latest turn. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  { nextStartedAt }: TurnSpan,
): TurnOutcome | null {
  if (nextStartedAt !== null) return null
  const query = `SELECT outcome FROM session_admissions WHERE target_session_id ${IN_SESSIONS}
    AND outcome IS NOT 'cancelled' AND outcome IS NOT 'steered' ORDER BY seq DESC LIMIT 1`
  return readDatabase(databaseOf(folderOf(session, env)), (database) => {
    if (!hasGateway(database)) return null
    const latest = prepared(database, query).get(idsOf(database, session.id))
    return OUTCOMES[String(latest?.outcome)] ?? null
  })
}

/** The gateway marks each session that it deletes, and will not open one that has the mark. */
export function clearRetirement(database: Database, ids: string[]): void {
  if (!hasGateway(database)) return
  for (const id of ids)
    prepared(database, 'DELETE FROM state_meta WHERE key = ?').run(RETIRED_PREFIX + id)
}
