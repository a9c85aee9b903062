// The `turns` table: each pane's ledger.
import type Database from 'better-sqlite3'
import * as z from 'zod'
import type { PaneId } from '../../../shared/protocol/pane'
import { failureSchema, TURN_OUTCOMES } from '../../../shared/protocol/pane-schemas'
import { statementOf } from './statements'

/** A pane keeps this many turns. The oldest go first, and the others keep their numbers. */
export const TURNS_PER_PANE = 1000

export const turnSchema = z.object({
  /** Counts the pane's turns from 1, across all of its sessions. */
  number: z.number(),
  sessionId: z.string(),
  /** With secrets masked. Null when the agent began the turn itself, or did not give the prompt. */
  prompt: z.string().nullable(),
  /** Nothing was masked or cut, so the prompt can be sent again as it stands. */
  isPromptWhole: z.boolean(),
  /** The queued prompt that began it, and when Enter was pressed for that. */
  promptId: z.string().optional(),
  enteredAt: z.number().optional(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  /** Null until a hook or the agent's store has shown it. */
  outcome: z.enum(TURN_OUTCOMES).nullable(),
  failure: failureSchema.optional(),
  /** The Continue that was queued for its limit's reset. It is queued once, even if it is dropped. */
  continueId: z.string().optional(),
  /** The turn finished with no last message, or the next prompt joined it. */
  isAnswerless: z.boolean().optional(),
  /** Its whole conversation was lost, and the pane has begun a new one. */
  isOrphan: z.boolean().optional(),
  /** It was missing when the user let it go, or sent it again. */
  wasLost: z.boolean().optional(),
  /** The agent was lost or stopped in the middle of this turn. */
  wasCutOff: z.boolean(),
  /** How far the agent's store had got once it held this turn. Null until that has been seen. */
  mark: z.string().nullable(),
  markedAt: z.number().optional(),
  /**
   * `owed`: a resume has to bring the turn back. `missing`: a resume did not, and the user has yet
   * to deal with that. `waived`: the user let it go, the agent took it back, or no store can show it.
   */
  debt: z.enum(['owed', 'missing', 'waived']),
})

export type StoredTurn = z.infer<typeof turnSchema>
/** Oldest first. */
export type Ledger = readonly StoredTurn[]
export type Ledgers = ReadonlyMap<PaneId, Ledger>

/**
 * Not a migration, so the format's number stays: a release that knows nothing of turns can still
 * use the database, as happens on a remote that two machines share.
 */
export function addTurnsTable(database: Database.Database): void {
  database.exec(`CREATE TABLE IF NOT EXISTS turns (
    pane_id TEXT NOT NULL, number INTEGER NOT NULL, turn TEXT NOT NULL, PRIMARY KEY (pane_id, number)
  ) STRICT`)
}

export function readLedgers(database: Database.Database): Ledgers {
  const query = 'SELECT pane_id AS paneId, turn FROM turns ORDER BY pane_id, number'
  const ledgers = new Map<PaneId, StoredTurn[]>()
  for (const row of database.prepare<[], { paneId: PaneId; turn: string }>(query).iterate()) {
    const ledger = ledgers.get(row.paneId) ?? []
    ledger.push(turnSchema.parse(JSON.parse(row.turn)))
    ledgers.set(row.paneId, ledger)
  }
  return ledgers
}

export function putTurn(database: Database.Database, paneId: PaneId, turn: StoredTurn): void {
  statementOf(database, 'INSERT OR REPLACE INTO turns VALUES (?, ?, ?)').run(
    paneId,
    turn.number,
    JSON.stringify(turn),
  )
  statementOf(database, 'DELETE FROM turns WHERE pane_id = ? AND number <= ?').run(
    paneId,
    turn.number - TURNS_PER_PANE,
  )
}

/** Drops the turns of panes that are no longer stored. */
export function pruneTurns(database: Database.Database): void {
  database.exec('DELETE FROM turns WHERE pane_id NOT IN (SELECT id FROM panes)')
}
