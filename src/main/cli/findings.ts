// What `reprise doctor` looks at.

import { isAgentId } from '../../shared/protocol/agents'
import { messageOf } from '../../shared/protocol/messages'
import type { RemoteInfo } from '../../shared/protocol/remote'
import type { AgentInfo } from '../../shared/protocol/state'
import { recogniseAgent, splitEnvironment } from '../agents/command-line'
import type { AgentDescriptor, Environment, Invocation } from '../agents/descriptor'
import { requireAgent } from '../agents/lookup'
import type { AgentStores } from '../machine/agent-stores/agent-stores'
import { applyDifference } from '../machine/environment/variables'
import { VERSION } from '../machine/host/version'
import { commandInSettings } from '../machine/launch/intent'
import { listAgents } from '../machine/methods/agent-list'
import type { FactSources } from '../machine/plan/sources'
import { loadState } from '../machine/store/load'
import { findProgram, IS_POSIX } from '../platform/programs'
import { loadSettings } from '../server/settings/live-settings'
import { checkVersion } from './agent-version'
import { offlineContext } from './offline-context'
import { linkOutcome, remoteOf } from './remote-link'
import { check } from './restore-verbs'
import { type CommonOptions, connect, connectIfRunning, paths } from './support'

export interface Finding {
  subject: string
  /** `note` is for what may well be intended, such as an agent that is not installed. */
  level: 'ok' | 'note' | 'problem'
  detail: string
  fix: string | null
}

function finding(
  level: Finding['level'],
  subject: string,
  detail: string,
  fix: string | null = null,
): Finding {
  return { subject, level, detail, fix }
}

async function storeFinding(
  stores: AgentStores,
  agent: AgentDescriptor,
  store: string,
): Promise<Finding> {
  const subject = `${agent.name} store`
  try {
    return (await stores.checkAccess({ agent: agent.id, store }))
      ? finding('ok', subject, store)
      : finding('note', subject, `${store} does not exist yet`)
  } catch (error) {
    return finding('problem', subject, messageOf(error), `Make ${store} readable.`)
  }
}

async function hooksFinding(
  stores: AgentStores,
  agent: AgentDescriptor,
  invocation: Invocation,
  store: string,
): Promise<Finding> {
  const subject = `${agent.name} hooks`
  const state = stores.consent.stateOf(agent)
  if (state === 'not-installed')
    return finding('problem', subject, 'not installed', `Run "reprise hooks install ${agent.id}".`)
  try {
    const [silenced, managed] = await Promise.all([
      stores.hooksSilenced(agent, invocation, store),
      stores.consent.status(agent, invocation.env),
    ])
    const problem = silenced ?? managed.find((one) => one.problem)?.problem
    return problem
      ? finding('problem', subject, 'silenced', problem)
      : finding('ok', subject, state)
  } catch (error) {
    return finding('problem', subject, 'not checked', messageOf(error))
  }
}

async function agentFindings(
  { stores, settings }: Pick<FactSources, 'stores' | 'settings'>,
  info: AgentInfo,
  login: Environment,
): Promise<Finding[]> {
  const { id, name } = info
  if (!info.path) return [finding('note', name, 'not found', `Install it with ${info.installHint}`)]
  if (info.notResumable) return [finding('note', name, info.path, info.notResumable)]
  const agent = requireAgent(id)
  const { argv, env: difference } = splitEnvironment(commandInSettings(agent, settings()))
  const command = recogniseAgent(argv, settings().wrappers)
  if (!command) {
    const fix = `If it passes its arguments on, add "wrappers": {"${argv[0]}": "${id}"} to the settings.`
    return [finding('problem', name, `${argv[0]} is an unknown wrapper`, fix)]
  }
  const env = applyDifference(login, difference)
  const invocation = { program: command.program, args: command.args, cwd: process.cwd(), env }
  const inStore = (store: string): Promise<Finding[]> =>
    Promise.all([
      hooksFinding(stores, agent, invocation, store),
      storeFinding(stores, agent, store),
    ])
  const unknown = (error: unknown): Finding[] => [
    finding('problem', `${name} store`, 'not checked', messageOf(error)),
  ]
  // Only a built-in agent is known to take --version for no more than a question.
  if (!isAgentId(id))
    return [
      finding('ok', name, info.path),
      ...(await stores.storeOf(agent, invocation).then(inStore, unknown)),
    ]
  const [rest, verdict] = await Promise.all([
    stores.storeOf(agent, invocation).then(inStore, unknown),
    checkVersion(agent, invocation),
  ])
  const { detail, advice } = verdict
  if ('isBroken' in verdict) {
    const level = verdict.isBroken ? 'problem' : 'note'
    return [finding(level, name, `${info.path}: ${detail}`, advice), ...rest]
  }
  const version = finding(verdict.isTested ? 'ok' : 'note', `${name} version`, detail, advice)
  return [finding('ok', name, info.path), version, ...rest]
}

