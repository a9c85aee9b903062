// Registers an agent that a shim is about to start.

import { realpath, stat } from 'node:fs/promises'
import { normalize } from 'node:path'
import * as z from 'zod'
import type { AgentCommand } from '../../agents/command-line'
import { recogniseAgent } from '../../agents/command-line'
import type { Environment } from '../../agents/descriptor'
import { underOwnName } from '../../agents/shared-names'
import type { Log } from '../../base/log'
import type { ProcessIdentity } from '../../platform/processes'
import { ancestryOf, isRunning, type ProcessInfo, processTable } from '../../platform/processes'
import {
  findProgram,
  isInteractiveShell,
  plainEnvironment,
  shellRules,
} from '../../platform/programs'
import type { LoginEnvironment } from '../environment/login-environment'
import { cleanEnvironment } from '../environment/variables'
import { type PreparedRun, prepareRun, type RunNeeds } from '../launch/agent-run'
import { recordLaunch } from '../launch/launch-record'
import { commandOfProcess, isShim, typedWrapper } from '../launch/shells'
import type { LivePane, OpenPanes } from '../pane/live-pane'
import type { Child } from '../pane/state/state'
import { type HookResponse, type Route, refusal } from './listener'
import type { SessionTracker } from './session-tracker'
import { findTypedProcess } from './typed-process'

const shimRequest = z.object({
  argv: z.array(z.string()).min(1),
  cwd: z.string(),
  env: z.record(z.string(), z.string()).transform(plainEnvironment),
})

interface Typed {
  request: z.infer<typeof shimRequest>
  command: AgentCommand
  pid: number
  isWaiting(): boolean
}

const PASS_THROUGH: HookResponse = { status: 204 }

/** @param ancestors from the shim's parent up to the pane's own process */
async function findWrapper(
  pane: LivePane,
  child: Child,
  ancestors: ProcessInfo[],
  env: Environment,
): Promise<string[] | null> {
  const shellIndex = ancestors.findIndex(({ argv }) => isInteractiveShell(argv))
  const shell = ancestors[shellIndex]
  const { program } = pane.record
  if (!shell && child.role === 'program' && program) {
    const [word = '', ...args] = program.argv
    return [(word.includes('/') && findProgram(word, env, program.cwd)) || word, ...args]
  }
  // A nested shell without the integration still carries the line that started it.
  const isStale =
    shell && (await processTable.variable(shell.pid, 'REPRISE_COMMAND')) === env.REPRISE_COMMAND
  const shellCwd = (shell && (await processTable.cwd(shell.pid))) ?? pane.record.cwd
  const typed = isStale ? null : typedWrapper(env.REPRISE_COMMAND ?? '', env, shellCwd)
  const outermost = ancestors.slice(0, shell ? shellIndex : -1).findLast((entry) => !isShim(entry))
  return typed ?? (outermost ? commandOfProcess(outermost) : null)
}

export interface TypedLaunchNeeds extends RunNeeds {
  panes: OpenPanes
  login: LoginEnvironment
  tracker: SessionTracker
  log: Log
  /** An agent has the pane's variables, but does not run below the pane's process. */
  onDetached(pane: LivePane, name: string, process: ProcessIdentity): void
}

export class TypedLaunches {
  /** By token's hash: runs whose process is still being looked for. */
  private readonly starting = new Map<string, Promise<void>>()

  constructor(private readonly needs: TypedLaunchNeeds) {}

  /** The tracker's route, except that a hook waits while its agent is being looked for. */
  readonly hookRoute: Route = (tokenHash) => {
    const { route } = this.needs.tracker
    const starting = this.starting.get(tokenHash)
    if (!starting) return route(tokenHash)
    return async (request) => {
      await starting
      return route(tokenHash)?.(request) ?? refusal(401, 'The launch has ended.')
    }
  }

