// The `prompts` table: each pane's queue. A prompt is stored whole until its agent has taken it.

import type Database from 'better-sqlite3'
import * as z from 'zod'
import type { PaneId } from '../../../shared/protocol/pane'
import { sessionSchema } from './records'
import { statementOf } from './statements'

export const promptSchema = z.object({
  id: z.string(),
  /** Orders the queue. */
  rank: z.number(),
  text: z.string(),
  at: z.number(),
  /** Null once the time has come. */
  notBefore: z.number().nullable(),
  /** It was given in answer to what paused the queue. */
  passesPause: z.boolean(),
  purpose: z.enum(['continue', 'resend']).optional(),
  /** The missing turn that it makes up for. */
  resends: z.number().optional(),
  /** Synced before Enter is pressed, so a prompt that lacks this was surely not sent. */
  entered: z
    .object({ at: z.number(), run: z.string(), session: sessionSchema.nullable() })
    .optional(),
  /** Why only the user can tell whether it was sent. */
  doubt: z.string().optional(),
})

export type StoredPrompt = z.infer<typeof promptSchema>
/** In order. */
export type Queue = readonly StoredPrompt[]

/** Not a migration, for the reason that `addTurnsTable` gives. */
export function addPromptsTable(database: Database.Database): void {
  database.exec(`CREATE TABLE IF NOT EXISTS prompts (
    pane_id TEXT NOT NULL, id TEXT NOT NULL, prompt TEXT NOT NULL, PRIMARY KEY (pane_id, id)
  ) STRICT`)
}

export function readQueues(database: Database.Database): ReadonlyMap<PaneId, Queue> {
  const query = "SELECT pane_id AS paneId, prompt FROM prompts ORDER BY prompt ->> 'rank'"
  const queues = new Map<PaneId, Queue>()
  for (const row of database.prepare<[], { paneId: PaneId; prompt: string }>(query).iterate()) {
    const prompt = promptSchema.parse(JSON.parse(row.prompt))
    queues.set(row.paneId, [...(queues.get(row.paneId) ?? []), prompt])
  }
  return queues
}

/** A prompt that is new or has changed, or with null one that has left the queue. */
export type PromptChange = [id: string, prompt: StoredPrompt | null]

export function putPrompt(
  database: Database.Database,
  paneId: PaneId,
  [id, prompt]: PromptChange,
): void {
  if (prompt) {
    const put = statementOf(database, 'INSERT OR REPLACE INTO prompts VALUES (?, ?, ?)')
    put.run(paneId, id, JSON.stringify(prompt))
  } else statementOf(database, 'DELETE FROM prompts WHERE pane_id = ? AND id = ?').run(paneId, id)
}

/** Drops the prompts of panes that are no longer stored. */
export function prunePrompts(database: Database.Database): void {
  database.exec('DELETE FROM prompts WHERE pane_id NOT IN (SELECT id FROM panes)')
}
