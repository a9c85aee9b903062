// This machine's past conversations. It needs no running host, so the command line can use it too.

import { join } from 'node:path'
import {
  keyOf,
  type SessionKey,
  type SessionList,
  type SessionSummary,
  type TranscriptPage,
} from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { PaneId } from '../../../shared/protocol/pane'
import { SerialQueue } from '../../base/async'
import type { StatePaths } from '../../platform/paths'
import { SessionCopies } from '../agent-stores/copies'
import type { LivePane } from '../pane/live-pane'
import type { FactSources } from '../plan/sources'
import type { SessionNotes } from './notes'
import { type Jobs, WorkerLink } from './worker-link'

export interface HistoryContext extends FactSources {
  paths: StatePaths
  bundleDir: string
  panes: ReadonlyMap<PaneId, LivePane>
}

export class History {
  readonly trash: SessionCopies
  /** Keeping, deleting and putting back, so that none of them undoes another. */
  readonly changes = new SerialQueue()
  private readonly worker: WorkerLink
  private setupFrom: unknown[] = []

  constructor(
    readonly context: HistoryContext,
    readonly notes: SessionNotes,
  ) {
    const { historyIndex: index, kept, trash } = context.paths
    this.trash = new SessionCopies(trash)
    this.worker = new WorkerLink(join(context.bundleDir, 'history-worker.cjs'), {
      index,
      kept,
      trash,
    })
  }

  /** Runs a job on the index's thread. */
  async run<J extends keyof Jobs>(
    job: J,
    ...args: Parameters<Jobs[J]>
  ): Promise<ReturnType<Jobs[J]>> {
    const env = await this.context.login.base()
    const folders = this.context.settings().historyFolders
    const from = [env, folders, this.notes.revision]
    if (from.some((part, at) => part !== this.setupFrom[at])) {
      const notes = this.notes.shown
      const used = new Map(notes.map(({ agent, store }) => [`${agent} ${store}`, { agent, store }]))
      this.worker.setup = { places: { env, folders, used: [...used.values()] }, notes }
      this.setupFrom = from
    }
    return this.worker.run(job, ...args)
  }

  async list(request: Params<'history.list'>): Promise<SessionList | null> {
    const list = await this.run('list', request)
    return list.digest === request.unless ? null : list
  }

  read({ session, ...page }: Params<'history.read'>): Promise<TranscriptPage> {
    return this.run('read', session, page)
  }

  /** The session as it is now, unless the action is one that it refuses. */
  async require(
    key: SessionKey,
    action?: keyof SessionSummary['refusals'],
  ): Promise<SessionSummary> {
    const session = await this.run('find', keyOf(key))
    if (!session)
      throw new HostError('not-found', `Session ${key.id} is no longer in ${key.store}.`)
    const refusal = action && session.refusals[action]
    if (refusal) throw new HostError('failed', `Session ${key.id} does not allow that. ${refusal}`)
    return session
  }

  putBack(key: SessionKey): Promise<void> {
    return this.changes.run(() => this.run('putBack', 'kept', key))
  }

  stop(): Promise<void> {
    return this.worker.stop()
  }
}
