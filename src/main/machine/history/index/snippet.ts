import type { Haystack, Range, Term } from './query'

export interface Snippet {
  text: string
  /** In `text`. */
  ranges: Range[]
  /** Where in the whole text its first match is. */
  offset: number
}

/** Little comes before the match, so that a narrow list still shows it. */
const LEAD = 30
const LENGTH = 160
const PLACES_PER_TERM = 10

function joinOverlaps(ranges: Range[]): Range[] {
  const joined: Range[] = []
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else joined.push([start, end])
  }
  return joined
}

/** The stretch of the text that has the most terms. Null if it has none. */
export function snippetOf(haystack: Haystack, terms: Term[]): Snippet | null {
  const places = terms.map((term) => haystack.find(term, PLACES_PER_TERM))
  const all = joinOverlaps(places.flat())
  const termsFrom = ([from]: Range): number =>
    places.filter((own) => own.some(([at]) => at >= from && at < from + LENGTH - LEAD)).length
  const counts = all.map(termsFrom)
  const best = all[counts.indexOf(Math.max(...counts))]
  if (!best) return null

  const { text } = haystack
  const [offset, matchEnd] = best
  const earliest = Math.max(0, offset - LEAD)
  const start = earliest && earliest + text.slice(earliest, offset).search(/\s/) + 1
  const end = Math.min(
    text.length,
    Math.max(start + LENGTH, Math.min(matchEnd, start + 2 * LENGTH)),
  )
  const oneLine = (from: number, to: number): string =>
    text.slice(from, to).replace(/[\s\p{Cc}]+/gu, ' ')

  let shown = start > 0 ? '…' : ''
  let at = start
  const ranges: Range[] = []
  for (const [from, to] of all.filter(([from]) => from >= start && from < end)) {
    shown += oneLine(at, from)
    at = Math.min(to, end)
    const match = oneLine(from, at)
    ranges.push([shown.length, shown.length + match.length])
    shown += match
  }
  shown += oneLine(at, end).trimEnd() + (end < text.length ? '…' : '')
  return { text: shown.toWellFormed(), ranges, offset }
}
