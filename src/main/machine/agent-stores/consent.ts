// Consent to change an agent's own config. It is kept outside the database, so that commands can
// change it with no host running.
import * as z from 'zod'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { HookState } from '../../../shared/protocol/state'
import type { AgentDescriptor, Environment, ManagedStore } from '../../agents/descriptor'
import { readIfPresent, writePrivateFile } from '../../base/files'
import { decodeText } from '../../base/text'
import { configLane, referenceTo, type StorePool } from './lanes'
import type { HookVerb } from './store-jobs'

const consentFile = z.looseObject({
  version: z.number(),
  /** Agents with consent, and every store that got hooks, so that withdrawing finds them all. */
  agents: z.record(z.string(), z.object({ stores: z.array(z.string()) })),
})

type Consents = z.infer<typeof consentFile>

export class HookConsent {
  /** Agents whose hooks are being removed. A launch must not install them again meanwhile. */
  private readonly withdrawing = new Set<string>()

  constructor(
    private readonly file: string,
    private readonly resources: string,
    private readonly pool: StorePool,
  ) {}

  stateOf(agent: AgentDescriptor): HookState {
    if (!agent.managedHooks) return 'per-launch'
    try {
      return agent.id in this.read().agents ? 'installed' : 'not-installed'
    } catch {
      // Consent that cannot be read was not given. The other methods name the cause.
      return 'not-installed'
    }
  }

  /** Gives consent, and installs in every store. */
  async install(agent: AgentDescriptor, env: Environment): Promise<ManagedStore[]> {
    if (!agent.managedHooks) return []
    const results = await this.run('install', agent, env, this.storesOf(agent))
    this.remember(agent, results)
    return results
  }

  /** Throws if hooks may be left in any store. The consent then stays, so that it can be tried again. */
  async remove(agent: AgentDescriptor, env: Environment): Promise<ManagedStore[]> {
    if (!agent.managedHooks) return []
    this.withdrawing.add(agent.id)
    try {
      const results = await this.run('remove', agent, env, this.storesOf(agent))
      const causes = results.flatMap(
        ({ store, installed, problem }) =>
          problem ?? (installed ? `They are still in ${store}.` : []),
      )
      if (causes.length > 0) {
        const message = `Reprise's hooks were not all removed from ${agent.name}.`
        throw new HostError('failed', [message, ...new Set(causes)].join(' '))
      }
      this.write(agent, null)
      return results
    } finally {
      this.withdrawing.delete(agent.id)
    }
  }

  async status(agent: AgentDescriptor, env: Environment): Promise<ManagedStore[]> {
    return agent.managedHooks ? this.run('status', agent, env, this.storesOf(agent)) : []
  }

  /**
   * Runs before each launch, so that a profile made since the consent is covered too.
   * @returns why hooks will not fire in that store, with the fix
   */
  async prepare(agent: AgentDescriptor, env: Environment, store: string): Promise<string | null> {
    if (!agent.managedHooks) return null
    if (this.mayInstall(agent)) {
      const results = await this.run('install', agent, env, [store])
      if (this.stateOf(agent) === 'installed') this.remember(agent, results)
      return results.find((one) => one.store === store)?.problem ?? null
    }
    return this.foresee(agent, env, store)
  }

  /** Like `prepare`, but it changes nothing, and takes an install that has consent to succeed. */
  async foresee(agent: AgentDescriptor, env: Environment, store: string): Promise<string | null> {
    if (this.mayInstall(agent)) return null
    // The consent may have gone with a wiped state folder while the plugin stayed.
    const results = await this.run('status', agent, env, [store])
    if (results.some((one) => one.store === store && one.installed)) return null
    return (
      `${agent.name} needs Reprise's plugin to report its session. If you have not yet, allow it ` +
      `with "reprise hooks install ${agent.id}". Then start ${agent.name} again.`
    )
  }

  private mayInstall(agent: AgentDescriptor): boolean {
    return this.stateOf(agent) === 'installed' && !this.withdrawing.has(agent.id)
  }

  private run(
    verb: HookVerb,
    agent: AgentDescriptor,
    env: Environment,
    stores: string[],
  ): Promise<ManagedStore[]> {
    return this.pool.run(configLane(agent, env, stores), 'manageHooks', {
      agent: referenceTo(agent),
      verb,
      request: { env, stores, resources: this.resources },
    })
  }

  private remember(agent: AgentDescriptor, results: ManagedStore[]): void {
    const stores = new Set([...this.storesOf(agent), ...results.map(({ store }) => store)])
    this.write(agent, [...stores])
  }

  private storesOf(agent: AgentDescriptor): string[] {
    return this.read().agents[agent.id]?.stores ?? []
  }

  /** Throws for a damaged file, since writing over it would forget which stores have hooks. */
  private read(): Consents {
    try {
      const text = decodeText(readIfPresent(this.file) ?? Buffer.alloc(0))
      return text.trim() ? consentFile.parse(JSON.parse(text)) : { version: 1, agents: {} }
    } catch (error) {
      const cause = error instanceof z.ZodError ? 'it is not a list of consents' : messageOf(error)
      throw new HostError('failed', `${this.file} cannot be read: ${cause}. Fix it or delete it.`)
    }
  }

  private write(agent: AgentDescriptor, stores: string[] | null): void {
    const consents = this.read()
    if (stores) consents.agents[agent.id] = { stores }
    else delete consents.agents[agent.id]
    writePrivateFile(this.file, `${JSON.stringify(consents, null, 2)}\n`)
  }
}
