import { agentCapability } from '../../../shared/protocol/agents'
import type { AgentInfo } from '../../../shared/protocol/state'
import { splitEnvironment } from '../../agents/command-line'
import type { Environment } from '../../agents/descriptor'
import { allAgents } from '../../agents/lookup'
import { findProgram } from '../../platform/programs'
import type { HostContext } from '../context'
import { applyDifference } from '../environment/variables'
import { CAPABILITIES } from '../host/version'
import type { FactSources } from '../plan/sources'
import { commandInSettings } from './intent'

/** The agents that this build and the settings know, and where each is installed. */
export function listAgents(context: FactSources, env: Environment): AgentInfo[] {
  const settings = context.settings()
  return allAgents().map((agent) => {
    const command = splitEnvironment(commandInSettings(agent, settings))
    return {
      id: agent.id,
      name: agent.name,
      path: findProgram(command.argv[0] ?? '', applyDifference(env, command.env), env.HOME ?? '.'),
      installHint: agent.installHint,
      hooks: context.stores.consent.stateOf(agent),
      consent: agent.managedHooks?.consent ?? null,
      notResumable: agent.notResumable ?? null,
      canFork: agent.fork !== undefined,
      takesFirstPrompt: agent.withPrompt !== undefined,
      launchers: Object.keys(settings.launchers).filter(
        (name) => settings.launchers[name]?.agent === agent.id,
      ),
    }
  })
}

/** Custom agents are in the handshake too, so that the gate treats them like any other. */
export function publishAgents(host: HostContext, env: Environment): AgentInfo[] {
  const { feed } = host
  const agents = listAgents(host, env)
  const capabilities = [
    ...new Set([...CAPABILITIES, ...agents.map(({ id }) => agentCapability(id))]),
  ]
  feed.set('info', { ...feed.state.info, capabilities })
  feed.set('agents', agents)
  host.integration.shimAgentsOn(env.PATH)
  return agents
}

export async function refreshAgents(host: HostContext): Promise<AgentInfo[]> {
  return publishAgents(host, await host.login.base())
}
