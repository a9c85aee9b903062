// Which jobs on agents' files would hang together, and how long each kind may take.
import type { AgentDescriptor, Environment } from '../../agents/descriptor'
import { homeOf } from '../../agents/kit/environment'
import { agentName, definitionOf } from '../../agents/lookup'
import type { HelperPool, Lane } from './helpers/helper-pool'
import type { AgentReference, StoreJobs } from './store-jobs'

export type StorePool = HelperPool<StoreJobs>

export interface AgentStore {
  agent: string
  store: string
}

/** Long enough for a disk to spin up. */
export const LOOKUP_LIMIT_MS = 20_000
/** Attaching may run the agent's program, which `npx` may first have to fetch. */
const ATTACH_LIMIT_MS = 45_000
/** A change may copy a large transcript, or run several of the agent's commands. */
const CHANGE_LIMIT_MS = 5 * 60_000

export function referenceTo(agent: AgentDescriptor): AgentReference {
  return { id: agent.id, definition: definitionOf(agent) }
}

export function nameOfStore({ agent, store }: AgentStore): string {
  return `${agentName(agent)}'s store in ${store}`
}

export function lookupLane(place: AgentStore): Lane {
  const key = JSON.stringify(['look', place.agent, place.store])
  return { key, subject: nameOfStore(place), limitMs: LOOKUP_LIMIT_MS }
}

export function attachLane(place: AgentStore): Lane {
  return { ...lookupLane(place), limitMs: ATTACH_LIMIT_MS }
}

/** Apart from lookups, so that a long copy holds up no pane of the same store. */
export function changeLane(place: AgentStore): Lane {
  const key = JSON.stringify(['change', place.agent, place.store])
  return { key, subject: nameOfStore(place), limitMs: CHANGE_LIMIT_MS }
}

function foldersIn(agent: AgentDescriptor, env: Environment): string[] {
  const chosen = agent.variables.store.flatMap((name) => env[name] || [])
  return chosen.length > 0 ? chosen : [homeOf(env)]
}

/** For jobs that have yet to find out the store, and have only the variables to go by. */
export function environmentLane(agent: AgentDescriptor, env: Environment): Lane {
  return lookupLane({ agent: agent.id, store: foldersIn(agent, env).join(' or ') })
}

/** One for each agent: a call covers all of its profiles, and two must not edit a config at once. */
export function configLane(agent: AgentDescriptor, env: Environment, stores: string[]): Lane {
  const folders = stores.length > 0 ? stores : foldersIn(agent, env)
  return {
    key: JSON.stringify(['config', agent.id]),
    subject: `${agent.name}'s config in ${folders.join(', ')} or in another of its stores`,
    limitMs: LOOKUP_LIMIT_MS,
  }
}
