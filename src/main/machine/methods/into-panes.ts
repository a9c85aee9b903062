// Brings a conversation into a pane: from History, or from the terminal where it is running.

import type { SessionSummary } from '../../../shared/protocol/history'
import { idsOf, keyOf, paneOfSession } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { requireFolder } from '../../platform/folders'
import type { History } from '../history/history'
import { findOutsideAgents } from '../history/outside-agents'
import { recordOfSession } from '../history/session-record'
import { endProcesses, usualGrace } from '../launch/end-processes'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'

/** Each spelling of the session's store, among the panes that have a session of its id. */
async function pathsToStore(
  history: History,
  panes: PaneSet,
  session: SessionSummary,
): Promise<Set<string>> {
  const realPath = (store: string): Promise<string> =>
    history.context.stores.realPath({ agent: session.agent, store })
  const paths = new Set([session.store])
  for (const { record } of panes.all()) {
    const { id = '', store } = record.session ?? {}
    if (!store || paths.has(store) || !idsOf(session).includes(id)) continue
    if ((await realPath(store)) === (await realPath(session.store))) paths.add(store)
  }
  return paths
}

/** Goes to the pane that has the session, if there is one, and wakes it. */
export async function resumeSession(
  history: History,
  panes: PaneSet,
  request: Params<'history.resume'>,
): Promise<LivePane> {
  const session = await history.require(keyOf(request.session), 'resume')
  const chosen = request.cwd && (await requireFolder(request.cwd))
  const cwd = chosen ?? session.cwd
  const record = cwd ? await recordOfSession(history, session, cwd, request.paneId) : null

  const sameStore = await pathsToStore(history, panes, session)
  // No waiting from here until the pane exists, or a double click would make two.
  const inStore = panes.all().filter(({ record }) => sameStore.has(record.session?.store ?? ''))
  const holder = panes.get(
    paneOfSession(
      inStore.map(({ view }) => view),
      session,
    )?.id ?? request.paneId,
  )
  if (holder) {
    await holder.run({ kind: 'retry', cwd: chosen })
    return holder
  }
  if (record) {
    const pane = panes.add(record, {})
    await pane.run({ kind: 'retry', cwd: chosen })
    return pane
  }
  throw new HostError(
    'invalid',
    `No folder is recorded for session ${session.id}. Choose one for it, as with --cwd DIR.`,
  )
}

export async function adoptAgent(
  history: History,
  panes: PaneSet,
  { pid, sessionId, paneId }: Params<'adopt.move'>,
): Promise<LivePane> {
  const known = panes.get(paneId)
  if (known) return known
  const found = (await findOutsideAgents(history.context)).find(({ shown }) => shown.pid === pid)
  if (!found)
    throw new HostError('not-found', `Process ${pid} is not an agent that runs outside Reprise.`)
  const { shown, record, command, invocation, process } = found
  if (!record) throw new HostError('failed', `Process ${pid} was left running. ${shown.refusal}`)
  if (shown.sessionId !== sessionId)
    throw new HostError(
      'failed',
      `Process ${pid} has moved to another session, and was left running.`,
    )
  const agent = { pid, reporter: null, descriptor: command.agent, invocation }
  // The pane is stored before the agent is stopped for it.
  const pane = panes.add({ ...record, id: paneId }, {})
  await Promise.all([
    pane.hold(() =>
      endProcesses(history.context.stores, {
        roots: [process],
        terminal: null,
        agent,
        timeLeft: usualGrace(),
        endsDaemon: true,
      }),
    ),
    pane.run({ kind: 'retry' }),
  ])
  return pane
}
