// `SessionKeeping` for a store of JSON Lines files.
import type { LocatedSession, SessionHistory, Step, StoredSession } from '../../history-contract'
import type { SessionKeeping } from '../../keeping-contract'
import { inventoryOf, transcriptsAmong } from './inventory'
import type { KeptLayout, Transcript } from './layout'
import { isLog } from './log-bytes'
import { markOf, marksReached, type Stretch, stretchesAfter } from './marks'
import { advance, compare, endsLoosely, mend } from './session-copy'
import { syncFiles } from './sync-files'

/** `readAfter` reads about this much at most: after a mark, and with no mark. */
const AFTER_MARK_BYTES = 8 * 1024 * 1024
const END_BYTES = 1024 * 1024

export function jsonlKeeping(layout: KeptLayout, read: SessionHistory['read']): SessionKeeping {
  const transcriptsOf = (session: LocatedSession): Transcript[] =>
    transcriptsAmong(layout.filesOf(session))
  const filesOf = (session: LocatedSession): string[] =>
    inventoryOf(layout, session).map(({ file }) => file)

  function* stepsIn(id: string, { file, from, until }: Stretch): Generator<Step> {
    const stored: StoredSession = { ids: [id], file, stamp: '', extent: until, changedAt: 0 }
    for (const step of read(stored, from)) {
      if (step.position >= until) return
      // Turns are counted by the user's entries.
      yield { ...step, entries: step.entries?.filter(({ isAside }) => !isAside) }
    }
  }

  return {
    // Transcripts first, so that a side file which fails or is slow holds up no turn.
    sync: (session) => syncFiles(filesOf(session).toReversed(), session.store),
    compare: (session, copyStore, care) => compare(layout, session, copyStore, care),
    advance: (session, copyStore, care, onRewrite) =>
      advance(layout, session, copyStore, care, onRewrite),
    endsLoosely: (session) => endsLoosely(layout, session),
    mend: (session, copyStore) => mend(layout, session, copyStore),
    mark: (session, earlier) => markOf(layout, transcriptsOf(session), earlier),
    // A mark can name a transcript that a resume no longer reads, as after a rewind.
    reached: (session, marks) => marksReached(filesOf(session).filter(isLog), marks),
    readAfter(session, mark) {
      const limit = mark === null ? END_BYTES : AFTER_MARK_BYTES
      return stretchesAfter(transcriptsOf(session), mark, limit).flatMap((stretch) => [
        ...stepsIn(session.id, stretch),
      ])
    },
  }
}
