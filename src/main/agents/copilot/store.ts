import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { parse, parseDocument } from 'yaml'
import * as z from 'zod'
import type { Environment, SessionRef } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { findFlag } from '../kit/arguments'
import { namesIn, pathsIn, readText, textOrEmpty, writeIfChanged } from '../kit/files'
import { hasEntry } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { optionalText } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { atHome, type Place, storeNamedBy } from '../kit/store-location'
import { parser } from './arguments'
import { interpret, wasRewound } from './transcript'

const Workspace = z.object({ cwd: optionalText, name: optionalText, user_named: optionalText })
const Turn = z.object({ type: z.literal('user.message') })

export function storeOf(place: Place & { args?: string[] }): string {
  const named = findFlag(parser.parse(place.args ?? []), '--config-dir')?.values[0]
  return named ? resolve(place.cwd, named) : storeNamedBy('COPILOT_HOME', '.copilot', place)
}

export function storeHolding({ store }: SessionRef, env: Environment): string {
  return store ?? storeOf(atHome(env))
}

export function sessionsIn(store: string): string {
  return join(store, 'session-state')
}

export function logOf(store: string, id: string): string {
  return join(sessionsIn(store), id, 'events.jsonl')
}

function workspaceFile(store: string, id: string): string {
  return join(sessionsIn(store), id, 'workspace.yaml')
}

/** The file only adds detail, so a damaged file counts as empty. Every value is read as text. */
export function workspaceOf(store: string, id: string): z.infer<typeof Workspace> {
  try {
    const text = textOrEmpty(workspaceFile(store, id))
    return Workspace.parse(parse(text, { schema: 'failsafe', logLevel: 'error' }))
  } catch {
    return {}
  }
}

/** A field that is undefined is removed. */
export function changeWorkspace(
  { store, id }: LocatedSession,
  fields: Record<string, unknown>,
): void {
  const file = workspaceFile(store, id)
  const workspace = parseDocument(readText(file))
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) workspace.delete(name)
    else workspace.set(name, value)
  }
  writeIfChanged(file, workspace.toString({ lineWidth: 0 }))
}

/** Copilot goes back to the folder on record for as long as that exists. */
export function moveSession(session: LocatedSession, cwd: string, isChosen: boolean): void {
  if (isChosen) changeWorkspace(session, { cwd })
}

export const sessions: JsonlStore = jsonlStore({
  storeOf,
  isStore: (folder) => namesIn(sessionsIn(folder)).some((name) => UUID.test(name)),
  list(store, scan) {
    // Early versions had one file for each session, first in another folder.
    for (const folder of [join(store, 'history-session-state'), sessionsIn(store)])
      for (const name of scan.namesIn(folder)) scan.passOver(join(folder, name))
    for (const id of namesIn(sessionsIn(store)).filter((name) => UUID.test(name))) {
      const { cwd, name, user_named } = workspaceOf(store, id)
      const naming = user_named === 'true' ? { name } : { title: name }
      scan.add(logOf(store, id), id, { facts: { ...(cwd && { cwd }), ...(name && naming) } })
    }
  },
  interpret,
  transcriptsOf: ({ store, id }) => [logOf(store, id)],
  isResumable: (log) => hasEntry(log, Turn),
  titleOf: (_, { store, id }) => workspaceOf(store, id).name,
  searched: ({ store }) => sessionsIn(store),
  // Locks are left out: a lock that was put back would pass for a live one.
  filesOf: ({ store, id }) => ({
    own: pathsIn(join(sessionsIn(store), id)).filter((path) => !/\.(lock|hold)$/.test(path)),
    transcripts: [{ file: logOf(store, id) }],
    // Copilot refuses a session whose workspace file is empty or zero-filled.
    needed: [workspaceFile(store, id)],
  }),
  tookBack: wasRewound,
  // Writes what `/rename` writes.
  rename: async (session, name) => changeWorkspace(session, { name, user_named: true }),
  // Takes the locks too. Copilot deletes sessions only from inside a conversation.
  remove: ({ store, id }) => rm(join(sessionsIn(store), id), { recursive: true, force: true }),
})
