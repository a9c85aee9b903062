// A session's kept copy, which never moves backwards, and what it can give back to the agent's
// store. All of this touches the store, and so runs only in a helper process.
import { existsSync, readdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { keyOf } from '../../../shared/protocol/history'
import type { Entry, LocatedSession } from '../../agents/history-contract'
import type { Care, Mark, SessionKeeping, Standing } from '../../agents/keeping-contract'
import { timeOf } from '../../agents/kit/times'
import { findAgent } from '../../agents/lookup'
import { makePrivateFolder, syncFolder } from '../../base/files'
import {
  type CopyAddress,
  findCopy,
  historyOf,
  placeOf,
  putCopyBack,
  type SessionCopy,
  writeLabel,
} from './copy-files'
import { HOOK_DELAY_MS } from './hook-delay'

/** Where in a transcript to look for turns that have no mark yet. */
export interface Stretch {
  /** The mark of the turn before them, if there is one. */
  after: Mark | null
  /** When the first of them began. Used where there is no mark to go by. */
  since: number
}

/** How many turns a stretch of transcript begins, and how many of those end in an answer. */
export interface TurnCount {
  begun: number
  answered: number
  /** The time of each of those answers, where the transcript gives one. */
  answeredAt?: (number | null)[]
  /**
   * From each other message of the model's to what follows it. Such a message is an answer too if a
   * turn ended in that time, and the agent then went on with no prompt.
   */
  pauses?: { from: number; until: number }[]
}

interface Said {
  role: Entry['role']
  text: string
  /** In epoch milliseconds. */
  at: number | null
}

export interface Kept {
  /** How the store stood to the copy beforehand. */
  standing: Standing
  /** Null when the store is behind, so that the copy was left alone. */
  mark: Mark | null
  /** The mark that `mark` goes on from, unless the store was rewritten or had diverged. */
  earlierMark: Mark | null
  /** A prompt lies between the two marks. Only looked for when every turn has its mark. */
  addsPrompt?: boolean
  count: TurnCount
  /** Marks made before this time no longer hold, since the agent rewrote the session. */
  rewrittenAt: number | null
  asideFolder: string
}

/** What a resume would find, once the store has been given what the copy can give. */
export interface Review extends Pick<Kept, 'standing' | 'count' | 'rewrittenAt' | 'asideFolder'> {
  reached: boolean[]
  /** The latest prompts, on either side of the last mark. Only read when a turn has no mark. */
  prompts: Said[]
  copiedAt: number | null
  /** Another line of the conversation has been set aside. */
  hasOtherLine: boolean
  /** The transcript ends in damage, which is trimmed before a resume. */
  endsLoosely: boolean
}

export function keepingOf(agent: string): SessionKeeping {
  const keeping = findAgent(agent)?.keeping
  if (!keeping) throw new Error(`This version of Reprise cannot keep sessions of "${agent}".`)
  return keeping
}

/** A copy whose label is damaged still has its turns. */
export function findKeptCopy(address: CopyAddress): SessionCopy | null {
  const folder = join(placeOf(address), 'store')
  const stats = statSync(folder, { throwIfNoEntry: false })
  if (!stats) return null
  const unlabelled = { ...keyOf(address.key), title: null, madeAt: stats.mtimeMs, folder }
  return findCopy(address) ?? { version: 1, ...unlabelled }
}

export function asideFolderOf(place: string): string {
  return join(place, 'aside')
}

export function newPlaceAside(place: string, what: 'damaged' | 'other-line'): string {
  return join(asideFolderOf(place), `${what}-${new Date().toISOString().replace(/\W/g, '')}`)
}

function setCopyAside(address: CopyAddress, copy: SessionCopy): void {
  const aside = newPlaceAside(placeOf(address), 'other-line')
  makePrivateFolder(dirname(aside))
  renameSync(copy.folder, aside)
  syncFolder(dirname(aside))
}

function saidAfter(keeping: SessionKeeping, session: LocatedSession, mark: Mark | null): Said[] {
  return keeping
    .readAfter(session, mark)
    .flatMap(({ entries = [], time }) =>
      entries.map(({ role, text }) => ({ role, text, at: timeOf(time) })),
    )
    .filter(({ role }) => role !== 'note')
}

function countTurns(keeping: SessionKeeping, session: LocatedSession, stretch: Stretch): TurnCount {
  const earliest = stretch.after === null ? stretch.since - HOOK_DELAY_MS : 0
  const said = saidAfter(keeping, session, stretch.after).filter(
    ({ at }) => (at ?? earliest) >= earliest,
  )
  // The earlier mark can cover the first prompt, and an agent can begin a turn without one.
  const begun = said.filter(({ role }, index) => index === 0 || role === 'user')
  const answeredAt = said
    .filter(
      ({ role }, index) => role === 'assistant' && (said[index + 1]?.role ?? 'user') === 'user',
    )
    .map(({ at }) => at)
  const pauses = said.flatMap(({ role, at }, index) => {
    const next = said[index + 1]
    const goesOn = role === 'assistant' && next && next.role !== 'user'
    return goesOn && at !== null && next.at !== null ? { from: at, until: next.at } : []
  })
  return { begun: begun.length, answered: answeredAt.length, answeredAt, pauses }
}

export function syncSession({
  key,
  env,
}: Pick<CopyAddress, 'key'> & { env?: Record<string, string> }): void {
  keepingOf(key.agent).sync(key, env)
}

/** Brings the copy up to the store, unless that would lose something. */
export function keepSession(
  request: CopyAddress & { title: string | null; care: Care; stretch: Stretch | null },
): Kept {
  const { key, title, care, stretch } = request
  const keeping = keepingOf(key.agent)
  const copy = findKeptCopy(request)
  const standing = copy ? keeping.compare(key, copy.folder, care) : 'current'
  const known = {
    standing,
    earlierMark: standing === 'current' ? (copy?.mark ?? null) : null,
    rewrittenAt: copy?.rewrittenAt ?? null,
    asideFolder: asideFolderOf(placeOf(request)),
  }
  const nothing = { begun: 0, answered: 0 }
  if (standing === 'behind') return { ...known, mark: null, count: nothing }

  if (copy && standing === 'diverged') setCopyAside(request, copy)
  // Runs first, since the copy is about to lose the only other sign of the rewrite.
  const noteRewrite = (): void => {
    Object.assign(known, { standing: 'rewritten', earlierMark: null, rewrittenAt: Date.now() })
    writeLabel(request, { title, rewrittenAt: known.rewrittenAt })
  }
  if (standing === 'rewritten') noteRewrite()
  const inCopy = { id: key.id, store: join(placeOf(request), 'store') }
  makePrivateFolder(inCopy.store)
  keeping.advance(key, inCopy.store, care, standing === 'current' ? noteRewrite : undefined)
  const { earlierMark, rewrittenAt } = known
  const mark = keeping.mark(inCopy, care === 'quick' ? earlierMark : null)
  if (mark !== earlierMark || title !== copy?.title || care === 'whole')
    writeLabel(request, { title, mark, rewrittenAt })
  if (!copy) syncFolder(request.shelf)
  if (!stretch) {
    const added = earlierMark && mark !== earlierMark ? keeping.readAfter(inCopy, earlierMark) : []
    const addsPrompt = added.some(({ entries }) => entries?.some(({ role }) => role === 'user'))
    return { ...known, mark, addsPrompt, count: nothing }
  }
  const after = known.standing === 'current' ? stretch.after : null
  return { ...known, mark, count: countTurns(keeping, inCopy, { ...stretch, after }) }
}

/** @param request.isGone the store lacks the session, so a resume would open the copy put back */
export function reviewSession(
  request: CopyAddress & { isGone: boolean; marks: Mark[]; unmarkedSince: number | null },
): Review {
  const { key, isGone, marks, unmarkedSince } = request
  const keeping = keepingOf(key.agent)
  const copy = findKeptCopy(request)
  const inCopy = copy && { id: key.id, store: copy.folder }
  const compare = (): Standing => (copy ? keeping.compare(key, copy.folder, 'whole') : 'current')
  const standing = isGone ? 'behind' : compare()

  const inStore = isGone ? marks.map(() => false) : keeping.reached(key, marks)
  // What the copy has is either given back to the store, or was taken back on purpose.
  const copyCounts = inCopy && (standing === 'behind' || standing === 'rewritten')
  const kept = copyCounts ? keeping.reached(inCopy, marks) : []
  const source = inCopy && standing === 'behind' ? inCopy : key
  const after = marks.findLast((_, at) => (source === key ? inStore : kept)[at]) ?? null
  const latest = unmarkedSince === null ? [] : saidAfter(keeping, source, null)
  const asideFolder = asideFolderOf(placeOf(request))
  const aside = existsSync(asideFolder) ? readdirSync(asideFolder) : []
  return {
    standing,
    reached: inStore.map((isReached, at) => isReached || Boolean(kept[at])),
    count:
      unmarkedSince === null
        ? { begun: 0, answered: 0 }
        : countTurns(keeping, source, { after, since: unmarkedSince }),
    prompts: latest.filter(({ role }) => role === 'user'),
    rewrittenAt: copy?.rewrittenAt ?? null,
    copiedAt: copy?.madeAt ?? null,
    asideFolder,
    hasOtherLine: aside.some((name) => name.startsWith('other-line')),
    endsLoosely: keeping.endsLoosely?.(key) ?? false,
  }
}

/** Before a resume: gives the store what it has lost, sets aside a copy that has diverged, and trims a loose end. */
export function repairSession(request: CopyAddress & { isGone: boolean }): void {
  const { key, isGone } = request
  const keeping = keepingOf(key.agent)
  const copy = findKeptCopy(request)
  const folder = join(placeOf(request), 'store')
  const standing = (): Standing => (copy ? keeping.compare(key, folder, 'whole') : 'current')
  const before = isGone ? 'behind' : standing()
  if (copy && before === 'diverged') setCopyAside(request, copy)
  if (before !== 'behind' && !keeping.endsLoosely?.(key)) return

  historyOf(key.agent).copy(key, newPlaceAside(placeOf(request), 'damaged'))
  if (isGone) putCopyBack(request, copy)
  if (!isGone || standing() === 'behind' || keeping.endsLoosely?.(key)) keeping.mend(key, folder)
  if (standing() === 'behind') throw new Error(`Session ${key.id} could not be mended.`)
}

/** Whether the store has all that the copy has, and nothing has been set aside with the copy. */
export function isSpare(address: CopyAddress): boolean {
  const copy = findKeptCopy(address)
  if (!copy || existsSync(asideFolderOf(placeOf(address)))) return false
  const standing = keepingOf(copy.agent).compare(address.key, copy.folder, 'whole')
  return standing === 'current' || standing === 'rewritten'
}

export async function isBehind(address: CopyAddress): Promise<boolean> {
  const { key } = address
  const copy = findKeptCopy(address)
  if (!copy || keepingOf(key.agent).compare(key, copy.folder, 'quick') !== 'behind') return false
  return (await findAgent(key.agent)?.findSession(key, {}))?.kind === 'found'
}
