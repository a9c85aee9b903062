import type { AgentDescriptor } from '../descriptor'
import { homeOf } from './environment'

type Essentials = Pick<AgentDescriptor, 'id' | 'name' | 'classify' | 'resume'>
/** The hint defaults to installing the first package with npm, so one of the two is needed. */
type Installation = { packages: [string, ...string[]] } | { installHint: string }

export type AgentDefinition = Essentials &
  Installation &
  Partial<Omit<AgentDescriptor, 'variables'>> & {
    variables?: Partial<AgentDescriptor['variables']>
  }

export const MATCHES_NOTHING = /(?!)/

/** Completes a descriptor. Where a default concerns a session, it claims no knowledge of it. */
export function defineAgent(definition: AgentDefinition): AgentDescriptor {
  return {
    defaultCommand: [definition.id],
    packages: [],
    installHint: `npm install -g ${definition.packages?.[0]}`,
    confirmsBy: 'hook',
    storeOf: ({ env }) => homeOf(env),
    requestedSession: () => null,
    bypassFlag: () => null,
    hooksSilenced: () => null,
    attach: async () => ({ args: [], env: {} }),
    readEvent: () => null,
    judgeExit: () => 'unknown',
    stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
    findSession: async () => ({ kind: 'unchecked' }),
    findHolders: async () => [],
    ...definition,
    variables: { credentials: [], store: [], transient: MATCHES_NOTHING, ...definition.variables },
  }
}
