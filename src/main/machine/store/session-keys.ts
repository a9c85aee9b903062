import type { SessionKey } from '../../../shared/protocol/history'
import { canonical } from '../../platform/paths'
import type { PaneRecord } from './records'

const realStores = new Map<string, string>()

/** Touches no file, so two paths to one store give two texts. */
export function literalKey({ agent, store, id }: SessionKey): string {
  return JSON.stringify([agent, store, id])
}

/** The same for every path to a store. It blocks on a dead mount: see `AgentStores.realPath`. */
export function keyText(key: SessionKey): string {
  const real = realStores.get(key.store) ?? canonical(key.store)
  realStores.set(key.store, real)
  return literalKey({ ...key, store: real })
}

/** Null until the pane has a conversation. */
export function keyOfRecord({ launch, session }: PaneRecord): SessionKey | null {
  if (!launch || !session?.hadTurn || !session.store) return null
  return { agent: launch.agent, store: session.store, id: session.id }
}
