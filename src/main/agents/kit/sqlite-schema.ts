// Finds from a database's own schema which other rows go with a session, and copies them.
import { isDeepStrictEqual } from 'node:util'
import type { Database } from 'better-sqlite3'
import { columnsOf } from './sqlite'
import { addRowIfNew, prepared, quoted, type Row } from './sqlite-rows'

/** In a condition, follows a column that holds the id of a session that is being copied. */
export const IN_SESSIONS = 'IN (SELECT value FROM json_each(@ids))'

const SECRET_TABLE = /credential|account/
const SECRET_COLUMN = /(^|_)(secret|password|api_key|token)$/

/** `columns` of `table` hold the values of `parentColumns` of `parent`. */
interface Reference {
  table: string
  columns: string[]
  parent: string
  parentColumns: string[]
}

/** What an agent's schema does not say about itself. */
export interface Layout {
  /** Tables that belong to sessions but have no `session_id`, each with the condition for its rows. */
  conditions: Record<string, string>
  /** Tables that the agent's own code copies, or that must not be copied. */
  leftOut: string[]
  /** References that have no foreign key. */
  references: Reference[]
  /** Columns, as `table.column`, that could hold a secret. They are copied as null. */
  blanked: string[]
  /** The record of migrations, without which the agent cannot open a new database. */
  versionTables: string[]
}

interface Definition {
  name: string
  table: string
  sql: string
}

/** Plain tables, then their indexes. An agent makes its search tables and triggers when it starts. */
export function definitionsIn(database: Database): Definition[] {
  const query = `SELECT name, tbl_name AS "table", sql FROM sqlite_schema
    WHERE type IN ('table', 'index') AND name NOT GLOB 'sqlite_*'
      AND tbl_name IN (SELECT name FROM pragma_table_list WHERE type = 'table')
    ORDER BY type = 'index', name`
  return prepared<Definition>(database, query).all()
}

function tablesIn(database: Database): string[] {
  return [...new Set(definitionsIn(database).map(({ table }) => table))]
}

export function createSchema(from: Database, to: Database, { versionTables }: Layout): void {
  for (const { sql } of definitionsIn(from)) to.prepare(sql).run()
  for (const table of tablesIn(from).filter((name) => versionTables.includes(name))) {
    for (const row of prepared(from, `SELECT * FROM ${quoted(table)}`).all())
      addRowIfNew(to, table, row)
  }
}

function foreignKeysOf(database: Database, table: string): Reference[] {
  // A foreign key that names no column refers to the primary key.
  const query = `SELECT "table" AS parent, json_group_array("from") AS columns,
      json_group_array(coalesce("to",
        (SELECT name FROM pragma_table_info(list."table") WHERE pk = list.seq + 1))) AS parentColumns
    FROM pragma_foreign_key_list(?) AS list GROUP BY id`
  return prepared<Record<'parent' | 'columns' | 'parentColumns', string>>(database, query)
    .all(table)
    .map(({ parent, columns, parentColumns }) => ({
      table,
      parent,
      columns: JSON.parse(columns),
      parentColumns: JSON.parse(parentColumns),
    }))
}

function matching(columns: string[], table: string, theirs: string[], condition: string): string {
  const selection = `SELECT ${theirs.map(quoted).join()} FROM ${quoted(table)} WHERE ${condition}`
  return `(${columns.map(quoted).join()}) IN (${selection})`
}

interface Relations {
  references: Reference[]
  /** By table, the condition for the rows that belong to the sessions. */
  owned: Map<string, string>
  /** Rows that those rows refer to, and that other sessions may refer to as well. */
  shared: { table: string; condition: string }[]
}

function relationsIn(database: Database, layout: Layout): Relations {
  const owned = new Map<string, string>()
  const tables = tablesIn(database).filter((table) => {
    const columns = columnsOf(database, table)
    const condition =
      layout.conditions[table] ?? (columns.includes('session_id') && `session_id ${IN_SESSIONS}`)
    const hasSecrets = SECRET_TABLE.test(table) || columns.some((name) => SECRET_COLUMN.test(name))
    if (condition && !hasSecrets) owned.set(table, condition)
    return !hasSecrets
  })
  const references = [
    ...tables.flatMap((table) => foreignKeysOf(database, table)),
    ...layout.references.filter(({ table, columns }) =>
      columns.every((name) => columnsOf(database, table).includes(name)),
    ),
  ].filter(({ parent }) => tables.includes(parent))
  // A loop over a Map also visits the entries that are added meanwhile.
  for (const [name, condition] of owned) {
    for (const { table, columns, parent, parentColumns } of references) {
      if (parent === name && !owned.has(table))
        owned.set(table, matching(columns, parent, parentColumns, condition))
    }
  }
  const shared: Relations['shared'] = []
  const addShared = (path: string[], condition: string): void => {
    for (const { table, columns, parent, parentColumns } of references) {
      if (table !== path.at(-1) || owned.has(parent) || path.includes(parent)) continue
      const referred = matching(parentColumns, table, columns, condition)
      shared.push({ table: parent, condition: referred })
      addShared([...path, parent], referred)
    }
  }
  for (const [table, condition] of owned) addShared([table], condition)
  return { references, owned, shared }
}

/** Rows of `table` that the target holds under other ids: the new id by the old. */
export interface Renumbering {
  table: string
  ids: Map<unknown, unknown>
}

/** Copies the rows that refer to these sessions, and the rows that any of them refer to. */
export function copyRelatedRows(
  { from, to }: { from: Database; to: Database },
  layout: Layout,
  sessionIds: string[],
  renumbering?: Renumbering,
): void {
  const { references, owned, shared } = relationsIn(from, layout)
  const targetTables = tablesIn(to)
  const isCopied = (table: string): boolean =>
    targetTables.includes(table) && !layout.leftOut.includes(table)
  const parameters = { ids: JSON.stringify(sessionIds) }
  const select = (database: Database, table: string, condition: string): Row[] =>
    prepared(database, `SELECT * FROM ${quoted(table)} WHERE ${condition}`).all(parameters)
  const add = (table: string, row: Row): void => {
    const renumbered = references
      .filter((reference) => reference.table === table && reference.parent === renumbering?.table)
      .flatMap(({ columns }) => columns)
    for (const name of renumbered) row[name] = renumbering?.ids.get(row[name]) ?? row[name]
    for (const name in row) if (layout.blanked.includes(`${table}.${name}`)) row[name] = null
    addRowIfNew(to, table, row)
  }
  for (const { table, condition } of shared) {
    if (isCopied(table)) for (const row of select(from, table, condition)) add(table, row)
  }
  for (const [table, condition] of owned) {
    if (!isCopied(table)) continue
    const rows = select(from, table, condition)
    if (isDeepStrictEqual(rows, select(to, table, condition))) continue
    prepared(to, `DELETE FROM ${quoted(table)} WHERE ${condition}`).run(parameters)
    for (const row of rows) add(table, row)
  }
}
