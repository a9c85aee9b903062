// After a fork or a rewind, a rollout holds only the later turns. Its header names the rollout that
// it builds on, and how many bytes of that a resume reads first.
import * as z from 'zod'
import { unlessMissing } from '../kit/files'
import { headerIn, lastEntries } from '../kit/json-lines'
import { NEWLINE, withLog } from '../kit/keeping/log-bytes'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'
import type { Rollout, RolloutFinder } from './rollouts'

const Header = z.object({
  type: z.literal('session_meta'),
  payload: z.looseObject({ id: z.string() }),
})
const ModelRecord = z.object({ type: z.literal('response_item'), timestamp: z.string() })

export interface Base {
  /** A rollout's id, though Codex calls it `thread_id`. */
  id: string
  end: number | undefined
}

/** A rollout, or its first `end` bytes. */
export interface Link extends Rollout {
  end?: number
}

export interface Lineage {
  /** In the order in which a resume reads them. Where one is lost, only those that come after it. */
  links: Link[]
  /** The rollout that the first link builds on, if that is not in the store. */
  lost: string | null
}

/** Null for a rollout that has gone or has lost its first line. */
export function headerOf(file: string): Fields | null {
  return unlessMissing(() => headerIn(file, Header))?.payload ?? null
}

export function baseIn(header: Fields | null): Base | null {
  const { thread_id, end_byte_offset: end } = fieldsOf(header?.history_base)
  const id = stringOf(thread_id)
  return id ? { id, end: typeof end === 'number' ? end : undefined } : null
}

export function lineageOf(finder: RolloutFinder, last: Rollout): Lineage {
  const links: Link[] = [last]
  for (let base = baseIn(headerOf(last.file)); base; ) {
    const rollout = finder.byId(base.id)
    if (!rollout) return { links, lost: base.id }
    if (links.some(({ id }) => id === rollout.id)) break
    links.unshift({ ...rollout, end: base.end })
    base = baseIn(headerOf(rollout.file))
  }
  return { links, lost: null }
}

/** Whether a rollout has lost the start or the end of the part that a later one builds on. */
export function isCut({ file, end }: Link): boolean {
  if (end === undefined) return false
  return !headerOf(file) || withLog(file, (log) => log.read(end - 1, end)[0] !== NEWLINE)
}

function lastSpokenAt({ file }: Rollout): string {
  return lastEntries(file, ModelRecord).at(-1)?.timestamp ?? ''
}

/**
 * The rollout in which a thread goes on: its newest that Codex can open. The exception is a thread
 * that took further turns in an older rollout, because Codex's database had forgotten a rewind.
 * @param rollouts of one thread, oldest first
 */
export function tipOf(rollouts: Rollout[]): Rollout | undefined {
  if (rollouts.length < 2) return rollouts[0]
  const readable = rollouts.flatMap((rollout) => {
    const header = headerOf(rollout.file)
    const times = [stringOf(header?.timestamp) ?? '', header ? lastSpokenAt(rollout) : '']
    return header ? { rollout, at: times.sort()[1] ?? '' } : []
  })
  const latest = readable.toSorted((a, b) => (a.at === b.at ? 0 : a.at < b.at ? -1 : 1)).at(-1)
  return latest?.rollout ?? rollouts.at(-1)
}
