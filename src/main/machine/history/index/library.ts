// The index at work: answers requests, and between them reads transcripts a slice at a time.

import { createHash } from 'node:crypto'
import {
  idsOf,
  isInFolder,
  type SessionKey,
  type SessionList,
  type SessionSummary,
  sessionsNamed,
  type TranscriptPage,
  type UnknownFile,
} from '../../../../shared/protocol/history'
import { HostError, messageOf } from '../../../../shared/protocol/messages'
import type { Params } from '../../../../shared/protocol/methods'
import { errorCode } from '../../../base/files'
import { Catalogue } from './catalogue'
import { IndexFile, isIndexDamage, removeIndex } from './index-file'
import { type Listed, Listing, type ShownNote } from './listing'
import { type PageRequest, readPage } from './pages'
import { cutsAmong, unreadFilesNamed } from './remarks'
import { Search } from './search'
import { type StorePlaces, surveyStores } from './survey'
import type { Visits } from './visits'

export interface LibrarySetup {
  places: StorePlaces
  notes: ShownNote[]
}

/** The longest that a search waits behind indexing. */
const SLICE_MS = 80
const RETRY_MS = 500
/** A client that polls has the stores looked at this often, or as `REST_FACTOR` allows. */
const SURVEY_GAP_MS = 1000
/** A new query is answered from a survey up to this old, so that typing does not wait for one. */
const SURVEY_LIFE_MS = 15_000
/**
 * A survey or a new listing costs time for every session. After each, this many times as long is left
 * for reading transcripts, so that the first indexing stays linear however often clients ask.
 */
const REST_FACTOR = 10
const DEFAULT_LIMIT = 200
const MAX_PROBLEMS = 20

interface View {
  revision: number
  listing: Listing
  search: Search
  /** While transcripts are still to be read, the view may lag behind them until this time. */
  servesUntil: number
}

export class Library {
  private open: { index: IndexFile; catalogue: Catalogue } | null = null
  private setup: LibrarySetup = { places: { env: {}, folders: [], used: [] }, notes: [] }
  private surveyed = {
    at: -Infinity,
    ms: 0,
    problems: [] as string[],
    unknown: [] as UnknownFile[],
  }
  private view: View | null = null
  private timer?: NodeJS.Timeout

  constructor(
    private readonly file: string,
    private readonly keptFolder: string,
    private readonly visits: Visits,
  ) {}

  get isWorking(): boolean {
    return this.timer !== undefined
  }

  configure(setup: LibrarySetup): void {
    this.setup = setup
    this.surveyed.at = -Infinity
    this.view = null
  }

  close(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.open?.index.close()
    this.open = null
    this.view = null
    this.surveyed.at = -Infinity
  }

  list(request: Params<'history.list'>): SessionList {
    const { query = '', named, agent, folder, fresh, unless, limit = DEFAULT_LIMIT } = request
    const isWanted = (one: SessionSummary): boolean =>
      (!agent || one.agent === agent) && (!folder || isInFolder(one.cwd, folder))
    return this.use((catalogue, index) => {
      const maxAge = Math.max(
        unless ? SURVEY_GAP_MS : SURVEY_LIFE_MS,
        REST_FACTOR * this.surveyed.ms,
      )
      this.survey(catalogue, fresh ? 0 : maxAge)
      if (named) catalogue.finish(({ stored }) => stored.ids.includes(named))
      const mayLag = !fresh && !named && catalogue.progress !== null
      const { listing, search } = this.viewOf(catalogue, index, mayLag)

      const isShown = (one: Listed): boolean =>
        (named !== undefined || (one.root === one && one.summary.kind === 'session')) &&
        isWanted(one.summary)
      const listed = listing.all
        .values()
        .filter(isShown)
        .map(({ summary }) => summary)
      const matches = (): SessionSummary[] =>
        named ? sessionsNamed([...listed], named) : [...listed.take(limit + 1)]
      const found = query.trim() ? [...search.results(query, isWanted).take(limit + 1)] : matches()
      const isExact = named !== undefined && found.some((one) => idsOf(one).includes(named))
      const unknown = [...this.surveyed.unknown, ...listing.unknown].filter(
        (file) => !agent || file.agent === agent,
      )
      const sessions = found.slice(0, limit)
      const problems = [
        ...(named && found.length === 0 ? unreadFilesNamed(unknown, named) : []),
        ...this.surveyed.problems,
        ...catalogue.problems.values(),
        ...cutsAmong(sessions),
      ]
      const more = problems.length - MAX_PROBLEMS
      const list = {
        sessions,
        hasMore: found.length > limit,
        indexing: isExact ? null : catalogue.progress,
        problems: more > 0 ? [...problems.slice(0, MAX_PROBLEMS), `And ${more} more.`] : problems,
        unknown: { count: unknown.length, files: unknown.slice(0, Math.max(limit, MAX_PROBLEMS)) },
        stale: null,
      }
      return { ...list, digest: createHash('sha1').update(JSON.stringify(list)).digest('base64') }
    })
  }

