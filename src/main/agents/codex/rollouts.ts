// Finds rollouts, which are Codex's transcripts, by their names. A thread's first rollout is
// `sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl`. Each rewind begins another, in that day's folder,
// named `rollout-TIME-THREAD_ID.jsonl`. Archiving moves them all to `archived_sessions`. Codex may
// compress a rollout that is a week old into `NAME.jsonl.zst`, and undoes that before it appends.
import { join } from 'node:path'
import { namesIn } from '../kit/files'

export interface Rollout {
  file: string
  thread: string
  /** The thread's id, for its first rollout. Ids begin with the time, so later ones sort later. */
  id: string
  isArchived: boolean
  isCompressed: boolean
}

export const DATE_LEVELS = 3

const ID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const NAME = new RegExp(`^rollout-.*-(${ID})(?:_(${ID}))?\\.jsonl(\\.zst)?$`)

type ListFolder = (folder: string) => string[]

export function parseName(name: string): Omit<Rollout, 'file' | 'isArchived'> | null {
  const [, thread, id = thread, compressed] = NAME.exec(name) ?? []
  return thread && id ? { thread, id, isCompressed: compressed !== undefined } : null
}

/** One list for each folder that has rollouts, the latest day first. */
export function* rolloutsByDay(
  store: string,
  area: 'sessions' | 'archived_sessions',
  list: ListFolder = namesIn,
  onListed: (folder: string, names: string[]) => void = () => {},
): Generator<Rollout[]> {
  const isArchived = area === 'archived_sessions'
  function* walk(folder: string, names: string[]): Generator<Rollout[]> {
    onListed(folder, names)
    const rollouts = names.flatMap((name) => {
      const parsed = parseName(name)
      return parsed ? { ...parsed, file: join(folder, name), isArchived } : []
    })
    if (rollouts.length > 0) yield rollouts
    const dated = names.filter((name) => /^\d+$/.test(name))
    for (const name of dated.sort().reverse())
      yield* walk(join(folder, name), list(join(folder, name)))
  }
  yield* walk(join(store, area), namesIn(join(store, area)))
}

/** Oldest first, and each id once: a rollout may be there twice while Codex moves or compresses it. */
export function inOrder(rollouts: Rollout[]): Rollout[] {
  const rank = ({ isArchived, isCompressed }: Rollout): number => 2 * +isArchived + +isCompressed
  const bestLast = rollouts.toSorted((a, b) => rank(b) - rank(a))
  const age = ({ id, thread }: Rollout): string => (id === thread ? '' : id)
  return [...new Map(bestLast.map((rollout) => [rollout.id, rollout])).values()].sort((a, b) =>
    age(a) < age(b) ? -1 : 1,
  )
}

/** The files that `inOrder` leaves out. Codex reads a plain file, even an empty one, before a compressed one. */
export function hiddenAmong(rollouts: Rollout[]): Rollout[] {
  const read = new Set(inOrder(rollouts))
  return rollouts.filter((rollout) => !read.has(rollout))
}

/** Lists a store's folders from today backwards, only as far as each question needs. For one use. */
export class RolloutFinder {
  private readonly days: Generator<Rollout[]>
  private readonly listed: Rollout[] = []
  private archive: Rollout[] | undefined

  constructor(readonly store: string) {
    this.days = rolloutsByDay(store, 'sessions')
  }

  /** Includes every rollout that was begun since this thread was. */
  since(thread: string): Rollout[] {
    const isListed = this.listed.some(({ id }) => id === thread)
    // Folders go by local time, so after a move westwards a later rollout can be in an earlier one.
    if (!isListed && this.listUntil(thread)) this.listNextDay()
    return [...this.listed, ...this.archived()]
  }

  /** Oldest first. */
  ofThread(thread: string): Rollout[] {
    return inOrder(this.since(thread).filter((rollout) => rollout.thread === thread))
  }

  byId(id: string): Rollout | undefined {
    const among = (rollouts: Rollout[]): Rollout | undefined =>
      inOrder(rollouts.filter((rollout) => rollout.id === id))[0]
    return among(this.listed) ?? among(this.listUntil(id) ?? this.archived())
  }

  /** @returns the day that has the rollout */
  private listUntil(id: string): Rollout[] | null {
    for (let day = this.listNextDay(); day; day = this.listNextDay())
      if (day.some((rollout) => rollout.id === id)) return day
    return null
  }

  private listNextDay(): Rollout[] | undefined {
    const day: Rollout[] | undefined = this.days.next().value
    for (const rollout of day ?? []) this.listed.push(rollout)
    return day
  }

  private archived(): Rollout[] {
    this.archive ??= [...rolloutsByDay(this.store, 'archived_sessions')].flat()
    return this.archive
  }
}
