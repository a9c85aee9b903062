// Asks the store of a pane's agent about a prompt.
import type { PromptInStore, PromptQuery } from '../agent-stores/prompt-lookup'
import { locateSession } from '../plan/locate-session'
import type { FactSources } from '../plan/sources'
import type { PaneRecord } from '../store/records'

const UNKNOWN: PromptInStore = { isHeld: null, answer: null }

/** Never rejects: a store that fails or does not answer cannot tell. */
export async function findInStore(
  sources: FactSources,
  record: Pick<PaneRecord, 'launch' | 'session'>,
  query: Omit<PromptQuery, 'session'>,
): Promise<PromptInStore> {
  try {
    const found = await locateSession(sources, record)
    // Many agents store a session only with its first prompt.
    if (found === 'missing')
      return record.session?.hadTurn ? UNKNOWN : { ...UNKNOWN, isHeld: false }
    if (found === null) return UNKNOWN
    return await sources.stores.lookUpPrompt(found.descriptor, { ...query, session: found.session })
  } catch {
    return UNKNOWN
  }
}
