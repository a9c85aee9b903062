// What `reprise doctor` looks at.

import { accessSync, constants, existsSync } from 'node:fs'
import { messageOf } from '../../shared/protocol/messages'
import type { RemoteInfo } from '../../shared/protocol/remote'
import type { AgentInfo } from '../../shared/protocol/state'
import { recogniseAgent, splitEnvironment } from '../agents/command-line'
import type { Environment } from '../agents/descriptor'
import { requireAgent } from '../agents/lookup'
import { applyDifference } from '../machine/environment/variables'
import { VERSION } from '../machine/host/version'
import { commandInSettings } from '../machine/launch/intent'
import { listAgents } from '../machine/methods/agent-list'
import type { FactSources } from '../machine/plan/sources'
import { loadState } from '../machine/store/load'
import { findProgram } from '../platform/programs'
import { readSettings } from '../server/settings/settings'
import { linkOutcome, remoteOf } from './remote-link'
import { check } from './restore-verbs'
import { type CommonOptions, connect, connectIfRunning, offlineContext, paths } from './support'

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

function storeFinding(subject: string, store: string): Finding {
  if (!existsSync(store)) return finding('note', subject, `${store} does not exist yet`)
  try {
    accessSync(store, constants.R_OK | constants.X_OK)
    return finding('ok', subject, store)
  } catch (error) {
    return finding('problem', subject, messageOf(error), `Make ${store} readable.`)
  }
}

function agentFindings(context: FactSources, info: AgentInfo, login: Environment): Finding[] {
  const { id, name } = info
  if (!info.path) return [finding('note', name, 'not found', `Install it with ${info.installHint}`)]
  if (info.notResumable) return [finding('note', name, info.path, info.notResumable)]
  const agent = requireAgent(id)
  const { argv, env: difference } = splitEnvironment(commandInSettings(agent, context.settings()))
  const command = recogniseAgent(argv, context.settings().wrappers)
  if (!command) {
    const fix = `If it passes its arguments on, add "wrappers": {"${argv[0]}": "${id}"} to the settings.`
    return [finding('problem', name, `${argv[0]} is an unknown wrapper`, fix)]
  }
  const env = applyDifference(login, difference)
  const invocation = { ...command, cwd: process.cwd(), env }
  const subject = `${name} hooks`
  const problems = [
    agent.hooksSilenced(invocation),
    ...context.stores.consent.status(agent, env).map(({ problem }) => problem),
  ]
  const problem = problems.find(Boolean)
  let hooks = finding('ok', subject, info.hooks)
  if (problem) hooks = finding('problem', subject, 'silenced', problem)
  if (info.hooks === 'not-installed')
    hooks = finding('problem', subject, 'not installed', `Run "reprise hooks install ${id}".`)
  return [
    finding('ok', name, info.path),
    hooks,
    storeFinding(`${name} store`, agent.storeOf(invocation)),
  ]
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
  const { panes } = await check(options)
  const unready = panes.filter(({ ready }) => !ready)
  if (unready.length === 0) return [finding('ok', 'Panes', `${panes.length} ready for a reboot`)]
  return unready.map(({ id, reason, message }) =>
    finding('problem', `Pane ${id}`, `${reason}`, message),
  )
}

export async function examine(options: CommonOptions): Promise<Finding[]> {
  const host = remoteOf(options)
  if (host) {
    const remote = await linkOutcome(await connect(), host)
    return [...remoteFindings(remote), ...(await paneFindings(options))]
  }
  const context = offlineContext()
  const env = await context.login.base()
  const { problems } = readSettings(paths.settingsFile)
  const curl = findProgram('curl', env, '.')
  const failed = (error: unknown): Finding[] => [
    finding('problem', 'Database', 'unreadable', messageOf(error)),
  ]
  return [
    ...listAgents(context, env).flatMap((agent) => agentFindings(context, agent, env)),
    curl
      ? finding('ok', 'curl', curl)
      : finding('note', 'curl', 'not found', 'Install curl: without it, hooks arrive late.'),
    finding(
      problems.length > 0 ? 'problem' : 'ok',
      'Settings',
      paths.settingsFile,
      problems.join('; ') || null,
    ),
    ...(await hostFindings().catch(failed)),
    ...(await paneFindings(options).catch(() => [])),
  ]
}
