import { agentCapability } from '../../../shared/protocol/agents'
import type { AgentInfo } from '../../../shared/protocol/state'
import { splitEnvironment } from '../../agents/command-line'
import type { Environment } from '../../agents/descriptor'
import { allAgents } from '../../agents/lookup'
import { findProgram } from '../../platform/programs'
import { applyDifference } from '../environment/variables'
import type { StateFeed } from '../host/state-feed'
import { CAPABILITIES } from '../host/version'
import type { Integration } from '../launch/integration'
import { commandInSettings } from '../launch/intent'
import type { FactSources } from '../plan/sources'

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
      takesFirstPrompt: agent.withPrompt !== undefined || agent.readInput !== undefined,
      launchers: Object.keys(settings.launchers).filter(
        (name) => settings.launchers[name]?.agent === agent.id,
      ),
    }
  })
}

export interface AgentListNeeds extends FactSources {
  feed: StateFeed
  integration: Integration
}

/** Custom agents are in the handshake too, so that the gate treats them like any other. */
export function publishAgents(needs: AgentListNeeds, env: Environment): AgentInfo[] {
  const { feed } = needs
  const agents = listAgents(needs, env)
  const capabilities = [
    ...new Set([...CAPABILITIES, ...agents.map(({ id }) => agentCapability(id))]),
  ]
  feed.set('info', { ...feed.state.info, capabilities })
  feed.set('agents', agents)
  needs.integration.shimAgentsOn(env.PATH)
  return agents
}

export async function refreshAgents(needs: AgentListNeeds): Promise<AgentInfo[]> {
  return publishAgents(needs, await needs.login.base())
}
