import type { SessionSummary } from '../../shared/protocol/history'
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
  if (!(await readAtBestMatch(session, query ?? ''))) openReader(session)
}

/** @returns whether the conversation has a match; if not, the user has been told */
export async function readAtBestMatch(session: SessionSummary, query: string): Promise<boolean> {
  if (!query.trim()) return false
  const { host, agent, cwd } = session
  const found = await callHost('history.list', { host, agent, query, folder: cwd ?? undefined })
  const match = found?.sessions.find(({ id }) => id === session.id)
  if (match) openReader(match)
  else if (found) showInfo(`"${query}" was not found in the conversation.`)
  return match !== undefined
}
