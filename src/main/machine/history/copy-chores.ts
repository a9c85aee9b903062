// Making a kept copy, and emptying the trash.
import { keyOf, type SessionKey, TRASH_DAYS } from '../../../shared/protocol/history'
import { findAgent } from '../../agents/lookup'
import type { SessionCopies } from '../agent-stores/copies'
import type { FactSources } from '../plan/sources'

/** A transcript that has been emptied is not found, and so never replaces a good copy. */
export async function keepCopy(
  { stores, login }: Pick<FactSources, 'stores' | 'login'>,
  key: SessionKey,
): Promise<void> {
  const agent = findAgent(key.agent)
  if (!agent?.history) return
  const lookup = await stores.findSessionOrThrow(agent, keyOf(key), await login.base())
  if (lookup.kind === 'found') await stores.kept.make(key, lookup.title)
}

export async function emptyOldTrash(trash: SessionCopies): Promise<void> {
  const limit = Date.now() - TRASH_DAYS * 24 * 60 * 60 * 1000
  for (const copy of trash.list()) if (copy.madeAt < limit) await trash.discard(copy)
}
