import { Argument, type Command } from 'commander'
import { AGENT_IDS, type AgentId } from '../../shared/protocol/agents'
import { messageOf } from '../../shared/protocol/messages'
import type { HookStatus } from '../../shared/protocol/methods'
import type { AgentInfo, HookState } from '../../shared/protocol/state'
import { agentName, requireAgent } from '../agents/lookup'
import { listAgents } from '../machine/methods/agent-list'
import { offlineContext } from './offline-context'
import { connectFor, remoteOf } from './remote-link'
import { failWith } from './stderr'
import { type CommonOptions, connectIfRunning, print, verb } from './support'

const STATES: Record<HookState, string> = {
  'per-launch': 'attached at each launch; nothing to install',
  installed: 'installed',
  'not-installed': 'not installed',
}

const VERBS = {
  install: "consent to Reprise's hooks in an agent's own config, in every profile",
  remove: 'withdraw that consent, and take the hooks out again',
  status: 'say where the hooks are installed',
}

/** @returns an outcome for each agent: one agent's failure does not stop the others */
async function act(
  name: keyof typeof VERBS,
  chosen: AgentId | undefined,
  options: CommonOptions,
): Promise<PromiseSettledResult<HookStatus>[]> {
  // Installing for an agent that is not there would make its folder.
  const agentsFor = (all: AgentInfo[]): string[] =>
    chosen
      ? [chosen]
      : all.filter(({ path, hooks }) => path || hooks === 'installed').map(({ id }) => id)
  const host = remoteOf(options)
  if (host) {
    const client = await connectFor(options)
    const agents = agentsFor(await client.call('agents.list', { host }))
    return Promise.allSettled(agents.map((agent) => client.call(`hooks.${name}`, { host, agent })))
  }
  const context = offlineContext()
  const { consent } = context.stores
  const env = await context.login.base()
  const outcomes = await Promise.allSettled(
    agentsFor(listAgents(context, env)).map(async (agent) => {
      const stores = await consent[name](requireAgent(agent), env)
      return { agent, state: consent.stateOf(requireAgent(agent)), stores }
    }),
  )
  // So that an open window shows the change.
  if (name !== 'status') await (await connectIfRunning())?.call('agents.list', {})
  return outcomes
}

function describe({ agent, state, stores }: HookStatus): string {
  const lines = stores.map(
    ({ store, installed, problem }) =>
      `    ${store}: ${problem ?? (installed ? 'in place' : 'absent')}`,
  )
  return [`${agentName(agent)}: ${STATES[state]}`, ...lines].join('\n')
}

export function addHookVerbs(program: Command): void {
  const group = program
    .command('hooks')
    .description('manage hooks for agents whose config must change')
  for (const name of ['install', 'remove', 'status'] as const) {
    verb(group, name, VERBS[name])
      .addArgument(new Argument('[agent]', 'default: all that are installed').choices(AGENT_IDS))
      .action(async (chosen: AgentId | undefined, options: CommonOptions) => {
        const outcomes = await act(name, chosen, options)
        const results = outcomes.flatMap((one) => (one.status === 'fulfilled' ? one.value : []))
        const causes = outcomes.flatMap((one) =>
          one.status === 'rejected' ? messageOf(one.reason) : [],
        )
        if (results.length > 0 || causes.length === 0)
          print(options, results, results.map(describe).join('\n'))
        failWith(causes)
        // A 0.1.0 remote reports a failed removal only as a store's problem.
        const hasProblem = results.some(({ stores }) =>
          stores.some(({ problem, installed }) => problem || (name === 'install' && !installed)),
        )
        if (hasProblem && name !== 'status') process.exitCode = 1
      })
  }
}
