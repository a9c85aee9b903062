// A store is the local backend's folder. It has a folder for each conversation and a file for each agent.
import { join, resolve } from 'node:path'
import { type Place, type StoreVariables, storeNamedBy } from '../kit/store-location'

export const USUAL_STORE = 'lc-local-backend'
export const TRANSCRIPT = 'messages.jsonl'

/** An agent's default conversation has no id of its own, so it goes by the agent's. */
export const LOCAL_ID = /^(local-conv-|agent-local-)[0-9a-f][0-9a-f-]*$/
/** Also takes the ids of Letta Cloud, and of other Letta servers. */
export const SESSION_ID = /^(local-conv-|conv-|agent-(local-)?)[0-9a-f][0-9a-f-]*$/

export function isOnServer(id: string): boolean {
  return SESSION_ID.test(id) && !LOCAL_ID.test(id)
}

export function configFolder(place: Place): string {
  return storeNamedBy('LETTA_CONFIG_DIR', '.letta', place)
}

export function storeOf(place: Place): string {
  const named = place.env.LETTA_LOCAL_BACKEND_DIR
  return named ? resolve(place.cwd, named) : join(configFolder(place), USUAL_STORE)
}

export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { LETTA_LOCAL_BACKEND_DIR: store } }
}

function encoded(name: string): string {
  return Buffer.from(name).toString('base64url')
}

export function folderOf({ store, id }: { store: string; id: string }): string {
  const kind = id.startsWith('agent-') ? 'default' : 'conversation'
  return join(store, 'conversations', encoded(`${kind}:${id}`))
}

/** The id of the conversation that has a folder of this name. */
export function idOfFolder(name: string): string | undefined {
  const [, id = ''] = Buffer.from(name, 'base64url').toString().split(':')
  return LOCAL_ID.test(id) ? id : undefined
}

export function agentFile(store: string, agentId: string): string {
  return join(store, 'agents', `${encoded(agentId)}.json`)
}
