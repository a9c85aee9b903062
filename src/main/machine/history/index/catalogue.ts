// Every transcript that the stores have, with how much of each the index holds.

import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../../../shared/protocol/messages'
import type { Entry, SessionFacts, Step, StoredSession } from '../../../agents/history-contract'
import { isLog } from '../../../agents/kit/keeping/log-bytes'
import { timeOf } from '../../../agents/kit/times'
import { findAgent } from '../../../agents/lookup'
import { cleanTitle } from '../../../base/titles'
import { Chunker } from './chunker'
import type { IndexFile } from './index-file'
import type { FoundSession, Survey } from './survey'
import type { Visits } from './visits'

/** What has been learned from a transcript, up to `cursor`. */
interface Progress {
  cursor: number
  fingerprint: string
  chunks: number
  /** The transcript's stamp when its end was last reached. */
  stamp: string | null
  facts: SessionFacts
  firstPrompt: string | null
  /** The first `!` command, which names a session that has no prompt. */
  firstCommand?: string | null
  hasMessages: boolean
  lastAt: number | null
  damagedLines: number
  isCut?: boolean
  /** The agent's reader has made something of a line. */
  hasKnownLine: boolean
  /** It has passed over a line that looks like a model's message. */
  hasUnreadAnswer: boolean
}

export interface Transcript extends FoundSession {
  row: number | null
  read: Progress
}

function unread(): Progress {
  const nothing = { stamp: null, firstPrompt: null, lastAt: null, hasMessages: false }
  const noDoubt = { damagedLines: 0, hasKnownLine: false, hasUnreadAnswer: false }
  return { cursor: 0, fingerprint: '', chunks: 0, facts: {}, ...nothing, ...noDoubt }
}

/** True for a file that was read to its end and gave no message, though it is not just without a turn. */
export function isNotUnderstood({ read, stored }: Transcript): boolean {
  if (read.hasMessages || read.stamp !== stored.stamp || stored.extent === 0) return false
  // Not even one whole line. In a database, that is a session with no rows.
  if (read.cursor === 0) return isLog(stored.file)
  return !read.hasKnownLine || read.hasUnreadAnswer || read.damagedLines > 0 || Boolean(read.isCut)
}

function nameOf({ agent, store, stored }: FoundSession): string {
  return `${agent}\0${store}\0${stored.ids[0]}`
}

function isSame(a: StoredSession, b: StoredSession): boolean {
  return (
    a === b || (a.stamp === b.stamp && a.file === b.file && isDeepStrictEqual(a.facts, b.facts))
  )
}

/** A slash command such as `/model` or `/rename` makes no conversation, and no conversation newer. */
function isMessage({ role, text, isAside }: Entry): boolean {
  return role !== 'note' && !(isAside && text.startsWith('/'))
}

function learn(read: Progress, step: Step): void {
  const { entries = [], facts, time, end, isDamaged, isCut, passedOver } = step
  read.cursor = end
  if (isDamaged) read.damagedLines++
  if (isCut) read.isCut = true
  read.hasKnownLine ||= passedOver === undefined
  read.hasUnreadAnswer ||= passedOver === 'answer'
  if (facts) {
    read.facts.cwd ??= facts.cwd
    for (const name of ['name', 'title', 'parentId', 'unresumable'] as const)
      read.facts[name] = facts[name] ?? read.facts[name]
  }
  if (!entries.some(isMessage)) return
  read.hasMessages = true
  read.firstPrompt ??= cleanTitle(
    entries.find(({ role, isAside }) => role === 'user' && !isAside)?.text,
  )
  read.firstCommand ??= cleanTitle(
    entries.find(({ text, isAside }) => isAside && text.startsWith('!'))?.text,
  )
  read.lastAt = timeOf(time) ?? read.lastAt
}

export class Catalogue {
  /** Rises with every change. */
  revision = 0
  /** Why transcripts could not be read. They are tried again after the next survey. */
  readonly problems = new Map<Transcript, string>()
  private transcripts = new Map<string, Transcript>()
  /** Transcripts with something left to read, the newest last. */
  private queue: Transcript[] = []
  private removed: number[] = []
  private survey: Survey | null = null
  private loadedAt: unknown = null

  constructor(
    private readonly index: IndexFile,
    private readonly visits: Visits,
  ) {}

  get all(): Transcript[] {
    return [...this.transcripts.values()]
  }

  get hasWork(): boolean {
    return this.queue.length + this.removed.length > 0
  }

  get progress(): { done: number; total: number } | null {
    const total = this.transcripts.size
    return this.queue.length > 0 ? { done: total - this.queue.length, total } : null
  }

