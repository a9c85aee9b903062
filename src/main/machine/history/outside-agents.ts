// Finds agents that run in other terminals, and works out the record that each would have in a pane.

import type { OutsideAgent } from '../../../shared/protocol/history'
import { randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { type AgentCommand, recogniseAgent } from '../../agents/command-line'
import type { Environment, Invocation } from '../../agents/descriptor'
import { homeOf } from '../../agents/kit/environment'
import { maskArguments } from '../../base/secrets'
import {
  type ProcessIdentity,
  type ProcessInfo,
  processTable,
  processTree,
} from '../../platform/processes'
import { recordLaunch } from '../launch/launch-record'
import { commandOfProcess } from '../launch/shells'
import { gatherFacts } from '../plan/facts'
import { plan } from '../plan/plan'
import type { FactSources } from '../plan/sources'
import { newPaneRecord, type PaneRecord } from '../store/records'
import type { HistoryContext } from './history'
import { launchFromSettings } from './session-record'

export interface Candidate {
  shown: OutsideAgent
  command: AgentCommand
  invocation: Invocation
  process: ProcessIdentity
  /** Null where `shown` has a refusal. */
  record: PaneRecord | null
}

const NOT_IDLE = {
  working: 'It is in the middle of a turn, or waiting for an answer. Move it once it is idle.',
  unknown: 'Reprise cannot tell whether it is idle. Quit it, and resume it from History.',
}

/** Where a system does not give a whole environment, the variables that matter are asked for. */
async function variablesOf(pid: number, names: string[]): Promise<Environment> {
  const values = await Promise.all(names.map((name) => processTable.variable(pid, name)))
  return Object.fromEntries(names.flatMap((name, at) => (values[at] ? [[name, values[at]]] : [])))
}

async function examine(
  context: FactSources,
  command: AgentCommand,
  processes: [ProcessInfo, ...ProcessInfo[]],
): Promise<Candidate | null> {
  const [process] = processes
  const { pid } = process
  const { agent, program, args } = command
  const base = await context.login.base()
  const own = await variablesOf(pid, ['HOME', 'REPRISE_LAUNCH', ...agent.variables.store])
  // Left out: other users' agents, agents in a sandbox with its own home, and agents in panes.
  if (own.HOME !== homeOf(base) || own.REPRISE_LAUNCH) return null

  const whole = await processTable.environment(pid)
  const cwd = await processTable.cwd(pid)
  const invocation = { program, args, cwd: cwd ?? homeOf(base), env: whole ?? { ...base, ...own } }
  const found = await context.stores.inspect(agent, { ...invocation, processes })
  const shown: OutsideAgent = {
    ...{ pid, host: LOCAL_HOST, agent: agent.id, cwd, sessionId: null, title: null },
    argv: whole && maskArguments([...program, ...args]),
    status: 'unknown',
    refusal: null,
  }
  const refused = (refusal: string): Candidate => ({
    shown: { ...shown, refusal },
    command,
    invocation,
    process,
    record: null,
  })
  if ('doubt' in found) return refused(found.doubt)
  if (!cwd) return refused('Its folder cannot be told.')

  const lookup = await context.stores.findSession(agent, found.session, invocation.env)
  if (lookup.kind === 'unreadable')
    return refused(`Its session could not be looked up: ${lookup.cause}`)
  if (lookup.kind === 'missing') return refused('It has no conversation yet.')
  shown.sessionId = found.session.id
  shown.status = found.isIdle === null ? 'unknown' : found.isIdle ? 'idle' : 'working'

  const login = await context.login.inFolder(cwd, true)
  const fromSettings = whole ? null : await launchFromSettings(context, agent.id, cwd)
  const record = newPaneRecord({
    id: randomId('p'),
    cwd,
    launch:
      fromSettings ??
      recordLaunch({ command, origin: 'host', cwd, actual: invocation.env, login, given: {} }),
    session: { ...found.session, hadTurn: true, title: null, bypassesPermissions: null },
  })
  // Nothing is stopped that could not be started again.
  const planned = plan(record, await gatherFacts(context, record, { forecast: true }))
  if (planned.kind === 'blocked') return refused(planned.message)
  if (planned.kind === 'launch') shown.title = planned.session?.title ?? null
  return shown.status === 'idle'
    ? { shown, command, invocation, process, record }
    : refused(NOT_IDLE[shown.status])
}

export async function findOutsideAgents(context: HistoryContext): Promise<Candidate[]> {
  const all = await processTable.list()
  const { wrappers } = context.settings()
  const agents = all.flatMap((entry) => {
    const command =
      entry.foregroundGroup !== null && recogniseAgent(commandOfProcess(entry), wrappers)
    return command ? { entry, command, below: processTree(all, entry.pid).slice(1) } : []
  })
  // An agent's launcher, its own program and the agents that it runs are all one conversation.
  const outermost = agents.filter(({ entry }) => !agents.some(({ below }) => below.includes(entry)))
  // An agent that a pane follows from its evidence has no token to tell it by.
  const followed = new Set(context.panes.values().map(({ agent }) => agent?.pid))
  const candidates = outermost
    .filter(({ entry }) => !followed.has(entry.pid))
    .filter(({ command }) => command.agent.classify(command.args) === 'conversation')
    .map(({ entry, command, below }) => examine(context, command, [entry, ...below]))
  return (await Promise.all(candidates)).flatMap((one) => one ?? [])
}
