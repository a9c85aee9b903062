// Which session a Hermes process has on screen, from evidence other than hooks.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Database } from 'better-sqlite3'
import * as z from 'zod'
import { type ProcessInfo, processTable, processTree } from '../../platform/processes'
import { terminalsOf } from '../../platform/terminal-devices'
import type { Inspection, OutsideProcess } from '../history-contract'
import { findFlag } from '../kit/arguments'
import { parseJson, textOrEmpty } from '../kit/files'
import { readDatabase } from '../kit/sqlite'
import { prepared } from '../kit/sqlite-rows'
import { mayStayOpen, parser, storeOf } from './arguments'
import { databaseOf } from './database'
import { chainOf } from './family'
import { frozenIn, hasTurnUnderWay } from './gateway'
import { sessionRow } from './rows'
import { isSharedDaemon } from './shared-daemon'
import { lineageOf, SESSION_ID } from './store'

const TUI_FILE = 'HERMES_TUI_ACTIVE_SESSION_FILE'
/** A pane looks within moments of a change. An older note is from a Hermes that ran meanwhile. */
const CHANGE_SEEN_WITHIN_MS = 30_000
const UNSHOWN: Inspection = { doubt: 'It does not show which session it has.' }

const TuiNote = z.object({ session_id: z.string().regex(SESSION_ID) })
const TerminalNote = TuiNote.extend({ ts: z.number() })

interface Note {
  id: string
  /** When the classic interface wrote it for its terminal. Null for the TUI's, which is its own. */
  at: number | null
}

/** The launcher makes a file for the TUI, and names it in that process's variables alone. */
async function tuiFileOf([launcher, ...below]: ProcessInfo[]): Promise<string | null> {
  const tui = below.filter(({ parent }) => parent === launcher?.pid)
  for (const { pid } of tui) {
    const file = await processTable.variable(pid, TUI_FILE)
    if (file && file !== (await processTable.variable(launcher?.pid ?? 0, TUI_FILE))) return file
  }
  return null
}

function readTuiNote(file: string, launcher: ProcessInfo): Note | null {
  const note = parseJson(textOrEmpty(file), TuiNote)
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
  return note && writtenAt > processTable.startDate(launcher)
    ? { id: note.session_id, at: null }
    : null
}

/** From 0.20 on. Terminals' numbers are reused, so a note from before the process says nothing. */
async function readTerminalNote(
  store: string,
  own: ProcessInfo,
  args: string[],
): Promise<Note | null> {
  const terminals = await terminalsOf(own.pid)
  // With its input or output redirected, `chat -q` answers once and exits.
  const isOneShot = mayStayOpen(args) && terminals.length < 3
  if (!terminals[0] || isOneShot || own.stopped || own.group !== own.foregroundGroup) return null
  const file = join(store, 'terminal-sessions', `tty${terminals[0].replaceAll('/', '-')}`)
  const note = parseJson(textOrEmpty(file), TerminalNote)
  const at = (note?.ts ?? 0) * 1000
  return note && at > processTable.startDate(own) && at <= Date.now()
    ? { id: note.session_id, at }
    : null
}

/** The classic interface leaves its note as it is on `/resume` and `/branch`. */
function wasLeft(database: Database, { id, at }: Note): boolean {
  const row = sessionRow(database, id)
  const isSwitch = ['resumed_other', 'branched'].includes(String(row?.end_reason))
  return at !== null && isSwitch && Number(row?.ended_at) * 1000 > at
}

function isOutdated(database: Database, { id, at }: Note, { terminal }: OutsideProcess): boolean {
  if (at === null) return false
  const entered = terminal?.entered
  // A session that was left before its first turn has no row to show that.
  if (!sessionRow(database, id) && entered && entered.at > at) return true
  const isChange = terminal?.known && !chainOf(database, id).includes(terminal.known)
  return Boolean(isChange) && terminal?.known !== id && Date.now() - at > CHANGE_SEEN_WITHIN_MS
}

/** A turn's first row is the prompt, and its last is an answer that calls no tool. */
function isBetweenTurns(database: Database, id: string): boolean {
  const query = `SELECT role = 'assistant' AND tool_calls IS NULL AS isAnswer FROM messages
    WHERE session_id = ? ORDER BY id DESC LIMIT 1`
  return prepared(database, query).get(id)?.isAnswer !== 0
}

function madeWorktree({ args }: OutsideProcess): boolean {
  return findFlag(parser.parse(args), '--worktree') !== undefined
}

function inspectStore(store: string, note: Note, running: OutsideProcess): Inspection {
  const read = (database: Database): Inspection => {
    if (wasLeft(database, note)) {
      const left = { session: { id: note.id, store }, isIdle: null, wasLeft: true }
      return running.terminal?.known === note.id ? left : UNSHOWN
    }
    if (isOutdated(database, note, running)) return UNSHOWN
    // A gateway's client goes on naming the conversation's first id after a compression.
    const id = lineageOf(database, note.id).findLast((row) => row.hasMessages)?.id ?? note.id
    const session = { id, store }
    const frozen = frozenIn(database, id)
    if (!frozen) return { session, isIdle: isBetweenTurns(database, id) }
    const worktree = madeWorktree(running) ? frozen.cwd : undefined
    return { session, isIdle: !hasTurnUnderWay(database, id), isClient: true, worktree }
  }
  return readDatabase(databaseOf(store), read) ?? { session: { id: note.id, store }, isIdle: true }
}

export async function inspect(running: OutsideProcess): Promise<Inspection> {
  const store = storeOf(running)
  const gateway = running.processes
    .filter(({ argv }) => isSharedDaemon(argv))
    .flatMap(({ pid }) => processTree(running.processes, pid))
  if (gateway.length > 0 && !running.terminal)
    return { doubt: 'It started the gateway that other terminals may be using.' }
  const processes = running.processes.filter((entry) => !gateway.includes(entry))
  const [own] = processes
  if (!own) return UNSHOWN

  // A TUI with a backend of its own keeps one helper for each open session.
  const helpers = processes.filter(({ argv }) => argv.includes('tui_gateway.slash_worker'))
  const [id, rival] = new Set(
    helpers.flatMap(({ argv }) => argv.filter((word) => SESSION_ID.test(word))),
  )
  if (rival) return { doubt: 'It has several sessions open, and does not say which is on screen.' }
  const tuiFile = id ? null : await tuiFileOf(processes)
  const note = id
    ? { id, at: null }
    : tuiFile
      ? readTuiNote(tuiFile, own)
      : await readTerminalNote(store, own, running.args)
  const found = note ? inspectStore(store, note, running) : UNSHOWN
  const isClient = 'session' in found && found.isClient
  if (madeWorktree(running) && !(isClient && running.terminal))
    return { doubt: 'It works in a worktree that it made.' }
  // With a backend of its own, the TUI's file is not rewritten when a new session is stored.
  return tuiFile && !isClient ? UNSHOWN : found
}
