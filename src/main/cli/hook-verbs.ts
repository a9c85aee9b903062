import { Argument, type Command } from 'commander'
import { AGENT_IDS, type AgentId } from '../../shared/agents'
import type { HookState } from '../../shared/state'
import type { AgentDescriptor, Environment, ManagedStore } from '../agents/descriptor'
import { AGENTS } from '../agents/registry'
import type { HookConsent } from '../host/hooks/consent'
import { type CommonOptions, connectIfRunning, offlineContext, print, verb } from './support'

interface HookStatus {
  agent: AgentId
  state: HookState
  stores: ManagedStore[]
}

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

function act(
  name: keyof typeof VERBS,
  consent: HookConsent,
  agent: AgentDescriptor,
  env: Environment,
): HookStatus {
  const stores = consent[name](agent, env)
  return { agent: agent.id, state: consent.stateOf(agent), stores }
}

function describe({ agent, state, stores }: HookStatus): string {
  const lines = stores.map(
    ({ store, installed, problem }) =>
      `    ${store}: ${problem ?? (installed ? 'in place' : 'absent')}`,
  )
  return [`${AGENTS[agent].name}: ${STATES[state]}`, ...lines].join('\n')
}

export function addHookVerbs(program: Command): void {
  const group = program
    .command('hooks')
    .description('manage hooks for agents whose config must change')
  for (const name of ['install', 'remove', 'status'] as const) {
    verb(group, name, VERBS[name])
      .addArgument(new Argument('[agent]', 'default: all of them').choices(AGENT_IDS))
      .action(async (chosen: AgentId | undefined, options: CommonOptions) => {
        const { consent, login } = offlineContext()
        const env = await login.base()
        const results = (chosen ? [chosen] : AGENT_IDS).map((id) =>
          act(name, consent, AGENTS[id], env),
        )
        // So that an open window shows the change.
        if (name !== 'status') await (await connectIfRunning())?.call('agents.list', {})
        print(options, results, results.map(describe).join('\n'))
        const failed = results.some(({ stores }) => stores.some(({ problem }) => problem))
        if (name === 'install' && failed) process.exitCode = 1
      })
  }
}