function remoteFindings(remote: RemoteInfo): Finding[] {
  const { name, state, info, missingCapabilities } = remote
  if (state !== 'connected') {
    return [
      finding('problem', name, remote.message ?? state, `Run "reprise remote reconnect ${name}".`),
    ]
  }
  const lacking = `lacks ${missingCapabilities.join(', ')}`
  const agents = remote.agents.flatMap(({ id, name: agent, path, hooks }) => {
    if (!path) return []
    if (hooks !== 'not-installed') return finding('ok', `${name}: ${agent}`, path)
    return finding(
      'problem',
      `${name}: ${agent}`,
      'hooks not installed',
      `Run "reprise hooks install ${id} --host ${name}".`,
    )
  })
  return [
    missingCapabilities.length > 0
      ? finding('problem', name, lacking, `Run "reprise remote update ${name}".`)
      : finding('ok', name, `connected, version ${info?.version}`),
    ...agents,
    ...(remote.setup?.warnings ?? []).map((warning) =>
      finding('note', name, 'boot and logout', warning),
    ),
  ]
}

async function hostFindings(): Promise<Finding[]> {
  const state = await (await connectIfRunning())?.call('state.get', {})
  if (state) {
    const { pid, version } = state.info
    const outdated =
      version === VERSION ? null : `This command is ${VERSION}. Run "reprise host restart".`
    const notices = state.notices.filter(({ id }) => id !== 'settings')
    return [
      finding(outdated ? 'note' : 'ok', 'Host', `running as ${pid}, version ${version}`, outdated),
      ...notices.map(({ id, message }) => finding('problem', 'Host', id, message)),
      ...state.remotes.flatMap(remoteFindings),
    ]
  }
  const stopped = finding(
    'note',
    'Host',
    'not running',
    'Open the window with "reprise", or run "reprise host start".',
  )
  const { damage } = loadState(paths)
  const fix = damage?.backup
    ? `The next start loads ${damage.backup}.`
    : 'The next start sets it aside.'
  return [
    stopped,
    damage
      ? finding('problem', 'Database', damage.cause, fix)
      : finding('ok', 'Database', paths.database),
  ]
}

async function paneFindings(options: CommonOptions): Promise<Finding[]> {
  const { panes, problems = [] } = await check(options)
  if (problems.length > 0)
    return problems.map((problem) => finding('problem', 'Panes', 'not saved', problem))
  const unready = panes.filter(({ ready }) => !ready)
  if (unready.length === 0) return [finding('ok', 'Panes', `${panes.length} ready for a reboot`)]
  return unready.map(({ id, reason, message }) =>
    finding('problem', `Pane ${id}`, `${reason}`, message),
  )
}

/** Only the forwarder for Linux and macOS uses curl. */
function curlFindings(env: Record<string, string>): Finding[] {
  if (!IS_POSIX) return []
  const curl = findProgram('curl', env, '.')
  const fix = 'Install curl: without it, hooks arrive late.'
  return [curl ? finding('ok', 'curl', curl) : finding('note', 'curl', 'not found', fix)]
}

export async function examine(options: CommonOptions): Promise<Finding[]> {
  const host = remoteOf(options)
  if (host) {
    const remote = await linkOutcome(await connect(), host)
    return [...remoteFindings(remote), ...(await paneFindings(options))]
  }
  const context = offlineContext()
  const env = await context.login.base()
  const { problems } = loadSettings(paths)
  const ofAgents = listAgents(context, env).map((agent) => agentFindings(context, agent, env))
  const failed = (error: unknown): Finding[] => [
    finding('problem', 'Database', 'unreadable', messageOf(error)),
  ]
  return [
    ...(await Promise.all(ofAgents)).flat(),
    ...curlFindings(env),
    finding(
      problems.length > 0 ? 'problem' : 'ok',
      'Settings',
      paths.settingsFile,
      problems.join('; ') || null,
    ),
    ...(await hostFindings().catch(failed)),
    ...(await paneFindings(options).catch((error: unknown) => [
      finding('problem', 'Panes', 'not checked', messageOf(error)),
    ])),
  ]
}
