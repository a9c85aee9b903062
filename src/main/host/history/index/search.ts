// Ranks sessions for a query. The index finds candidates, and their text is checked as they are shown.
import type { SessionSummary } from '../../../../shared/history'
import { CHUNKS_PER_ROW, type IndexFile } from './index-file'
import type { Listed, Listing } from './listing'
import { Haystack, parseQuery, type Term } from './query'
import { snippetOf } from './snippet'

/** What each kind of evidence adds to a term's worth. */
const WEIGHTS = { title: 2, begunWord: 0.5, together: 0.6, recent: 0.3 }
const RECENT_MS = 30 * 24 * 60 * 60 * 1000
const MIN_ID_LENGTH = 8
const REMEMBERED_EXPRESSIONS = 64

/** For each session's row, the ids of its chunks that match. */
type Hits = Map<number, number[]>

interface TermHits {
  term: Term
  whole: Hits
  begun: Hits
  /** Higher for a rarer term. */
  worth: number
}

export class Search {
  /** While someone types, all terms but the last stay the same. */
  private readonly remembered = new Map<string, Hits>()
  private readonly titles = new Map<Listed, Haystack>()

  /** Good until the index or the listing changes. */
  constructor(
    private readonly index: IndexFile,
    private readonly listing: Listing,
  ) {}

  /** The best first. A child's match stands for its parent. */
  *results(query: string, isWanted: (root: SessionSummary) => boolean): Generator<SessionSummary> {
    const terms = parseQuery(query).map((term): TermHits => {
      const begun = this.hits(term.begun)
      const worth = Math.log(2 + this.listing.all.length / (1 + begun.size))
      return { term, whole: this.hits(term.whole), begun, worth }
    })
    if (terms.length === 0) return
    const together =
      terms.length > 1 ? this.hits(terms.map(({ term }) => `(${term.begun})`).join(' AND ')) : null
    const asId = query.trim().length >= MIN_ID_LENGTH ? query.trim() : null
    const now = Date.now()

    const ranked: { listed: Listed; score: number; isNamed: boolean }[] = []
    for (const listed of this.listing.all) {
      const isNamed =
        asId !== null && listed.transcript.stored.ids.some((id) => id.startsWith(asId))
      const worth = isNamed ? 1000 : this.worthOf(listed, terms)
      if (worth === 0 || !isWanted(listed.root.summary)) continue
      const isTogether = together?.has(listed.transcript.row ?? 0)
      const recency = WEIGHTS.recent / (1 + Math.max(0, now - listed.at) / RECENT_MS)
      ranked.push({
        listed,
        isNamed,
        score: worth * (1 + (isTogether ? WEIGHTS.together : 0) + recency),
      })
    }
    const shown = new Set<Listed>()
    for (const { listed, score, isNamed } of ranked.sort((a, b) => b.score - a.score)) {
      if (shown.has(listed.root)) continue
      const { id } = listed.summary
      const found = isNamed
        ? { snippet: id, match: { id, position: null, ranges: [] } }
        : this.locate(listed, terms, together)
      if (!found) continue
      shown.add(listed.root)
      // Rounded, or the passing of time would change every list's digest.
      yield { ...listed.root.summary, ...found, score: Number(score.toPrecision(3)) }
    }
  }

  private hits(expression: string): Hits {
    const known = this.remembered.get(expression)
    if (known) return known
    const hits: Hits = new Map()
    let own: number[] = []
    let last = -1
    for (const id of this.index.matching(expression)) {
      const row = Math.floor(id / CHUNKS_PER_ROW)
      if (row !== last) {
        own = hits.get(row) ?? []
        hits.set(row, own)
        last = row
      }
      own.push(id)
    }
    if (this.remembered.size >= REMEMBERED_EXPRESSIONS) this.remembered.clear()
    this.remembered.set(expression, hits)
    return hits
  }

  private titleOf(listed: Listed): Haystack {
    const title = this.titles.get(listed) ?? new Haystack(listed.summary.title.normalize('NFC'))
    this.titles.set(listed, title)
    return title
  }

  /** Zero unless the session has every term. */
  private worthOf(listed: Listed, terms: TermHits[]): number {
    const row = listed.transcript.row ?? 0
    const often = (hits: Hits): number => {
      const count = hits.get(row)?.length ?? 0
      return count && 2 - 1 / Math.sqrt(count)
    }
    let total = 0
    for (const { term, whole, begun, worth } of terms) {
      const inText = Math.max(often(whole), WEIGHTS.begunWord * often(begun))
      const inTitle = this.titleOf(listed).has(term) ? WEIGHTS.title : 0
      if (inText + inTitle === 0) return 0
      total += worth * (inText + inTitle)
    }
    return total
  }

  /** Null if the text turns out to lack a term, as where symbols stand apart from their word. */
  private locate(
    listed: Listed,
    terms: TermHits[],
    together: Hits | null,
  ): Pick<SessionSummary, 'snippet' | 'match'> | null {
    const row = listed.transcript.row ?? 0
    const chunks = new Map<number, { haystack: Haystack; marks: [number, number][] }>()
    const chunkAt = (id: number): NonNullable<ReturnType<typeof chunks.get>> => {
      const known = chunks.get(id)
      if (known) return known
      const { text = '', marks = [] } = this.index.chunk(id) ?? {}
      const chunk = { haystack: new Haystack(text), marks }
      chunks.set(id, chunk)
      return chunk
    }
    let best: number | undefined
    for (const { term, whole, begun } of terms.toSorted((a, b) => b.worth - a.worth)) {
      const candidates = [together, whole, begun].flatMap((hits) => hits?.get(row) ?? [])
      const id = candidates.find((one) => chunkAt(one).haystack.has(term))
      if (id === undefined && !this.titleOf(listed).has(term)) return null
      best ??= id
    }
    const chunk = best === undefined ? null : chunkAt(best)
    const snippet = snippetOf(
      chunk?.haystack ?? this.titleOf(listed),
      terms.map(({ term }) => term),
    )
    if (!snippet) return null
    const position = chunk?.marks.findLast(([offset]) => offset <= snippet.offset)?.[1] ?? null
    return {
      snippet: snippet.text,
      match: { id: listed.summary.id, position, ranges: snippet.ranges },
    }
  }
}
