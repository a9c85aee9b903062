import type { SessionKeeping } from '../keeping-contract'
import { type RowStore, sqliteKeeping } from '../kit/sqlite-keeping'
import { changes } from './changes'
import { append, copy, layout, mend } from './copy-rows'
import { databaseOf } from './database'
import { mark, marked, readAfter } from './marks'
import { sessionRow } from './rows'

export const rowStore: RowStore = {
  layout,
  databaseOf,
  hasSession: (database, id) => sessionRow(database, id) !== undefined,
  changes,
  append,
  copy,
  mend,
  mark,
  marked,
  readAfter,
}

export const keeping: SessionKeeping = sqliteKeeping(rowStore)
