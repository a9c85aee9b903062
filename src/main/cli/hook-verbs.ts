import { Argument, type Command } from 'commander'
import { AGENT_IDS, type AgentId } from '../../shared/protocol/agents'
import type { HookStatus } from '../../shared/protocol/methods'
import type { AgentInfo, HookState } from '../../shared/protocol/state'
import { agentName, requireAgent } from '../agents/lookup'
import { listAgents } from '../machine/methods/agent-list'
import { connectFor, remoteOf } from './remote-link'
import { type CommonOptions, connectIfRunning, offlineContext, print, verb } from './support'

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

async function act(
  name: keyof typeof VERBS,
  chosen: AgentId | undefined,
  options: CommonOptions,
): Promise<HookStatus[]> {
  // Installing for an agent that is not there would make its folder.
  const agentsFor = (all: AgentInfo[]): string[] =>
    chosen
      ? [chosen]
      : all.filter(({ path, hooks }) => path || hooks === 'installed').map(({ id }) => id)
  const host = remoteOf(options)
  if (host) {
    const client = await connectFor(options)
    const agents = agentsFor(await client.call('agents.list', { host }))
    return Promise.all(agents.map((agent) => client.call(`hooks.${name}`, { host, agent })))
  }
  const context = offlineContext()
  const { consent } = context.stores
  const env = await context.login.base()
  const results = agentsFor(listAgents(context, env)).map((agent) => {
    const stores = consent[name](requireAgent(agent), env)
    return { agent, state: consent.stateOf(requireAgent(agent)), stores }
  })
  // So that an open window shows the change.
  if (name !== 'status') await (await connectIfRunning())?.call('agents.list', {})
  return results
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
        const results = await act(name, chosen, options)
        print(options, results, results.map(describe).join('\n'))
        const failed = results.some(({ stores }) => stores.some(({ problem }) => problem))
        if (name === 'install' && failed) process.exitCode = 1
      })
  }
}
