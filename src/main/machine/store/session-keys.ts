import type { SessionKey } from '../../../shared/protocol/history'
import { canonical } from '../../platform/paths'
import type { PaneRecord } from './records'

const realStores = new Map<string, string>()

/** The same for every path to a store. */
export function keyText({ agent, store, id }: SessionKey): string {
  const real = realStores.get(store) ?? canonical(store)
  realStores.set(store, real)
  return JSON.stringify([agent, real, id])
}

/** Null until the pane has a conversation. */
export function keyOfRecord({ launch, session }: PaneRecord): SessionKey | null {
  if (!launch || !session?.hadTurn || !session.store) return null
  return { agent: launch.agent, store: session.store, id: session.id }
}
