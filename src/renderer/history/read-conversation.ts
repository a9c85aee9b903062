import type { Pane } from '../../shared/protocol/pane'
import { showInfo } from '../base/toast-store'
import { callHost } from '../host/connection'
import { openReader } from './history-store'

/** Opens a pane's transcript, at its best match for `query`, or else at its end. */
export async function readConversation(
  { host, agent, sessionId }: Pane,
  query?: string,
): Promise<void> {
  if (!agent || !sessionId) return
  const own = await callHost('history.list', { host, agent, named: sessionId, fresh: true })
  if (!own) return
  const [session] = own.sessions
  if (!session) return showInfo('It has had no turn yet, or Reprise cannot read its store.')
  const found = query?.trim()
    ? await callHost('history.list', { host, agent, query, folder: session.cwd ?? undefined })
    : null
  const match = found?.sessions.find(({ id }) => id === session.id)
  if (found && !match) showInfo(`"${query}" was not found in the conversation.`)
  openReader(match ?? session)
}
