// A session is the folder `sessions/<workspace>/<id>`: `state.json`, and a log for each agent.

import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import type { LocatedSession, SessionFacts } from '../history-contract'
import type { FileScan } from '../kit/file-scan'
import { namesIn, parseJson, pathsIn, readText, unlessMissing, writeIfChanged } from '../kit/files'
import { hasEntry, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { hasOtherVersion } from '../kit/keeping/evidence'
import { optionalText } from '../kit/loose-json'
import { type Place, realFolder, storeNamedBy } from '../kit/store-location'
import { usageIn } from './tokens'
import { interpret, isContext } from './transcript'

/** Sessions that were migrated from kimi-cli have the short prefix. */
export const SESSION_ID = /^(session|ses)_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
export const MAIN_AGENT = 'main'

const State = z.looseObject({
  cwd: optionalText,
  workDir: optionalText,
  title: optionalText,
  isCustomTitle: z.boolean().optional().catch(undefined),
  archived: z.boolean().optional().catch(undefined),
})
type State = z.infer<typeof State>

const Turn = z.object({ type: z.enum(['turn.prompt', 'context.append_message']) })
const IndexLine = z.object({ sessionId: z.string(), deleted: z.boolean().optional() })

export function storeOf(place: Place): string {
  return storeNamedBy('KIMI_CODE_HOME', '.kimi-code', place)
}

export function folderOf({ store, id }: LocatedSession): string | undefined {
  return pathsIn(join(store, 'sessions'))
    .map((workspace) => join(workspace, id))
    .find(existsSync)
}

function logOf(folder: string, agent: string): string {
  return join(folder, 'agents', agent, 'wire.jsonl')
}

/** The logs of the session's own agent and of its subagents. Null for a session that is not there. */
export function logsOf(session: LocatedSession): { main: string; all: string[] } | null {
  const folder = folderOf(session)
  if (!folder) return null
  const all = namesIn(join(folder, 'agents')).map((agent) => logOf(folder, agent))
  return { main: logOf(folder, MAIN_AGENT), all }
}

/** Null when the session has no `state.json`. Throws when the file cannot be read. */
export function readState(folder: string): State | null {
  const file = join(folder, 'state.json')
  const text = unlessMissing(() => readText(file))
  if (text === null) return null
  const state = parseJson(text, State)
  if (!state) throw new Error(`${file} is damaged.`)
  return state
}

function stateBeside(log: string): State | null {
  return readState(resolve(log, '..', '..', '..'))
}

/** As a power cut leaves it. Such a session counts as missing, so that a copy can take its place. */
function hasDamagedState(log: string): boolean {
  const text = unlessMissing(() => readText(resolve(log, '..', '..', '..', 'state.json')))
  return text !== null && parseJson(text, State) === null
}

/** Leaves the mark that makes Kimi refresh its list of sessions. */
export function markChanged({ store, id }: LocatedSession): void {
  writeIfChanged(join(store, 'sessions', '.index-dirty', `${id}.${Date.now()}`), '')
}

function factsOf(state: State): SessionFacts {
  return {
    cwd: state.cwd ?? state.workDir,
    ...(state.isCustomTitle ? { name: state.title } : { title: state.title }),
    ...(state.archived && { unresumable: 'It is archived in Kimi Code.' }),
  }
}

function list(store: string, scan: FileScan): void {
  for (const workspace of pathsIn(join(store, 'sessions'))) {
    for (const id of scan.namesIn(workspace).filter((name) => SESSION_ID.test(name))) {
      const folder = join(workspace, id)
      const facts = factsOf(scan.attempt(() => readState(folder)) ?? {})
      // A session with no log where Kimi Code has it now may have one in another layout.
      if (!existsSync(logOf(folder, MAIN_AGENT)))
        for (const name of scan.namesIn(folder).filter((name) => name.includes('.jsonl')))
          scan.passOver(join(folder, name))
      const child = { cwd: facts.cwd, parentId: id }
      for (const agent of scan.namesIn(join(folder, 'agents'))) {
        if (agent === MAIN_AGENT) scan.add(logOf(folder, agent), id, { facts })
        else scan.add(logOf(folder, agent), `${id}.${agent}`, { facts: child })
      }
    }
  }
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  sessionId: SESSION_ID,
  storeOf,
  isStore: (folder) => namesIn(join(folder, 'sessions')).some((name) => name.startsWith('wd_')),
  list,
  interpret,
  transcriptsOf(session) {
    const folder = folderOf(session)
    return folder ? [logOf(folder, MAIN_AGENT)] : []
  },
  isResumable: (log) => (hasDamagedState(log) || stateBeside(log) !== null) && hasEntry(log, Turn),
  outOfReach(log, { store, cwd }) {
    if (hasDamagedState(log)) return `${join(store, 'sessions')} (its state.json is damaged)`
    const state = stateBeside(log)
    const [searched, ownFolder] = [join(store, 'sessions'), state?.cwd ?? state?.workDir]
    if (state?.archived) return `${searched} (it is archived)`
    // Kimi compares the recorded path with its own, in which links are resolved.
    if (!cwd || !ownFolder || resolve(ownFolder) === resolve(realFolder(cwd))) return null
    return `${searched} for ${cwd} (it opens only in ${ownFolder})`
  },
  titleOf: (log) => stateBeside(log)?.title,
  searched: ({ store }) => join(store, 'sessions'),
  // Kimi's index is only a hint, so a folder that is put back is found. Reprise removes the folder
  // itself, since Kimi Code has no command that deletes a session.
  filesOf(session) {
    const folder = folderOf(session)
    if (!folder) return { own: [] }
    const transcripts = [{ file: logOf(folder, MAIN_AGENT) }]
    return { own: [folder], transcripts, needed: [join(folder, 'state.json')] }
  },
  isContext,
  // Kimi rewrites a log of an older format, atomically, when it opens it. `/undo` only appends.
  tookBack: (shortfall) => hasOtherVersion(shortfall, 'protocol_version'),
  wasDeleted({ store, id }) {
    const lines = unlessMissing(() => lastEntries(join(store, 'session_index.jsonl'), IndexLine))
    return lines?.findLast(({ sessionId }) => sessionId === id)?.deleted === true
  },
  // Writes what `/title` writes.
  async rename({ store, id }, title) {
    const folder = folderOf({ store, id })
    const state = folder && readState(folder)
    if (!folder || !state) throw new Error(`Session ${id} is not in ${store}.`)
    const renamed = { ...state, title, titleKind: 'custom', isCustomTitle: true }
    writeIfChanged(join(folder, 'state.json'), JSON.stringify(renamed))
    markChanged({ store, id })
  },
})
