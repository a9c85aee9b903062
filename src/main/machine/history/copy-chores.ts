// Making a kept copy, and emptying the trash.
import { keyOf, type SessionKey, TRASH_DAYS } from '../../../shared/protocol/history'
import { findAgent } from '../../agents/lookup'
import type { Kept, Stretch } from '../agent-stores/kept-copy'
import type { Trash } from '../agent-stores/trash'
import type { FactSources } from '../plan/sources'

/** Null when the store lacks the session. @param stretch where to count turns that have no mark yet */
export async function keepCopy(
  { stores, login }: Pick<FactSources, 'stores' | 'login'>,
  key: SessionKey,
  stretch: Stretch | null = null,
): Promise<Kept | null> {
  const agent = findAgent(key.agent)
  if (!agent?.keeping) return null
  const lookup = await stores.findSessionOrThrow(agent, keyOf(key), await login.base())
  return lookup.kind === 'found' ? stores.kept.keep(key, lookup.title, stretch) : null
}

export async function emptyOldTrash(trash: Trash): Promise<void> {
  const limit = Date.now() - TRASH_DAYS * 24 * 60 * 60 * 1000
  for (const copy of trash.list()) if (copy.madeAt < limit) await trash.discard(copy)
}