  /** Takes in what another process has written to the index since. */
  catchUp(): void {
    if (this.loadedAt === this.index.othersWrites) return
    this.loadedAt = this.index.othersWrites
    const rows = this.index
      .sessions()
      .map(({ row, data }): Transcript => ({ ...JSON.parse(data), row }))
    this.transcripts = new Map(rows.map((one) => [nameOf(one), one]))
    this.removed = []
    this.revision++
    if (this.survey) this.reconcile(this.survey)
  }

  /** Sessions of a store that cannot be read stay listed. */
  reconcile(survey: Survey): void {
    this.survey = survey
    const found = new Map<string, FoundSession>()
    for (const session of survey.sessions) {
      const twin = found.get(nameOf(session))
      if (!twin || twin.stored.changedAt < session.stored.changedAt)
        found.set(nameOf(session), session)
    }
    for (const [name, known] of this.transcripts) {
      if (found.has(name) || survey.isOutOfSight(known)) continue
      this.transcripts.delete(name)
      if (known.row !== null) this.removed.push(known.row)
      this.revision++
    }
    this.queue = []
    this.problems.clear()
    for (const [name, session] of found) {
      const known = this.transcripts.get(name)
      const transcript = known ?? { ...session, row: null, read: unread() }
      if (!known || !isSame(known.stored, session.stored)) this.revision++
      this.transcripts.set(name, Object.assign(transcript, session))
      if (transcript.read.stamp !== session.stored.stamp) this.queue.push(transcript)
    }
    this.queue.sort((a, b) => a.stored.changedAt - b.stored.changedAt)
  }

  /** Reads what has changed, newest first, for about this long. */
  work(ms: number): void {
    const deadline = performance.now() + ms
    this.inTransaction(() => {
      for (let row = this.removed.pop(); row !== undefined; row = this.removed.pop()) {
        this.index.removeSession(row)
        if (performance.now() > deadline) return
      }
      for (let next = this.queue.at(-1); next; next = this.queue.at(-1)) {
        if (this.readOn(next, deadline)) this.queue.pop()
        if (performance.now() > deadline) return
      }
    })
  }

  /** Reads the wanted transcripts to their ends, ahead of the rest. */
  finish(isWanted: (transcript: Transcript) => boolean): void {
    if (!this.queue.some(isWanted)) return
    this.inTransaction(() => {
      for (const transcript of this.queue.filter(isWanted)) this.readOn(transcript, Infinity)
      this.queue = this.queue.filter((one) => !isWanted(one))
    })
  }

  private inTransaction(change: () => void): void {
    try {
      this.index.write(() => {
        this.catchUp()
        change()
        this.visits.leave()
      })
    } catch (error) {
      // What is in memory has run ahead of what was rolled back.
      this.loadedAt = null
      throw error
    } finally {
      this.revision++
    }
  }

  /** @returns whether the transcript was read to its end, or cannot be read */
  private readOn(transcript: Transcript, deadline: number): boolean {
    const history = findAgent(transcript.agent)?.history
    const { stored } = transcript
    if (!history) return true
    // The agent's database fails with the same errors as the index, and must not be taken for it.
    const fromStore = <T>(read: () => T): T | null => {
      try {
        return this.visits.visit(transcript.store, read)
      } catch (error) {
        const cause = messageOf(error)
        this.problems.set(
          transcript,
          cause.includes(stored.file) ? cause : `${stored.file}: ${cause}`,
        )
        return null
      }
    }
    const fingerprintNow = (): string | null =>
      fromStore(() => history.fingerprint(stored, transcript.read.cursor))

    if (transcript.row !== null && fingerprintNow() !== transcript.read.fingerprint) {
      if (this.problems.has(transcript)) return true
      this.index.removeSession(transcript.row)
      Object.assign(transcript, { row: null, read: unread() })
    }
    const { read } = transcript
    const row = transcript.row ?? this.index.saveSession(null, '')
    const chunker = new Chunker((chunk) => this.index.addChunk(row, read.chunks++, chunk))
    const steps = fromStore(() => history.read(stored, read.cursor)[Symbol.iterator]())
    let isAtEnd = false
    try {
      do {
        const next = fromStore(() => steps?.next())
        isAtEnd = next?.done === true
        if (!next || next.done) break
        learn(read, next.value)
        chunker.add(next.value.position, next.value.entries ?? [])
      } while (performance.now() < deadline)
    } finally {
      steps?.return?.()
    }
    chunker.flush()
    read.fingerprint = fingerprintNow() ?? ''
    if (isAtEnd && !this.problems.has(transcript)) read.stamp = stored.stamp
    const { agent, store, onlyKept } = transcript
    transcript.row = this.index.saveSession(
      row,
      JSON.stringify({ agent, store, onlyKept, stored, read }),
    )
    return isAtEnd || this.problems.has(transcript)
  }
}
