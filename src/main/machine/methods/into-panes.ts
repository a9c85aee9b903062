// Brings a conversation into a pane: from History, or from the terminal where it is running.
import { keyOf, paneOfSession } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { requireFolder } from '../../base/folders'
import { canonical } from '../../platform/paths'
import type { HostContext } from '../context'
import { findOutsideAgents } from '../history/outside-agents'
import { recordOfSession } from '../history/session-record'
import { endProcesses, graceFromNow } from '../launch/end-processes'
import { refuseWhileStopping } from '../pane/create-pane'
import { type LivePane, outcome } from '../pane/live-pane'
import type { Services } from '../services'
import type { PaneRecord } from '../store/records'

/** The pane is stored before anything is started or stopped for it. */
async function openPane(
  host: HostContext,
  { panes, resumer }: Services,
  record: PaneRecord,
  first?: () => Promise<void>,
): Promise<LivePane> {
  refuseWhileStopping(host)
  const pane = panes.add(
    record,
    {},
    outcome('pending', { queued: true, message: 'Waiting to start…' }),
  )
  await pane.lifecycle.run(async () => {
    await first?.()
    await resumer.resume(pane, {})
  })
  return pane
}

/** Goes to the pane that has the session, if there is one, and wakes it. */
export async function resumeSession(
  host: HostContext,
  services: Services,
  request: Params<'history.resume'>,
): Promise<LivePane> {
  const { history, actions } = services
  const session = await history.require(keyOf(request.session), 'resume')
  const chosen = request.cwd && (await requireFolder(request.cwd))
  const cwd = chosen ?? session.cwd
  const record = cwd ? await recordOfSession(history, session, cwd, request.paneId) : null

  // No waiting from here until the pane exists, or a double click would make two.
  const inStore = Object.values(host.feed.state.panes).filter(({ id }) => {
    const store = host.panes.get(id)?.record.session?.store
    return store && canonical(store) === canonical(session.store)
  })
  const holder = host.panes.get(paneOfSession(inStore, session)?.id ?? request.paneId)
  if (holder) {
    await actions.retry(holder, { cwd: chosen })
    return holder
  }
  if (record) return openPane(host, services, record)
  throw new HostError(
    'invalid',
    `No folder is recorded for session ${session.id}. Choose one for it.`,
  )
}

export async function adoptAgent(
  host: HostContext,
  services: Services,
  { pid, sessionId, paneId }: Params<'adopt.move'>,
): Promise<LivePane> {
  const known = host.panes.get(paneId)
  if (known) return known
  const found = (await findOutsideAgents(host)).find(({ shown }) => shown.pid === pid)
  if (!found)
    throw new HostError('not-found', `Process ${pid} is not an agent that runs outside Reprise.`)
  const { shown, record, command, invocation } = found
  if (!record) throw new HostError('failed', `Process ${pid} was left running. ${shown.refusal}`)
  if (shown.sessionId !== sessionId)
    throw new HostError(
      'failed',
      `Process ${pid} has moved to another session, and was left running.`,
    )
  const agent = { pid, reporter: null, descriptor: command.agent, invocation }
  return openPane(host, services, { ...record, id: paneId }, () =>
    endProcesses({ roots: [pid], session: null, agent, timeLeft: graceFromNow() }),
  )
}
