import type { Tokens } from '../../../../shared/protocol/pane'
import type { LocatedSession } from '../../history-contract'
import { readDatabase } from '../sqlite'
import { sumOf, type WrittenTokens } from '../token-counts'
import { databaseOf } from './database'
import type { Member } from './member'

const STEPS = `SELECT data ->> '$.tokens.input' AS input,
    (data ->> '$.tokens.output') + ifnull(data ->> '$.tokens.reasoning', 0) AS output,
    data ->> '$.tokens.cache.read' AS cacheRead, data ->> '$.tokens.cache.write' AS cacheWrite
  FROM part WHERE session_id = ? AND json_valid(data) AND data ->> 'type' = 'step-finish'`

export function countTokens(member: Member, { id, store }: LocatedSession): Tokens | null {
  return readDatabase(databaseOf(member, store), (database) =>
    sumOf(database.prepare<[string], WrittenTokens>(STEPS).all(id)),
  )
}