  readonly route: Route = (tokenHash) => {
    const pane = this.needs.panes.values().find(({ child }) => child?.shellTokenHash === tokenHash)
    if (!pane) return null
    return async ({ pid, body, isWaiting }) => {
      const request = shimRequest.safeParse(body).data
      if (!request || pid === null) return refusal(400, 'Expected argv, cwd, env and a pid.')
      const command = recogniseAgent(underOwnName(request.argv, request.env, request.cwd), {})
      const isLaunch = command && command.agent.classify(command.args) !== 'other'
      if (!isLaunch || pane.state.life === 'stopping') return PASS_THROUGH
      if (await this.isNamesake(command, request)) return PASS_THROUGH
      const register = (): Promise<HookResponse> =>
        this.register(pane, { request, command, pid, isWaiting })
      return (await pane.hold(register, { forTypedAgent: true })) ?? PASS_THROUGH
    }
  }

  /** A program that is not from the agent's package, for a user who has never run the agent. */
  private async isNamesake(command: AgentCommand, request: Typed['request']): Promise<boolean> {
    const { agent, program, args } = command
    if (!agent.hasNamesakes) return false
    const invocation = { program, args, cwd: request.cwd, env: cleanEnvironment(request.env) }
    const file = findProgram(program[0] ?? '', invocation.env, invocation.cwd)
    const real = file && (await realpath(file))
    if (!real || agent.packages.some((name) => real.includes(normalize(name)))) return false
    const store = await this.needs.stores.storeOf(agent, invocation)
    return (await stat(store).catch(() => null)) === null
  }

  private async register(
    pane: LivePane,
    { request, command, pid, isWaiting }: Typed,
  ): Promise<HookResponse> {
    const { child } = pane
    if (!child) return PASS_THROUGH
    const ancestry = await ancestryOf(pid)
    const depth = ancestry.findIndex((ancestor) => ancestor.pid === child.pid)
    if (depth < 0) {
      // A tmux server started here keeps the pane's variables, but is no longer the pane's process.
      if (ancestry[0]) this.needs.onDetached(pane, command.agent.name, ancestry[0])
      return PASS_THROUGH
    }
    // An earlier agent, most likely suspended with Ctrl+Z, keeps the pane. The new one runs unprotected.
    const previous = pane.agent && pane.record.run?.process
    if (previous && (await isRunning(previous))) return PASS_THROUGH
    await this.needs.tracker.agentEnded(pane, null)

    const { cwd } = request
    const env = cleanEnvironment(request.env)
    const launch = recordLaunch({
      command,
      origin: 'shell',
      cwd,
      actual: env,
      login: await (env.DIRENV_DIR ? this.needs.login.inFolder(cwd) : this.needs.login.base()),
      given: child.given,
      wrapper: await findWrapper(pane, child, ancestry.slice(1, depth + 1), request.env),
    })
    const invocation = { program: command.program, args: command.args, cwd, env }
    const run = await prepareRun(this.needs, { descriptor: command.agent, invocation, launch })
    // A shim that has given up has started the agent without hooks, and the pane must say so.
    if (!isWaiting()) return PASS_THROUGH
    if (!shellRules.shimsExec && ancestry[0]) {
      const starting = this.registerOnceStarted(pane, child, ancestry[0], run)
        .catch((error: unknown) => this.needs.log(`A typed agent could not be followed: ${error}`))
        .finally(() => this.starting.delete(run.tokenHash))
      this.starting.set(run.tokenHash, starting)
      return { status: 200, body: run.attach }
    }
    pane.dispatch({ kind: 'agent-typed', childPid: child.pid, pid, run })
    // The pane refuses the agent if its shell has gone meanwhile, or the host is stopping.
    return pane.agent?.tokenHash === run.tokenHash
      ? { status: 200, body: run.attach }
      : PASS_THROUGH
  }

  /** An agent that is not found here is still seen in the foreground, and followed or warned of. */
  private async registerOnceStarted(
    pane: LivePane,
    child: Child,
    client: ProcessInfo,
    run: PreparedRun,
  ): Promise<void> {
    const pid = await findTypedProcess(child.pid, client, run)
    if (pid === null) return
    await pane.hold(() => pane.dispatch({ kind: 'agent-typed', childPid: child.pid, pid, run }), {
      forTypedAgent: true,
    })
  }
}
