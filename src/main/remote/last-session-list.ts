// A remote's list of sessions as last seen, to show while it is out of reach.
import { rmSync } from 'node:fs'
import * as z from 'zod'
import {
  isInFolder,
  type SessionList,
  type SessionSummary,
  sessionsNamed,
} from '../../shared/protocol/history'
import { sessionListSchema } from '../../shared/protocol/history-schemas'
import type { Params } from '../../shared/protocol/methods'
import { parseJson, textOrEmpty } from '../agents/kit/files'
import { writePrivateFile } from '../base/files'
import { Haystack, parseQuery } from '../machine/history/index/query'

const KEPT_SESSIONS = 1000
/** While an agent works its list changes every second. */
const SAVE_GAP_MS = 30_000

const lastList = z.object({ at: z.number(), list: sessionListSchema })
type LastList = z.infer<typeof lastList>

function identityOf({ agent, store, earlierIds, id }: SessionSummary): string {
  return JSON.stringify([agent, store, earlierIds[0] ?? id])
}

export class LastSessionList {
  private known: (LastList & { savedAt: number; savedIds: string }) | undefined

  constructor(private readonly file: string) {}

  /** @param list null when it has not changed */
  remember(
    { query, named, agent, folder }: Params<'history.list'>,
    list: SessionList | null,
  ): void {
    if (query || named || agent || folder) return
    const { known } = this
    const at = Date.now()
    if (known) known.at = at
    if (!list) return
    const listed = new Set(list.sessions.map(identityOf))
    // A list that is cut short, or not yet indexed, does not show that older sessions have gone.
    const earlier = list.hasMore || list.indexing ? (this.last()?.list.sessions ?? []) : []
    const cutAt = list.sessions.findLast(({ pinned }) => !pinned)?.updatedAt ?? Infinity
    const beyond = earlier.filter((one) => one.pinned || one.updatedAt <= cutAt)
    const sessions = [...list.sessions, ...beyond.filter((one) => !listed.has(identityOf(one)))]
    const last = { at, list: { ...list, sessions: sessions.slice(0, KEPT_SESSIONS) } }
    const ids = last.list.sessions
      .map(({ id, title }) => id + title)
      .sort()
      .join()
    const isDue = known?.savedIds !== ids || at - known.savedAt > SAVE_GAP_MS
    this.known = { ...last, savedIds: ids, savedAt: isDue ? at : known.savedAt }
    try {
      if (isDue) writePrivateFile(this.file, JSON.stringify(last))
    } catch {
      // The store reports a full disk, and the list in memory serves until a restart.
    }
  }

  /** Only titles are searched. */
  stale({ query = '', named, agent, folder }: Params<'history.list'>, reason: string): SessionList {
    const last = this.last()
    const terms = parseQuery(query)
    const sessions = (last?.list.sessions ?? [])
      .filter((one) => (!agent || one.agent === agent) && (!folder || isInFolder(one.cwd, folder)))
      .filter(({ title }) => terms.every((term) => new Haystack(title).has(term)))
    return {
      sessions: named ? sessionsNamed(sessions, named) : sessions,
      hasMore: false,
      indexing: null,
      problems: [],
      stale: { at: last?.at ?? null, reason },
      digest: `stale ${reason}`,
    }
  }

  forget(): void {
    rmSync(this.file, { force: true })
  }

  private last(): LastList | null | undefined {
    return this.known ?? parseJson(textOrEmpty(this.file), lastList)
  }
}
