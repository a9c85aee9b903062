// The calls that give, withdraw and show consent to hooks in an agent's own config.
import type { Handlers, HookStatus } from '../../../shared/protocol/methods'
import { requireAgent } from '../../agents/lookup'
import type { LoginEnvironment } from '../environment/login-environment'
import type { AgentStores } from './agent-stores'
import type { HookVerb } from './store-jobs'

/** @param refreshAgents shows clients the new state of each agent's hooks */
export function consentMethods(
  { consent }: AgentStores,
  login: LoginEnvironment,
  refreshAgents: () => Promise<unknown>,
): Handlers<'hooks.status' | 'hooks.install' | 'hooks.remove'> {
  const run = async (verb: HookVerb, id: string): Promise<HookStatus> => {
    const agent = requireAgent(id)
    const stores = await consent[verb](agent, await login.base())
    await refreshAgents()
    return { agent: id, state: consent.stateOf(agent), stores }
  }
  return {
    'hooks.status': ({ agent }) => run('status', agent),
    'hooks.install': ({ agent }) => run('install', agent),
    'hooks.remove': ({ agent }) => run('remove', agent),
  }
}
