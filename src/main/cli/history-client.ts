// History for the command line: through the host if one runs, and otherwise in this process.

import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { HostClient } from '../../shared/protocol/client'
import type { SessionList, SessionSummary } from '../../shared/protocol/history'
import { HostError, messageOf } from '../../shared/protocol/messages'
import {
  callTo,
  type Handlers,
  type Method,
  type Params,
  parseParams,
} from '../../shared/protocol/methods'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { makePrivateFolder } from '../base/files'
import { localTime } from '../base/local-time'
import { Asks } from '../machine/history/ask'
import { History } from '../machine/history/history'
import { SessionNotes } from '../machine/history/notes'
import { panelessMethods } from '../machine/methods/history-methods'
import { loadState } from '../machine/store/load'
import { acquireHostLock } from '../machine/store/lock'
import type { SessionNote } from '../machine/store/records'
import { Store } from '../machine/store/store'
import { makeRuntimeFolder } from '../platform/paths'
import { offlineContext } from './offline-context'
import { connectFor, remoteOf } from './remote-link'
import { warn } from './stderr'
import { bundleDir, type CommonOptions, connectIfRunning, paths } from './support'

export interface HistoryClient extends Pick<HostClient, 'call'> {
  /** The one that `--host` names, or else all, with this machine first. */
  hosts: string[]
}

export interface SessionOptions extends CommonOptions {
  agent?: string
  store?: string
}

const POLL_MS = 200
const PROGRESS_GAP_MS = 2000
const MAX_CHOICES = 10

/** Only a host writes the database, so this process is one for that moment. */
function saveWithoutHost(note: SessionNote): void {
  const hadRuntime = existsSync(join(paths.runtime, 'host.lock'))
  makeRuntimeFolder(paths)
  makePrivateFolder(paths.home)
  const lock = acquireHostLock(paths)
  try {
    const store = new Store(paths, { recovered: warn, writeProblem: () => {} }, 'command')
    store.stageNote(note)
    const problem = store.close()
    if (problem) throw new HostError('failed', problem)
  } finally {
    lock.releaseRuntimeFile()
    // The next host tells a crash from a reboot by whether this file is there.
    if (!hadRuntime) rmSync(join(paths.runtime, 'host.lock'), { force: true })
    lock.release()
  }
}

function withoutHost(): HistoryClient {
  const { state } = loadState(paths)
  const history = new History(
    { ...offlineContext(), paths, bundleDir, panes: new Map(), ledgers: () => state.ledgers },
    new SessionNotes(state.notes, saveWithoutHost),
  )
  const call = callTo(panelessMethods(history, new Asks(history)) as Handlers<Method>)
  return {
    hosts: [LOCAL_HOST],
    call: async (method, params) => call(method, parseParams(method, params)),
  }
}

export async function openHistory(options: CommonOptions): Promise<HistoryClient> {
  const client = await (remoteOf(options) ? connectFor(options) : connectIfRunning())
  if (!client) return withoutHost()
  const all = [LOCAL_HOST, ...(await client.call('state.get', {})).remotes.map(({ name }) => name)]
  return {
    call: (method, params) => client.call(method, params),
    hosts: options.host ? [options.host] : all,
  }
}

/** Waits for the index, and names what could not be read. The list may be stale. */
export async function indexedList(
  client: HistoryClient,
  request: Params<'history.list'>,
): Promise<SessionList> {
  const on = (request.host ?? LOCAL_HOST) === LOCAL_HOST ? '' : `${request.host}: `
  let list = await client.call('history.list', { ...request, fresh: true })
  for (
    let toldAt = -Infinity;
    !list || list.indexing;
    list = await client.call('history.list', request)
  ) {
    for (let indexing = list?.indexing; indexing; ) {
      if (performance.now() - toldAt > PROGRESS_GAP_MS) {
        warn(`${on}Indexing: ${indexing.done} of ${indexing.total} transcripts.`)
        toldAt = performance.now()
      }
      await delay(POLL_MS)
      indexing = (await client.call('history.list', { host: request.host, limit: 1 }))?.indexing
    }
  }
  for (const problem of list.problems) warn(on + problem)
  return list
}

/** The reason may end in ssh's words, with no full stop, so what follows has its own line. */
export function warnOfOutage(reason: string, consequence: string): void {
  warn(`${reason}\n  ${consequence}`)
}

function warnIfStale({ stale }: SessionList, query?: string): void {
  if (!stale) return
  const searched = query ? ' Only its titles were searched.' : ''
  warnOfOutage(
    stale.reason,
    stale.at
      ? `Its list is from ${localTime(stale.at)}.${searched}`
      : 'Its sessions are not listed.',
  )
}

/** Waits for the index, and says what the list may lack. */
export async function wholeList(
  client: HistoryClient,
  request: Params<'history.list'>,
): Promise<SessionList> {
  const list = await indexedList(client, request)
  warnIfStale(list, request.query)
  return list
}

/** One host's trouble hides no other's answer, unless it is the only one asked. */
export async function fromEachHost<T>(
  client: HistoryClient,
  ask: (host: string) => Promise<T[]>,
): Promise<T[]> {
  const answers = client.hosts.map((host) =>
    ask(host).catch((error: unknown) => {
      if (host === client.hosts[0]) throw error
      warn(`${host}: ${messageOf(error)}`)
      return []
    }),
  )
  return (await Promise.all(answers)).flat()
}

/** By its id, the start of its id, or its title. This machine's sessions come before a remote's. */
export async function findSession(
  client: HistoryClient,
  named: string,
  { agent, store }: SessionOptions,
): Promise<SessionSummary> {
  const unchecked = new Set(client.hosts)
  const onHost = async (host: string): Promise<SessionSummary[]> => {
    const list = await indexedList(client, { host, named, agent })
    const sessions = list.sessions.filter((one) => !store || one.store === store)
    if (!list.stale && list.problems.length === 0) unchecked.delete(host)
    // Whatever is then done with a session of that host fails, and gives the same reason.
    if (sessions.length === 0) warnIfStale(list)
    return sessions
  }
  const [first = LOCAL_HOST] = client.hosts
  const here = await onHost(first)
  const found =
    here.length > 0
      ? here
      : await fromEachHost(client, async (host) => (host === first ? [] : onHost(host)))
  const [session, rival] = found
  const doubt = unchecked.size > 0 ? ' in what could be read' : ''
  if (!session)
    throw new HostError(
      'not-found',
      `No session has the id or title "${named}"${doubt}. A title must be whole: find it with "reprise sessions search".`,
    )
  if (!rival) return session
  const choices = found
    .slice(0, MAX_CHOICES)
    .map((one) => `\n  ${one.id}  ${one.agent}  ${one.host}  ${one.store}  ${one.title}`)
  throw new HostError(
    'invalid',
    `"${named}" names several sessions. Give a whole id, --agent, --host or --store:${choices.join('')}`,
  )
}
