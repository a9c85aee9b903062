// Ranks sessions for a query. The index finds candidates, and their text is checked as they are shown.
import type { SessionSummary } from '../../../../shared/protocol/history'
import { Hits } from './hits'
import type { Chunk, IndexFile } from './index-file'
import type { Listed, Listing } from './listing'
import { Haystack, parseQuery, type Term } from './query'
import { snippetOf } from './snippet'
import { plainText } from './words'

/** What each kind of evidence adds to a term's worth. */
const WEIGHTS = { title: 2, together: 0.6, recent: 0.3 }
/** Scores stay below 1000, so that each kind of match ranks above all of the next. */
const TIERS = { id: 2000, whole: 1000, begun: 0 }
const RECENT_MS = 30 * 24 * 60 * 60 * 1000
const MIN_ID_LENGTH = 8
const REMEMBERED_EXPRESSIONS = 32
/** Scores are sorted as plain numbers, with the session's place in the list in their low digits. */
const PLACES = 2 ** 24

interface Evidence {
  term: Term
  hits: Hits
  /** 1 at the place of each session whose title has it. */
  titles: Uint8Array
  /** Higher for a rarer term. */
  worth: number
}

/** Good until the index or the listing changes. */
export class Search {
  /** While someone types, all terms but the last stay the same. */
  private readonly remembered = new Map<string, Hits>()
  private titles?: { all: Haystack; ends: number[] }

  constructor(
    private readonly index: IndexFile,
    private readonly listing: Listing,
  ) {}

  /** The best first. A child's match stands for its parent. */
  *results(query: string, isWanted: (root: SessionSummary) => boolean): Generator<SessionSummary> {
    const shown = new Set<Listed>()
    const isNew = ({ root }: Listed): boolean => !shown.has(root) && isWanted(root.summary)
    for (const listed of this.withId(query.trim()).filter(isNew)) {
      const { id } = listed.summary
      shown.add(listed.root)
      yield {
        ...listed.root.summary,
        snippet: id,
        match: { id, position: null, ranges: [] },
        score: TIERS.id,
      }
    }
    const terms = parseQuery(query).map((term) => ({ term, titles: this.inTitles(term) }))
    if (terms.length === 0) return
    // Words that only begin with a term cost the most, and are looked up only if there is room.
    for (const tier of ['whole', 'begun'] as const) {
      const evidence = terms.map(({ term, titles }): Evidence => {
        const hits = this.hits(term[tier])
        return {
          term,
          titles,
          hits,
          worth: Math.log(2 + this.listing.all.length / (1 + hits.sessions)),
        }
      })
      const together = evidence
        .map(({ hits }) => hits)
        .reduce((both, hits) => both.sharedWith(hits))
      for (const [listed, score] of this.ranked(evidence, together)) {
        const found = isNew(listed) && this.locate(listed, evidence, together)
        if (!found) continue
        shown.add(listed.root)
        yield { ...listed.root.summary, ...found, score: TIERS[tier] + score }
      }
    }
  }

  private withId(start: string): Listed[] {
    if (start.length < MIN_ID_LENGTH || !/\d/.test(start)) return []
    return this.listing.all.filter(({ transcript }) =>
      transcript.stored.ids.some((id) => id.startsWith(start)),
    )
  }

  private hits(expression: string): Hits {
    const hits = this.remembered.get(expression) ?? new Hits(this.index.matching(expression))
    if (this.remembered.size >= REMEMBERED_EXPRESSIONS) this.remembered.clear()
    this.remembered.set(expression, hits)
    return hits
  }

  /** One pass over all the titles together is many times faster than one for each. */
  private inTitles(term: Term): Uint8Array {
    if (!this.titles) {
      // A numeral that nobody types stands between them, so that no match runs from one into the next.
      const lines = this.listing.all.map(
        ({ summary }) => `${plainText(summary.title.normalize('NFC'))}\n𒐀\n`,
      )
      let length = 0
      this.titles = {
        all: new Haystack(lines.join('')),
        ends: lines.map((line) => (length += line.length)),
      }
    }
    const { all, ends } = this.titles
    const found = new Uint8Array(ends.length)
    let place = 0
    for (const [start] of all.find(term, Infinity)) {
      while ((ends[place] ?? Infinity) <= start) place++
      found[place] = 1
    }
    return found
  }

  /** The sessions that have every term. */
  private *ranked(evidence: Evidence[], together: Hits): Generator<[Listed, number]> {
    const { all } = this.listing
    // By the hour, or the passing of time would change every list's digest.
    const now = Date.now() - (Date.now() % 3_600_000)
    const keys = new Float64Array(all.length)
    let count = 0
    all.forEach(({ row, at }, place) => {
      let total = 0
      for (const { hits, titles, worth } of evidence) {
        const often = hits.countIn(row)
        const own = (often && 2 - 1 / Math.sqrt(often)) + (titles[place] ? WEIGHTS.title : 0)
        if (own === 0) return
        total += worth * own
      }
      const recency = WEIGHTS.recent / (1 + Math.max(0, now - at) / RECENT_MS)
      const score = total * (1 + recency + (together.countIn(row) > 0 ? WEIGHTS.together : 0))
      keys[count++] = Math.round(Math.min(score, 999) * 100) * PLACES + (PLACES - 1 - place)
    })
    for (const key of keys.subarray(0, count).sort().reverse()) {
      const listed = all[PLACES - 1 - (key % PLACES)]
      if (listed) yield [listed, Math.floor(key / PLACES) / 100]
    }
  }

  /** Null if the text turns out to lack a term, as where symbols stand apart from their word. */
  private locate(
    { row, summary }: Listed,
    evidence: Evidence[],
    together: Hits,
  ): Pick<SessionSummary, 'snippet' | 'match'> | null {
    const title = new Haystack(summary.title.normalize('NFC'))
    const chunks = new Map<number, { haystack: Haystack; marks: Chunk['marks'] }>()
    const chunkHas = (id: number, term: Term): boolean => {
      if (!chunks.has(id)) {
        const { text = '', marks = [] } = this.index.chunk(id) ?? {}
        chunks.set(id, { haystack: new Haystack(text), marks })
      }
      return chunks.get(id)?.haystack.has(term) ?? false
    }
    let best: number | undefined
    for (const { term, hits } of evidence.toSorted((a, b) => b.worth - a.worth)) {
      const id = [...together.idsIn(row), ...hits.idsIn(row)].find((one) => chunkHas(one, term))
      if (id === undefined && !title.has(term)) return null
      best ??= id
    }
    const chunk = best === undefined ? undefined : chunks.get(best)
    const snippet = snippetOf(
      chunk?.haystack ?? title,
      evidence.map(({ term }) => term),
    )
    if (!snippet) return null
    const position = chunk?.marks.findLast(([offset]) => offset <= snippet.offset)?.[1] ?? null
    return { snippet: snippet.text, match: { id: summary.id, position, ranges: snippet.ranges } }
  }
}
