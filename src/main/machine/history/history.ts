// This machine's past conversations. It needs no running host, so the command line can use it too.

import {
  idsOf,
  keyOf,
  type SessionKey,
  type SessionList,
  type SessionSummary,
  type TranscriptPage,
} from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { PaneId } from '../../../shared/protocol/pane'
import { SerialQueue } from '../../base/async'
import type { StatePaths } from '../../platform/paths'
import type { Repair } from '../agent-stores/copies'
import { NoAnswerError } from '../agent-stores/helpers/helper-pool'
import { nameOfStore } from '../agent-stores/lanes'
import type { LivePane } from '../pane/live-pane'
import type { FactSources } from '../plan/sources'
import type { SessionNote } from '../store/records'
import type { Durability } from '../store/store'
import type { Ledgers } from '../store/turns'
import { IndexLink, type Sources } from './index-link'
import type { SessionNotes } from './notes'

const BEHIND_REMARK =
  "The agent's store has lost part of this conversation. Reprise's copy has it, and a resume puts it back."

const REFUSED: Record<keyof SessionSummary['refusals'], string> = {
  resume: 'be resumed',
  ask: 'take a prompt',
  rename: 'be renamed',
  pin: 'be pinned',
  delete: 'be deleted',
  adopt: 'be adopted',
  read: 'be read',
  search: 'be searched',
}

export interface HistoryContext extends FactSources {
  paths: StatePaths
  bundleDir: string
  panes: ReadonlyMap<PaneId, LivePane>
  /** Those of all panes, closed ones too. */
  ledgers(): Ledgers
}

export class History {
  private readonly index: IndexLink
  /** By agent and real path of the store. */
  private readonly changes = new Map<string, SerialQueue>()
  private sources: { value: Sources; madeFrom: unknown[] } | null = null

  constructor(
    readonly context: HistoryContext,
    readonly notes: SessionNotes,
  ) {
    this.index = new IndexLink(context.bundleDir)
  }

  async list(request: Params<'history.list'>): Promise<SessionList | null> {
    const list = await this.index.run(await this.currentSources(), 'list', request)
    if (list.digest === request.unless) return null
    const { named, agent } = request
    if (!named || list.sessions.length > 0) return list
    const deleted = this.context.stores.trash
      .named(named)
      .filter((copy) => !agent || copy.agent === agent)
      .map(
        ({ id }) =>
          `Session ${id} is in the trash. "reprise sessions undelete ${id}" brings it back.`,
      )
    return { ...list, problems: [...deleted, ...list.problems] }
  }

  async read({ session: key, ...page }: Params<'history.read'>): Promise<TranscriptPage> {
    const read = await this.index.run(await this.currentSources(), 'read', { key, page })
    const isBehind = read.after === null && (await this.context.stores.kept.isBehind(key))
    return isBehind ? { ...read, remark: BEHIND_REMARK } : read
  }

  /** The session as it is now, unless the action is one that it refuses. */
  async require(
    key: SessionKey,
    action?: keyof SessionSummary['refusals'],
  ): Promise<SessionSummary> {
    const session = await this.index.run(await this.currentSources(), 'find', keyOf(key))
    if (!session) {
      this.refuseIfSkipped(key)
      throw new HostError('not-found', `Session ${key.id} is no longer in ${key.store}.`)
    }
    const refusal = action && session.refusals[action]
    if (refusal)
      throw new HostError('failed', `Session ${key.id} cannot ${REFUSED[action]}. ${refusal}`)
    return session
  }

  /** Whether the agent's own store has the session, whatever the notes say. */
  async isInStore(key: SessionKey): Promise<boolean> {
    const isThere = await this.index.run(await this.currentSources(), 'isInStore', keyOf(key))
    this.refuseIfSkipped(key)
    return isThere
  }

  /** Keeping, deleting and putting back take turns in each store, so that none undoes another. */
  async inTurn<T>(key: SessionKey, change: () => Promise<T>): Promise<T> {
    const name = `${key.agent} ${await this.context.stores.realPath(key)}`
    const queue = this.changes.get(name) ?? new SerialQueue()
    this.changes.set(name, queue)
    return queue.run(change)
  }

  /** Has the kept copy give the agent's store what that has lost. */
  async putBack(repair: Repair): Promise<void> {
    const { stores, paths } = this.context
    try {
      await this.inTurn(repair, () => stores.kept.repair(repair))
    } catch (error) {
      const message =
        `Reprise's copy still has the conversation, but mending ${nameOfStore(repair)} from it ` +
        `failed: ${messageOf(error)}. That needs room to write there and in ${paths.home}.`
      throw new HostError('failed', message)
    }
  }

  /** The notes for each id that the conversation has had, oldest first. */
  async notesAbout(
    session: SessionKey & Pick<SessionSummary, 'earlierIds'>,
  ): Promise<SessionNote[]> {
    const keys = idsOf(session).map((id) => this.keyOfNote({ ...keyOf(session), id }))
    return (await Promise.all(keys)).flatMap((key) => this.notes.get(key) ?? [])
  }

  async note(key: SessionKey, patch: Partial<SessionNote>, durability?: Durability): Promise<void> {
    this.notes.change(await this.keyOfNote(key), patch, durability)
  }

  stop(): Promise<void> {
    return this.index.stop()
  }

  /** A session's note may have been made through another path to the same store. */
  private async keyOfNote(key: SessionKey): Promise<SessionKey> {
    if (this.notes.get(key)) return key
    const realPath = (one: SessionKey): Promise<string> =>
      this.context.stores.realPath(one).catch(() => one.store)
    for (const note of this.notes.all) {
      const isSameId = note.agent === key.agent && note.id === key.id
      if (isSameId && (await realPath(note)) === (await realPath(key))) return note
    }
    return key
  }

  private refuseIfSkipped(key: SessionKey): void {
    if (this.index.isSkipping(key.store)) throw new NoAnswerError(nameOfStore(key))
  }

  private async currentSources(): Promise<Sources> {
    const { login, settings, paths } = this.context
    const env = await login.base()
    const folders = settings().historyFolders
    const madeFrom = [env, folders, this.notes.revision]
    if (this.sources?.madeFrom.every((part, at) => part === madeFrom[at])) return this.sources.value
    const notes = this.notes.shown
    const used = new Map(notes.map(({ agent, store }) => [`${agent} ${store}`, { agent, store }]))
    const places = { env, folders, used: [...used.values()] }
    const value = { indexFile: paths.historyIndex, keptFolder: paths.kept, places, notes }
    this.sources = { value, madeFrom }
    return value
  }
}
