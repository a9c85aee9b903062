import { Argument, type Command } from 'commander'
import { AGENT_IDS, type AgentId } from '../../shared/agents'
import type { HookStatus } from '../../shared/methods'
import type { HookState } from '../../shared/state'
import { agentName } from '../agents/lookup'
import { AGENTS } from '../agents/registry'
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
  agents: readonly AgentId[],
  options: CommonOptions,
): Promise<HookStatus[]> {
  const host = remoteOf(options)
  if (host) {
    const client = await connectFor(options)
    return Promise.all(agents.map((agent) => client.call(`hooks.${name}`, { host, agent })))
  }
  const { consent, login } = offlineContext()
  const env = await login.base()
  const results = agents.map((agent) => {
    const stores = consent[name](AGENTS[agent], env)
    return { agent, state: consent.stateOf(AGENTS[agent]), stores }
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
      .addArgument(new Argument('[agent]', 'default: all of them').choices(AGENT_IDS))
      .action(async (chosen: AgentId | undefined, options: CommonOptions) => {
        const results = await act(name, chosen ? [chosen] : AGENT_IDS, options)
        print(options, results, results.map(describe).join('\n'))
        const failed = results.some(({ stores }) => stores.some(({ problem }) => problem))
        if (name === 'install' && failed) process.exitCode = 1
      })
  }
}
