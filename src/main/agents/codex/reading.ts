// Reads a thread for History as one transcript: the turns that it was forked from, then each of its
// own rollouts, with the turns that were taken back. Positions run on from one rollout to the next.
import { basename, dirname } from 'node:path'
import type { Entry, Step, StoredSession } from '../history-contract'
import { sizeOf } from '../kit/file-bytes'
import { type Fields, stringOf } from '../kit/loose-json'
import { storeAbove } from '../kit/store-location'
import { fileFingerprint, readLines } from '../kit/transcript-files'
import { baseIn, headerOf, lineageOf } from './lineage'
import { DATE_LEVELS, parseName, RolloutFinder } from './rollouts'
import { interpret, parentOf } from './transcript'

interface Part {
  file: string
  /** The last part has no limit, since it may be growing. */
  length: number
  isInherited?: boolean
  /** What to say where the part begins. */
  note?(): string
}

const QUOTED_LENGTH = 60

function rewindNote(finder: RolloutFinder, file: string): string {
  const rewound = 'The conversation was rewound here'
  const header = headerOf(file)
  const base = baseIn(header)
  if (header && !base) return `${rewound}, to its start.`
  const earlier = base && finder.byId(base.id)
  const takenBack = earlier ? readLines(earlier.file, base.end ?? 0, interpret) : []
  for (const { entries = [] } of takenBack) {
    const prompt = entries.find(({ role }) => role === 'user')?.text.trim()
    if (!prompt) continue
    const start = prompt.split('\n', 1)[0]?.slice(0, QUOTED_LENGTH).toWellFormed()
    return `${rewound}, to before "${start}${start === prompt ? '' : '…'}".`
  }
  return `${rewound}.`
}

/** A subagent or side chat is shown under its parent, and so without the parent's turns. */
function isFork(header: Fields | null): header is Fields {
  return header !== null && baseIn(header) !== null && !parentOf(header)
}

function partsOf({ file }: StoredSession): Part[] {
  const { id = '', thread = '' } = parseName(basename(file)) ?? {}
  const store = storeAbove(file, 'sessions', DATE_LEVELS) ?? dirname(dirname(file))
  const alone = [{ file, length: Infinity }]
  if (id === thread && !isFork(headerOf(file))) return alone
  const finder = new RolloutFinder(store)
  const own = finder.ofThread(thread)
  const [first] = own
  if (!first) return alone
  const parts = own.map(
    (rollout): Part => ({
      file: rollout.file,
      length: rollout === own.at(-1) ? Infinity : sizeOf(rollout.file),
      note: rollout.id === thread ? undefined : () => rewindNote(finder, rollout.file),
    }),
  )
  const header = headerOf(first.file)
  if (first.id !== thread || !isFork(header)) return parts
  const { links, lost } = lineageOf(finder, first)
  const ancestors = links.slice(0, -1)
  const source = stringOf(header.forked_from_id) ?? baseIn(header)?.id
  const gap = lost ? ' Earlier turns cannot be read.' : ''
  const note = (): string => `The conversation was forked here, from session ${source}.${gap}`
  return [
    ...ancestors.map(({ file, end = sizeOf(file) }) => ({
      file,
      length: end,
      isInherited: true,
    })),
    ...parts.map((part, at) => (at === 0 ? { ...part, note } : part)),
  ]
}

export function* readThread(session: StoredSession, from: number): Generator<Step> {
  let start = 0
  for (const { file, length, isInherited, note } of partsOf(session)) {
    const steps = from < start + length ? readLines(file, Math.max(0, from - start), interpret) : []
    for (const step of steps) {
      if (step.position >= length) break
      const notes: Entry[] = note && step.position === 0 ? [{ role: 'note', text: note() }] : []
      yield {
        ...step,
        position: start + step.position,
        end: start + Math.min(step.end, length),
        entries: [...notes, ...(step.entries ?? [])],
        facts: isInherited ? undefined : step.facts,
      }
    }
    start += length
  }
}

export function fingerprintThread(session: StoredSession, position: number): string {
  const prints: string[] = []
  let left = position
  for (const part of partsOf(session)) {
    prints.push(fileFingerprint(part, Math.min(left, part.length)))
    left -= part.length
    if (left <= 0) break
  }
  return prints.join()
}