  /** The session as it is now, or null if it is gone. */
  find(key: SessionKey): SessionSummary | null {
    return this.use((catalogue, index) => this.lookUp(catalogue, index, key, 0)?.summary ?? null)
  }

  /** Whether the agent's own store has the session, whatever the notes say. */
  isInStore({ agent, store, id }: SessionKey): boolean {
    return this.use((catalogue) => {
      this.survey(catalogue, 0)
      const wanted = this.visits.nameOf({ agent, store, id })
      return catalogue.all.some(
        (one) =>
          !one.onlyKept &&
          one.stored.ids.includes(id) &&
          this.visits.nameOf({ ...one, id }) === wanted,
      )
    })
  }

  read(key: SessionKey, request: PageRequest): TranscriptPage {
    return this.use((catalogue, index) => {
      const listed =
        this.lookUp(catalogue, index, key, SURVEY_LIFE_MS) ?? this.lookUp(catalogue, index, key, 0)
      if (!listed)
        throw new HostError('not-found', `Session ${key.id} is no longer in ${key.store}.`)
      return readPage(index, listed.transcript, request, this.visits)
    })
  }

  private lookUp(
    catalogue: Catalogue,
    index: IndexFile,
    key: SessionKey,
    maxAge: number,
  ): Listed | undefined {
    this.survey(catalogue, maxAge)
    catalogue.finish(({ stored }) => stored.ids.includes(key.id))
    return this.viewOf(catalogue, index).listing.find(key)
  }

  private survey(catalogue: Catalogue, maxAge: number): void {
    const startedAt = performance.now()
    if (startedAt - this.surveyed.at < maxAge) return
    const survey = surveyStores(this.setup.places, this.keptFolder, this.visits)
    this.visits.leave()
    catalogue.reconcile(survey)
    this.visits.leave()
    const at = performance.now()
    this.surveyed = { at, ms: at - startedAt, problems: survey.problems, unknown: survey.unknown }
    // A turn or two is read at once, so that a list does not flicker to "indexing" for it.
    if (catalogue.hasWork) this.workUnlessBusy(catalogue)
  }

  private viewOf(catalogue: Catalogue, index: IndexFile, mayLag = false): View {
    const [{ view }, { revision }, startedAt] = [this, catalogue, performance.now()]
    if (view && (view.revision === revision || (mayLag && startedAt < view.servesUntil)))
      return view
    const listing = new Listing(catalogue.all, this.setup.notes, (key) => this.visits.nameOf(key))
    const at = performance.now()
    const servesUntil = at + REST_FACTOR * (at - startedAt)
    this.view = { revision, listing, search: new Search(index, listing), servesUntil }
    return this.view
  }

  /** False while another process is indexing. */
  private workUnlessBusy(catalogue: Catalogue): boolean {
    try {
      catalogue.work(SLICE_MS)
      return true
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_BUSY')) throw error
      catalogue.catchUp()
      return false
    }
  }

  /** Starts afresh, once, if the index is gone or damaged. */
  private use<T>(job: (catalogue: Catalogue, index: IndexFile) => T, mayRebuild = true): T {
    try {
      if (this.open && !this.open.index.isStillThere) this.close()
      if (!this.open) {
        const index = new IndexFile(this.file)
        this.open = { index, catalogue: new Catalogue(index, this.visits) }
      }
      this.open.catalogue.catchUp()
      const result = job(this.open.catalogue, this.open.index)
      if (this.open.catalogue.hasWork) this.schedule(0)
      return result
    } catch (error) {
      if (error instanceof HostError) throw error
      this.close()
      if (!mayRebuild || !isIndexDamage(error)) {
        const code = errorCode(error).startsWith('SQLITE_BUSY') ? 'disconnected' : 'failed'
        throw new HostError(code, `The index in ${this.file} cannot be used: ${messageOf(error)}`)
      }
      removeIndex(this.file)
      return this.use(job, false)
    }
  }

  private schedule(ms: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      try {
        this.use((catalogue) => {
          this.survey(catalogue, Infinity)
          if (!this.workUnlessBusy(catalogue)) this.schedule(RETRY_MS)
        })
      } catch {
        // The next request starts again, meets the same fault, and reports it.
      }
    }, ms)
  }
}
