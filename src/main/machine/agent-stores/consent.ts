// Consent to change an agent's own config. A file of its own, so that it works with no host.
import * as z from 'zod'
import { HostError } from '../../../shared/protocol/messages'
import type { HookState } from '../../../shared/protocol/state'
import type { AgentDescriptor, Environment, ManagedStore } from '../../agents/descriptor'
import { readIfPresent, writePrivateFile } from '../../base/files'
import { decodeText } from '../../base/text'

const consentFile = z.looseObject({
  version: z.number(),
  /** Agents with consent, and every store that got hooks, so that withdrawing finds them all. */
  agents: z.record(z.string(), z.object({ stores: z.array(z.string()) })),
})

type Consents = z.infer<typeof consentFile>

export class HookConsent {
  constructor(
    private readonly file: string,
    private readonly resources: string,
  ) {}

  stateOf(agent: AgentDescriptor): HookState {
    if (!agent.managedHooks) return 'per-launch'
    return agent.id in this.read().agents ? 'installed' : 'not-installed'
  }

  /** Gives consent, and installs in every store. */
  install(agent: AgentDescriptor, env: Environment, alsoIn: string[] = []): ManagedStore[] {
    if (!agent.managedHooks) return []
    const known = this.storesOf(agent)
    const stores = [...new Set([...known, ...alsoIn])]
    const results = agent.managedHooks.install({ env, stores, resources: this.resources })
    const all = new Set([...known, ...results.map(({ store }) => store)])
    this.write(agent, [...all])
    return results
  }

  remove(agent: AgentDescriptor, env: Environment): ManagedStore[] {
    if (!agent.managedHooks) return []
    const request = { env, stores: this.storesOf(agent), resources: this.resources }
    const results = agent.managedHooks.remove(request)
    this.write(agent, null)
    const left = results.find(({ installed, problem }) => installed && problem)
    if (left?.problem) throw new HostError('failed', left.problem)
    return results
  }

  status(agent: AgentDescriptor, env: Environment): ManagedStore[] {
    const request = { env, stores: this.storesOf(agent), resources: this.resources }
    return agent.managedHooks?.status(request) ?? []
  }

  /**
   * Before each launch, so that a profile made since the consent is covered too.
   * @returns why hooks will not fire in that store, with the fix
   */
  prepare(agent: AgentDescriptor, env: Environment, store: string): string | null {
    if (this.stateOf(agent) === 'not-installed') {
      // The consent may have gone with a wiped state folder while the plugin stayed.
      const stores = agent.managedHooks?.status({ env, stores: [store], resources: this.resources })
      if (stores?.some((one) => one.store === store && one.installed)) return null
      return (
        `${agent.name} needs Reprise's plugin to report its session. Allow it with ` +
        `"reprise hooks install ${agent.id}", then start ${agent.name} again.`
      )
    }
    return this.install(agent, env, [store]).find((one) => one.store === store)?.problem ?? null
  }

  private storesOf(agent: AgentDescriptor): string[] {
    return this.read().agents[agent.id]?.stores ?? []
  }

  private read(): Consents {
    try {
      return consentFile.parse(JSON.parse(decodeText(readIfPresent(this.file) ?? Buffer.alloc(0))))
    } catch {
      // Consent that cannot be read was not given.
      return { version: 1, agents: {} }
    }
  }

  private write(agent: AgentDescriptor, stores: string[] | null): void {
    const consents = this.read()
    if (stores) consents.agents[agent.id] = { stores }
    else delete consents.agents[agent.id]
    writePrivateFile(this.file, `${JSON.stringify(consents, null, 2)}\n`)
  }
}
