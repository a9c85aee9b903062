import type { Tokens } from '../../../shared/protocol/pane'
import { locateSession } from '../plan/locate-session'
import type { FactSources } from '../plan/sources'
import type { PaneRecord } from '../store/records'

/** Null when there is no transcript yet, or it has no counts. */
export async function tokensOf(sources: FactSources, record: PaneRecord): Promise<Tokens | null> {
  const found = await locateSession(sources, record)
  if (found === null || found === 'missing') return null
  return sources.stores.countTokens(found.descriptor, found.session)
}
