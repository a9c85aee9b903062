// Adds up the tokens that a transcript's lines record.
import type { Tokens } from '../../../shared/protocol/pane'
import { readJsonLines } from './line-reader'
import type { Fields } from './loose-json'
import { fileFingerprint } from './transcript-files'

/** Counts as the agent wrote them. One that is absent, or is no number, counts as none. */
export type WrittenTokens = Partial<Record<keyof Tokens, unknown>>

export interface Usage extends WrittenTokens {
  /** A later line with the same id replaces this one, as when a message is written in parts. */
  id?: unknown
}

interface Tally {
  end: number
  fingerprint: string
  byId: Map<unknown, Usage>
}

/** The transcripts whose counts are remembered, so that only their new lines are read. */
const TALLIES_KEPT = 20
const tallies = new Map<string, Tally>()

export function countOf(written: unknown): number {
  return typeof written === 'number' && written > 0 ? written : 0
}

/** For providers whose count of the input includes what came from the cache. */
export function lessCached(input: unknown, ...cached: unknown[]): number {
  return cached.reduce<number>((left, part) => Math.max(0, left - countOf(part)), countOf(input))
}

/** Null when nothing was counted, as with a provider that reports no usage. */
export function sumOf(usages: WrittenTokens[]): Tokens | null {
  const sum = (kind: keyof Tokens): number =>
    usages.reduce((total, usage) => total + countOf(usage[kind]), 0)
  const tokens = {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  }
  return Object.values(tokens).some(Boolean) ? tokens : null
}

export function tokensInLines(
  file: string,
  usageIn: (line: Fields) => Usage | null,
): Tokens | null {
  const known = tallies.get(file)
  const isValid = known && known.fingerprint === fileFingerprint({ file }, known.end)
  const byId = isValid ? known.byId : new Map<unknown, Usage>()
  let end = isValid ? known.end : 0
  for (const line of readJsonLines(file, end)) {
    for (const usage of line.values.map(usageIn))
      if (usage) byId.set(usage.id ?? line.position, usage)
    end = line.end
  }
  tallies.delete(file)
  tallies.set(file, { end, byId, fingerprint: fileFingerprint({ file }, end) })
  for (const oldest of [...tallies.keys()].slice(0, -TALLIES_KEPT)) tallies.delete(oldest)
  return sumOf([...byId.values()])
}
