// Reads a page of a transcript from the agent's own file. The index only says where pages start.
import type { TranscriptEntry, TranscriptPage } from '../../../../shared/protocol/history'
import { HostError, messageOf } from '../../../../shared/protocol/messages'
import type { Step } from '../../../agents/history-contract'
import { timeOf } from '../../../agents/kit/times'
import { findAgent } from '../../../agents/lookup'
import type { Transcript } from './catalogue'
import type { IndexFile } from './index-file'
import type { Visits } from './visits'

export interface PageRequest {
  /** With neither, the last page. */
  from?: number
  before?: number
  /** Long entries come whole, and pages are longer. */
  whole?: boolean
}

const CHUNKS_PER_PAGE = 2
const PAGE = { entries: 60, length: 128 * 1024 }
const WHOLE_PAGE = { entries: 5000, length: 1024 * 1024 }
/** More than anyone reads, and little enough to draw at once. */
const CLIP_LENGTH = 30_000

function entriesOf({ entries = [], position, time }: Step, whole: boolean): TranscriptEntry[] {
  const ms = timeOf(time)
  const at = ms === null ? null : new Date(ms).toISOString()
  return entries.map(({ isAside: _, ...entry }) => {
    const clipped = whole ? 0 : entry.text.length - CLIP_LENGTH
    if (clipped <= 0) return { ...entry, at, position }
    return {
      ...entry,
      text: entry.text.slice(0, CLIP_LENGTH).toWellFormed(),
      clipped,
      at,
      position,
    }
  })
}

export function readPage(
  index: IndexFile,
  { agent, store, stored, row }: Transcript,
  { from, before = Number.MAX_SAFE_INTEGER, whole = false }: PageRequest,
  visits: Visits,
): TranscriptPage {
  const startsBefore = (position: number, count: number): number[] =>
    index.startsBefore(row ?? 0, position, count)
  const start = from ?? startsBefore(before, CHUNKS_PER_PAGE).at(-1) ?? 0
  const page: TranscriptPage = {
    entries: [],
    before: startsBefore(start, 1).length > 0 ? start : null,
    after: null,
  }
  const most = whole ? WHOLE_PAGE : PAGE
  let length = 0
  const fill = (): TranscriptPage => {
    for (const step of findAgent(agent)?.history?.read(stored, start) ?? []) {
      if (!step.entries?.length) continue
      const isFull =
        from !== undefined && (page.entries.length >= most.entries || length >= most.length)
      if (isFull || step.position >= before) return { ...page, after: step.position }
      for (const entry of entriesOf(step, whole)) {
        page.entries.push(entry)
        length += entry.text.length
      }
    }
    return page
  }
  try {
    return visits.visit(store, fill)
  } catch (error) {
    throw new HostError('failed', `${stored.file} cannot be read: ${messageOf(error)}`)
  }
}
