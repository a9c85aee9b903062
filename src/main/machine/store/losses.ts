// Finds what the last host knew and the database lacks, and marks the panes that it concerns.
import { localTime } from '../../base/local-time'
import type { StatePaths } from '../../platform/paths'
import { digestOf } from './record-digest'
import type { PaneRecord } from './records'
import { panesWithCutEvents } from './spool-files'
import type { StoredState } from './stored-state'
import { readUnsaved, type Unsaved, type UnsavedPane } from './unsaved-note'

export interface Losses {
  /** The stored panes, with `doubt` set on those whose record may be stale. */
  panes: PaneRecord[]
  unsaved: Unsaved | null
  /** For the restore report. Null unless changes were lost. */
  lost: string | null
}

const STALE = "this pane's record may be stale"

function failureOf({ since, cause }: Unsaved, home: string): string {
  const when = since === null ? 'before it last stopped' : `from ${localTime(since)} on`
  return `Reprise could not write to ${home} ${when}${cause ? ` (${cause})` : ''}`
}

function wayBackTo(sessionId: string): string {
  return `"reprise sessions resume ${sessionId}" opens it`
}

function unsavedDoubt(record: PaneRecord, unsaved: Unsaved, home: string): string | null {
  const isAhead = ({ id, digest, hadTurns }: UnsavedPane): boolean =>
    id === record.id && (hadTurns || digest !== digestOf(record))
  const ahead = unsaved.panes?.filter(isAhead)
  if (ahead?.length === 0) return null
  const later = ahead?.findLast(({ sessionId }) => sessionId && sessionId !== record.session?.id)
  const advice = later?.sessionId
    ? `It had gone on to another conversation: ${wayBackTo(later.sessionId)}.`
    : ahead?.some(({ hadTurns }) => hadTurns)
      ? 'The turns taken since then were neither kept nor checked, and may be missing.'
      : 'Look in History for a later conversation.'
  return `Changes were lost, and ${STALE}: ${failureOf(unsaved, home)}. ${advice}`
}

function summaryOf(unsaved: Unsaved, stored: PaneRecord[], home: string): string {
  const latest = new Map(unsaved.panes?.map((pane) => [pane.id, pane]))
  const gone = [...latest.values()]
    .filter(({ id }) => !stored.some((record) => record.id === id))
    .map(({ title, sessionId }) => (sessionId ? `${title} (${wayBackTo(sessionId)})` : title))
  const panes = gone.length > 0 ? ` Panes opened meanwhile are gone: ${gone.join(', ')}.` : ''
  return `Changes were lost: ${failureOf(unsaved, home)}.${panes}`
}

/** @param isFromBackup the database could not be used, and `state` is a backup's */
export function findLosses(paths: StatePaths, state: StoredState, isFromBackup: boolean): Losses {
  const unsaved = readUnsaved(paths)
  const cutEvents = panesWithCutEvents(paths.spool)
  // A backup that was made at a planned stop has everything.
  const isBehind = isFromBackup && state.mark?.phase !== 'stopping'
  const doubtAbout = (record: PaneRecord): string | null => {
    const fromNote = unsaved && unsavedDoubt(record, unsaved, paths.home)
    if (fromNote) return fromNote
    const cause = cutEvents.has(record.id)
      ? 'A report from its agent was cut short on the disk'
      : isBehind && record.launch && 'The database was replaced by a backup'
    return cause ? `${cause}, so ${STALE}. Look in History for a later conversation.` : null
  }
  const panes = state.panes.map((record) => {
    const message = doubtAbout(record)
    return message
      ? { ...record, doubt: { message, sessionId: record.session?.id ?? null } }
      : record
  })
  return { panes, unsaved, lost: unsaved && summaryOf(unsaved, state.panes, paths.home) }
}
