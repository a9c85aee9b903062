// The store of an agent that keeps each transcript in a JSON Lines file. The agent describes its
// layout, and gets `findSession`, `history` and `keeping` from here.

import { rm } from 'node:fs/promises'
import type { Tokens } from '../../../shared/protocol/pane'
import type { SessionLookup } from '../descriptor'
import type { LocatedSession, Reading, SessionHistory, TimedPrompt } from '../history-contract'
import type { SessionKeeping } from '../keeping-contract'
import { homeOf } from './environment'
import { FileScan } from './file-scan'
import { jsonlKeeping } from './keeping/jsonl-keeping'
import type { KeptLayout, SessionFiles } from './keeping/layout'
import { copyWhole } from './keeping/session-copy'
import type { Fields } from './loose-json'
import { type Search, type SessionFinder, sessionFinder } from './session-finder'
import { UUID } from './session-ids'
import { atHome, type Place } from './store-location'
import { timeOf } from './times'
import { tokensInLines, type Usage } from './token-counts'
import { fileFingerprint, readLines } from './transcript-files'
import { lastLines } from './turn-log'

export type { SessionFiles }

/** How a session is found for a resume. */
interface Finding {
  /** Where the session's transcript may be, best first. The files need not exist. */
  transcriptsOf(search: Search): string[]
  /** False for a file that the agent would refuse or open empty, such as one with no turn. */
  isResumable(transcript: string, search: Search): boolean
  /** Set when the agent would not open this transcript from `search.cwd`. The text replaces that of `searched`. */
  outOfReach?(transcript: string, search: Search): string | null
  titleOf(transcript: string, search: Search): string | undefined
  /** What a resume is to warn of. */
  doubtAbout?(transcript: string): string | null
  /** Names the place, for the message about a missing session. */
  searched(search: Search): string
}

/**
 * How a transcript is read: line by line, or by the agent's own code where lines depend on each other.
 * `interpret` must give a reading, if only `{}`, for some line of a transcript that has no turn yet.
 * Otherwise History names that file as not understood.
 */
type Transcripts =
  | ({ interpret(line: Fields, transcript: string): Reading | null } & Partial<
      Pick<KeptLayout, 'isContext'>
    >)
  | (Pick<SessionHistory, 'read'> & Pick<KeptLayout, 'isContext'>)

interface Contents
  extends Omit<KeptLayout, 'isContext'>,
    Pick<SessionHistory, 'isStore' | 'rename' | 'wasDeleted'>,
    Partial<Pick<SessionHistory, 'stores' | 'remove'>> {
  /**
   * What a session's id looks like. The default is a UUID. Ids become parts of paths, so an id of
   * another shape, such as a subagent's, has no files and never reaches the layout's functions.
   */
  sessionId?: RegExp
  storeOf(place: Place): string
  /** The tokens that a line records, if it does. */
  usageIn?(line: Fields): Usage | null
  /** Adds every transcript in the store to `scan`, and passes over the files that lie among them. */
  list(store: string, scan: FileScan): void
}

export type JsonlLayout = Contents & Finding & Transcripts

export interface JsonlStore {
  findSession: SessionFinder
  history: SessionHistory
  keeping: SessionKeeping
  recentPrompts(session: LocatedSession): TimedPrompt[]
  countTokens(session: LocatedSession): Tokens | null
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
      const doubt = scan.attempt(() => layout.doubtAbout?.(transcript))
      return { kind: 'found', session: { id, store }, title, ...(doubt && { doubt }) }
    }
    searched = elsewhere
  }
  return { kind: 'missing', searched }
}

function keptLayoutOf(layout: JsonlLayout): KeptLayout {
  const hasEntries = (line: Fields, file: string): boolean =>
    'interpret' in layout &&
    Boolean(layout.interpret(line, file)?.entries?.some((one) => !one.isAside))
  return {
    isContext: hasEntries,
    ...layout,
    filesOf: (session) => (isSessionId(layout, session.id) ? layout.filesOf(session) : { own: [] }),
  }
}

function latestTranscript({ own, transcripts }: SessionFiles): string | undefined {
  return transcripts?.at(-1)?.file ?? own.find((path) => path.endsWith('.jsonl'))
}

function recentPrompts(layout: JsonlLayout, file: string | undefined): TimedPrompt[] {
  if (!file || !('interpret' in layout)) return []
  return lastLines(file).flatMap((line) => {
    const { entries = [], time } = layout.interpret(line, file) ?? {}
    const at = timeOf(time)
    const texts = entries
      .filter(({ role, isAside }) => role === 'user' && !isAside)
      .map(({ text }) => text)
    return at && texts.length > 0 ? { text: texts.join('\n'), at } : []
  })
}

export function jsonlStore(layout: JsonlLayout): JsonlStore {
  const { storeOf, isStore, rename, remove, wasDeleted } = layout
  const kept = keptLayoutOf(layout)
  const history: SessionHistory = {
    // The usual store, and the store that the environment's variables name.
    stores: (env) =>
      layout.stores?.(env) ??
      [{ HOME: homeOf(env) }, env].map(atHome).map((place) => storeOf(place)),
    isStore,
    scan(store, onProgress) {
      const scan = new FileScan(onProgress)
      layout.list(store, scan)
      return scan
    },
    read: (session, from) =>
      'read' in layout
        ? layout.read(session, from)
        : readLines(session.file, from, (line) => layout.interpret(line, session.file)),
    fingerprint: fileFingerprint,
    copy: (session, toStore) => copyWhole(kept, session, toStore),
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
  return {
    findSession: sessionFinder(storeOf, (search) => lookUp(layout, search)),
    history,
    keeping: jsonlKeeping(kept, history.read),
    recentPrompts: (session) => recentPrompts(layout, latestTranscript(kept.filesOf(session))),
    countTokens(session) {
      const file = latestTranscript(kept.filesOf(session))
      return file && layout.usageIn ? tokensInLines(file, layout.usageIn) : null
    },
  }
}
