import type { AgentInfo } from '../../shared/state'
import { splitEnvironment } from '../agents/command-line'
import type { Environment } from '../agents/descriptor'
import { AGENTS } from '../agents/registry'
import { findProgram } from '../platform/programs'
import type { PlanningContext } from './context'
import { applyDifference } from './environment/variables'
import { commandInSettings } from './restore/intent'

/** The agents that this build knows, and where each is installed. */
export function listAgents(context: PlanningContext, env: Environment): AgentInfo[] {
  return Object.values(AGENTS).map((agent) => {
    const command = splitEnvironment(commandInSettings(agent, context.settings()))
    return {
      id: agent.id,
      name: agent.name,
      path: findProgram(command.argv[0] ?? '', applyDifference(env, command.env), env.HOME ?? '.'),
      installHint: agent.installHint,
      hooks: context.consent.stateOf(agent),
      consent: agent.managedHooks?.consent ?? null,
    }
  })
}
