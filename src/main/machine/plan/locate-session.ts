// Finds where a record's session is stored, for a call that reads its transcript.
import type { AgentDescriptor } from '../../agents/descriptor'
import type { LocatedSession } from '../../agents/history-contract'
import { findAgent } from '../../agents/lookup'
import { applyRecorded } from '../environment/variables'
import type { PaneRecord } from '../store/records'
import type { FactSources } from './sources'

/** Null when the record has no session, or its agent has no store. Rejects if the store cannot be read. */
export async function locateSession(
  { stores, login }: Pick<FactSources, 'stores' | 'login'>,
  { launch, session }: Pick<PaneRecord, 'launch' | 'session'>,
): Promise<{ descriptor: AgentDescriptor; session: LocatedSession } | 'missing' | null> {
  const descriptor = launch && findAgent(launch.agent)
  if (!descriptor || !session) return null
  const env = applyRecorded(await login.base(), launch.env)
  const lookup = await stores.findSessionOrThrow(descriptor, session, env, launch.cwd)
  if (lookup.kind === 'unreadable') throw new Error(lookup.cause)
  if (lookup.kind !== 'found') return lookup.kind === 'missing' ? 'missing' : null
  const place = { program: [], args: [], cwd: launch.cwd, env }
  const store = lookup.session.store ?? (await stores.storeOf(descriptor, place))
  return { descriptor, session: { id: lookup.session.id, store } }
}
