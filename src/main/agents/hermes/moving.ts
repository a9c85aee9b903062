// A Hermes session is rows in a profile's database. `moveSession` gives it its new folder.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { prepared, putRow } from '../kit/sqlite-rows'
import type { SessionMoving } from '../moving-contract'
import { chainOf } from './family'
import { write } from './folder'
import { NOTE_PREFIX } from './messages'
import { highestIdGiven, sessionRow } from './rows'

export const moving: SessionMoving = {
  lacks: (_invocation, store) =>
    ['config.yaml', '.env', 'auth.json'].some((name) => existsSync(join(store, name)))
      ? []
      : [{ message: 'Hermes has no provider there. Run "hermes setup" on that host.' }],
  tell: ({ store, id }, note) =>
    write(store, (database) => {
      const tip = sessionRow(database, chainOf(database, id).at(-1) ?? id)
      if (!tip) return
      const query = 'SELECT max(timestamp) AS timestamp FROM messages WHERE session_id = ?'
      const { timestamp = null } = prepared(database, query).get(tip.id) ?? {}
      if (timestamp === null) return
      const content = `${NOTE_PREFIX}${note}]`
      putRow(database, 'messages', {
        id: highestIdGiven(database) + 1,
        session_id: tip.id,
        role: 'user',
        content,
        timestamp,
        active: 1,
      })
      putRow(database, 'sessions', { id: tip.id, message_count: tip.message_count + 1 })
    }),
}
