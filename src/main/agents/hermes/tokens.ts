import type { Tokens } from '../../../shared/protocol/pane'
import type { LocatedSession } from '../history-contract'
import { readDatabase } from '../kit/sqlite'
import { sumOf, type WrittenTokens } from '../kit/token-counts'
import { databaseOf } from './database'
import { chainOf } from './family'

const OF_SESSION = `SELECT input_tokens AS input, output_tokens AS output,
  cache_read_tokens AS cacheRead, cache_write_tokens AS cacheWrite FROM sessions WHERE id = ?`

/** A compression starts a new session, which counts from nothing. */
export function countTokens({ id, store }: LocatedSession): Tokens | null {
  return readDatabase(databaseOf(store), (database) => {
    const select = database.prepare<[string], WrittenTokens>(OF_SESSION)
    return sumOf(chainOf(database, id).flatMap((member) => select.get(member) ?? []))
  })
}
