// Compares a session's files with their copy, and brings either side up to the other.
import { existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { makePrivateFolder } from '../../../base/files'
import type { LocatedSession } from '../../history-contract'
import type { Care, Standing } from '../../keeping-contract'
import { copyFile, isCopied } from '../copy-files'
import { isPacked, otherName, plainName } from '../file-bytes'
import { unlessMissing } from '../files'
import { type Item, inventoryOf, type Pair, pairUp } from './inventory'
import type { KeptLayout } from './layout'
import { isLog, type Log, withLog } from './log-bytes'
import { hasContextAfter, judgeLog, type Verdict } from './log-standing'
import {
  extendLog,
  hasLooseEnd,
  replaceLog,
  restoreLog,
  trimLooseEnd,
  unpackLog,
} from './log-writes'
import { harmTo, keepSideFile } from './side-files'
import { syncFoldersAbove } from './sync-files'

const WORST_FIRST: Standing[] = ['diverged', 'behind', 'rewritten']

function withLogs<T>(stored: string, kept: string, use: (store: Log, copy: Log) => T): T {
  return withLog(stored, (store) => withLog(kept, (copy) => use(store, copy)))
}

/** True if all that differs lies beyond the part of the log that this session reads. */
function isBeyond({ from }: Verdict, { end = Infinity }: Item): boolean {
  return from !== null && from >= end
}

function lacks(layout: KeptLayout, item: Item, target: string, toStore: string): boolean {
  const answer = item.isShared ? layout.lacks?.({ file: item.file, target, toStore }) : undefined
  return answer ?? !existsSync(target)
}

function standingOf(layout: KeptLayout, { kept, stored }: Pair, care: Care): Standing {
  if (kept.role === 'other' && (kept.isShared || !isLog(stored))) return 'current'
  // Agents remove some files themselves, such as finished tasks and old subagents' logs.
  if (!existsSync(stored)) return kept.role === 'other' ? 'current' : 'behind'
  if (!isLog(stored)) return harmTo(stored, kept.file) === 'none' ? 'current' : 'behind'
  if (care === 'quick' && kept.role === 'other' && isCopied(stored, kept.file)) return 'current'
  const verdict = withLogs(stored, kept.file, (store, copy) => judgeLog(layout, store, copy, care))
  const isUnmarked = verdict.standing === 'rewritten' && kept.role !== 'transcript'
  return isUnmarked || isBeyond(verdict, kept) ? 'current' : verdict.standing
}

/** True if the store has lost the copy's last transcript, and has taken turns in another. */
function wentOnElsewhere(layout: KeptLayout, inStore: Item[], pairs: Pair[]): boolean {
  const [tip, keptTip] = [inStore.at(-1), pairs.at(-1)]
  if (tip?.role !== 'transcript' || keptTip?.kept.role !== 'transcript') return false
  if (tip.isShared || existsSync(keptTip.stored)) return false
  const kept = pairs.find(({ stored }) => stored === tip.file)?.kept
  const known = kept ? withLog(kept.file, (log) => log.wholeEnd()) : 0
  return withLog(tip.file, (log) =>
    hasContextAfter(log, known, (line) => layout.isContext(line, tip.file)),
  )
}

function survey(layout: KeptLayout, session: LocatedSession, copyStore: string): [Item[], Pair[]] {
  const inStore = inventoryOf(layout, session)
  const inCopy = inventoryOf(layout, { id: session.id, store: copyStore })
  return [inStore, pairUp(session, inStore, inCopy)]
}

export function compare(
  layout: KeptLayout,
  session: LocatedSession,
  copyStore: string,
  care: Care,
): Standing {
  const [inStore, pairs] = survey(layout, session, copyStore)
  if (wentOnElsewhere(layout, inStore, pairs)) return 'diverged'
  const standings = pairs.map((pair) => standingOf(layout, pair, care))
  return WORST_FIRST.find((standing) => standings.includes(standing)) ?? 'current'
}

function keepLog(
  layout: KeptLayout,
  item: Item,
  target: string,
  care: Care,
  onRewrite?: () => void,
): void {
  if (!existsSync(target)) {
    replaceLog(item.file, target)
    return
  }
  if (care === 'quick' && item.role === 'other' && isCopied(item.file, target)) return
  withLogs(item.file, target, (store, copy) => {
    const verdict = judgeLog(layout, store, copy, care)
    const { standing, from, canRestore } = verdict
    const isShort = standing === 'behind' || standing === 'diverged'
    if (isShort && !isBeyond(verdict, item))
      throw new Error(`${item.file} lacks turns that its copy has, so the copy was left as it is.`)
    if (standing === 'rewritten' && item.role === 'transcript' && !isBeyond(verdict, item))
      onRewrite?.()
    if (from === null) extendLog(store, copy)
    else if (!canRestore) replaceLog(item.file, target)
  })
}

/** Has the copy follow a file that the agent has moved or removed. @returns the paths that changed */
function follow({ kept, stored }: Pair, store: string, copyStore: string): string[] {
  // A copy's logs stay plain, so that each turn can be appended.
  const target = join(copyStore, plainName(relative(store, stored)))
  if (target !== kept.file) {
    if (isPacked(kept.file)) unpackLog(kept.file)
    makePrivateFolder(dirname(target))
    renameSync(plainName(kept.file), target)
    return [kept.file, target]
  }
  // A folder that went as a whole was cleaned up for its age, and a copy is there to outlast that.
  if (kept.role !== 'other' || isLog(stored) || existsSync(stored) || !existsSync(dirname(stored)))
    return []
  rmSync(kept.file)
  return [kept.file]
}

export function advance(
  layout: KeptLayout,
  session: LocatedSession,
  copyStore: string,
  care: Care,
  onRewrite?: () => void,
): void {
  const [inStore, pairs] = survey(layout, session, copyStore)
  const changed = pairs.flatMap((pair) => follow(pair, session.store, copyStore))
  const targetOf = ({ path }: Item): string => join(copyStore, plainName(path))
  const failures: unknown[] = []
  // The first copy of thousands of side files is slow, and the turns must not wait for it.
  const isOther = ({ role }: Item): number => Number(role === 'other')
  for (const item of inStore.toSorted((a, b) => isOther(a) - isOther(b))) {
    const keep = (): void =>
      isLog(item.file)
        ? keepLog(layout, item, targetOf(item), care, onRewrite)
        : keepSideFile(item.file, targetOf(item), care)
    try {
      // The agent is running, and may have removed a side file since it was listed.
      if (item.role === 'other') unlessMissing(keep)
      else keep()
    } catch (error) {
      // One file that cannot be copied must not cost the copy its turns.
      failures.push(error)
    }
  }
  syncFoldersAbove([...changed, ...inStore.map(targetOf)], copyStore)
  if (failures.length > 0) throw failures[0]
}

/** A transcript also gets its bookkeeping back, since a hole there can hide the turns from the agent. */
function mendLog(layout: KeptLayout, stored: string, kept: Item): void {
  withLogs(stored, kept.file, (store, copy) => {
    const { standing, from, linesUp, canRestore } = judgeLog(layout, store, copy, 'whole')
    if (standing === 'behind' || (canRestore && kept.role === 'transcript'))
      restoreLog(store, copy, from ?? 0, linesUp)
  })
}

function mendFile(layout: KeptLayout, { kept, stored }: Pair, store: string): void {
  if (kept.role === 'other' && (kept.isShared || !existsSync(stored))) return
  if (lacks(layout, kept, stored, store)) (isLog(stored) ? replaceLog : copyFile)(kept.file, stored)
  if (!existsSync(stored)) return
  if (isLog(stored)) {
    mendLog(layout, stored, kept)
    return
  }
  const harm = harmTo(stored, kept.file)
  if (harm === 'broken' || (harm === 'shorter' && kept.role === 'needed'))
    copyFile(kept.file, stored)
}

/** The transcript to which the agent would append. */
function tipOf(layout: KeptLayout, session: LocatedSession): string | null {
  const last = inventoryOf(layout, session).at(-1)
  return last?.role === 'transcript' && !last.isShared ? last.file : null
}

export function endsLoosely(layout: KeptLayout, session: LocatedSession): boolean {
  const tip = tipOf(layout, session)
  return tip !== null && hasLooseEnd(tip, (line) => layout.isContext(line, tip))
}

export function mend(layout: KeptLayout, session: LocatedSession, copyStore: string): void {
  const [, pairs] = survey(layout, session, copyStore)
  for (const pair of pairs) mendFile(layout, pair, session.store)
  const tip = tipOf(layout, session)
  if (tip) trimLooseEnd(tip, (line) => layout.isContext(line, tip))
  syncFoldersAbove(
    pairs.map(({ stored }) => stored),
    session.store,
  )
}

/** A longer file that is there already has grown since, so it is only mended, never replaced. */
function copyOrMend(layout: KeptLayout, item: Item, target: string): void {
  const { file } = item
  const there = statSync(target, { throwIfNoEntry: false })
  // A second form of one log would hide the first form, or be hidden by it.
  if (!there && isLog(file) && existsSync(otherName(target)))
    mendLog(layout, otherName(target), item)
  else if (!there || there.size <= statSync(file).size) copyFile(file, target)
  else if (isLog(file)) mendLog(layout, target, item)
  else if (harmTo(target, file) === 'broken') copyFile(file, target)
}

/** Byte for byte, damaged files too. A shared file that `toStore` has is never replaced. */
export function copyWhole(layout: KeptLayout, session: LocatedSession, toStore: string): void {
  const items = inventoryOf(layout, session).map((item) => ({
    item,
    target: join(toStore, item.path),
  }))
  // `lacks` can refuse the whole copy, so it is asked before anything is written.
  const wanted = items.filter(
    ({ item, target }) => !item.isShared || lacks(layout, item, target, toStore),
  )
  for (const { item, target } of wanted) copyOrMend(layout, item, target)
  syncFoldersAbove(
    wanted.map(({ target }) => target),
    toStore,
  )
}
