// The store of an agent that keeps each transcript in a JSON Lines file. The agent describes its
// layout, and gets `findSession` and `history` from here.
import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import type { SessionLookup } from '../descriptor'
import type { LocatedSession, Reading, SessionHistory } from '../history-contract'
import { copyWithin } from './copy-files'
import { homeOf } from './environment'
import { FileScan } from './file-scan'
import type { Fields } from './loose-json'
import { type Search, type SessionFinder, sessionFinder } from './session-finder'
import { UUID } from './session-ids'
import { atHome, type Place } from './store-location'
import { fileFingerprint, readLines } from './transcript-files'

/** All that a resume needs. Each path is a file or a whole folder in the store, and may be missing. */
export interface SessionFiles {
  /** The transcript, its subagents' and its side files. They are copied and removed together. */
  own: string[]
  /** Shared with other sessions, as a fork's ancestors are: copied where lacking, never removed. */
  shared?: string[]
}

/** How a session is found for a resume. */
interface Finding {
  /** Where the session's transcript may be, best first. The files need not exist. */
  transcriptsOf(search: Search): string[]
  /** False for a file that the agent would refuse or open empty, such as one with no turn. */
  isResumable(transcript: string, search: Search): boolean
  /** Set when the agent would not open this transcript from `search.cwd`. The text replaces that of `searched`. */
  outOfReach?(transcript: string, search: Search): string | null
  titleOf(transcript: string, search: Search): string | undefined
  /** Names the place, for the message about a missing session. */
  searched(search: Search): string
}

/** How a transcript is read: line by line, or by the agent's own code where lines depend on each other. */
type Transcripts =
  { interpret(line: Fields, transcript: string): Reading | null } | Pick<SessionHistory, 'read'>

interface Contents
  extends Pick<SessionHistory, 'isStore' | 'rename' | 'wasDeleted'>,
    Partial<Pick<SessionHistory, 'stores' | 'remove'>> {
  /**
   * What a session's id looks like. The default is a UUID. Ids become parts of paths, so an id of
   * another shape, such as a subagent's, has no files and never reaches the layout's functions.
   */
  sessionId?: RegExp
  storeOf(place: Place): string
  /** Adds every transcript in the store to `scan`. */
  list(store: string, scan: FileScan): void
  /** The one list of a session's files. Copies and removals both follow it. */
  filesOf(session: LocatedSession): SessionFiles
  /** Whether `toStore` lacks a shared file. By default, whether `target` is missing. */
  lacks?(copy: { file: string; target: string; toStore: string }): boolean
}

export type JsonlLayout = Contents & Finding & Transcripts

export interface JsonlStore {
  findSession: SessionFinder
  history: SessionHistory
}

function isSessionId({ sessionId = UUID }: JsonlLayout, id: string): boolean {
  return sessionId.test(id)
}

function lookUp(layout: JsonlLayout, search: Search): SessionLookup {
  const { id, store, scan } = search
  let searched = layout.searched(search)
  for (const transcript of isSessionId(layout, id) ? layout.transcriptsOf(search) : []) {
    if (!scan.attempt(() => layout.isResumable(transcript, search))) continue
    const elsewhere = layout.outOfReach?.(transcript, search)
    if (!elsewhere) {
      const title = scan.attempt(() => layout.titleOf(transcript, search)) || null
      return { kind: 'found', session: { id, store }, title }
    }
    searched = elsewhere
  }
  return { kind: 'missing', searched }
}

function copy(layout: JsonlLayout, session: LocatedSession, toStore: string): void {
  const { own, shared = [] } = layout.filesOf(session)
  // A shared file that is there already may have grown since, so it is never replaced.
  const lacking = shared.filter((file) => {
    const target = join(toStore, relative(session.store, file))
    return layout.lacks?.({ file, target, toStore }) ?? !existsSync(target)
  })
  copyWithin([...lacking, ...own], session.store, toStore)
}

export function jsonlStore(layout: JsonlLayout): JsonlStore {
  const { storeOf, isStore, rename, remove, wasDeleted } = layout
  const history: SessionHistory = {
    // The usual store, and the store that the environment's variables name.
    stores: (env) =>
      layout.stores?.(env) ??
      [{ HOME: homeOf(env) }, env].map(atHome).map((place) => storeOf(place)),
    isStore,
    scan(store) {
      const scan = new FileScan()
      layout.list(store, scan)
      return scan
    },
    read: (session, from) =>
      'read' in layout
        ? layout.read(session, from)
        : readLines(session.file, from, (line) => layout.interpret(line, session.file)),
    fingerprint: fileFingerprint,
    copy(session, toStore) {
      if (isSessionId(layout, session.id)) copy(layout, session, toStore)
    },
    wasDeleted,
    rename:
      rename &&
      (async (session, title, agent) => {
        if (isSessionId(layout, session.id)) return rename(session, title, agent)
        throw new Error(`"${session.id}" is not the id of a session that can be renamed.`)
      }),
    async remove(session, ids, agent) {
      if (!isSessionId(layout, session.id)) return
      if (remove) return remove(session, ids, agent)
      for (const path of layout.filesOf(session).own)
        await rm(path, { recursive: true, force: true })
    },
  }
  return { findSession: sessionFinder(storeOf, (search) => lookUp(layout, search)), history }
}
