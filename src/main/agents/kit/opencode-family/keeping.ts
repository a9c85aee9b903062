import type { RowStore } from '../sqlite-keeping'
import { changes } from './changes'
import { append, copy, layout, mend } from './copy-rows'
import { databaseOf } from './database'
import { mark, marked, readAfter } from './marks'
import type { Member } from './member'
import { sessionRow } from './rows'

export function rowStoreOf(member: Member): RowStore {
  return {
    layout,
    databaseOf: (store) => databaseOf(member, store),
    hasSession: (database, id) => sessionRow(database, id) !== undefined,
    changes,
    append,
    copy,
    mend,
    mark,
    marked,
    readAfter,
  }
}
