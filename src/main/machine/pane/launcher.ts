// Starts a pane's process: a shell, an agent or another program, new or restored.
//
// A shell starts at once with the host's own variables, and reads the user's files itself. Agents
// and programs get a login's variables, then the launch's difference, then those below.

import { homedir } from 'node:os'
import { setImmediate as nextLoop } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { enclosed } from '../../agents/kit/container'
import { SerialQueue } from '../../base/async'
import { folderProblem } from '../../base/folders'
import { maskArguments } from '../../base/secrets'
import { processTable } from '../../platform/processes'
import { defaultShell, findProgram } from '../../platform/programs'
import type { HostContext } from '../context'
import { VERSION } from '../host/version'
import { activateRun, commitRun, type PreparedRun } from '../launch/agent-run'
import { newToken } from '../launch/tokens'
import { folderOf } from '../store/record-labels'
import type { ProcessExit } from '../terminal/contract'
import type { Child, LivePane } from './live-pane'

interface Spawn {
  role: Child['role']
  file: string
  args: string[]
  cwd: string
  env: Environment
  given: Environment
}

const TERMINAL_VARIABLES = {
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  TERM_PROGRAM: 'Reprise',
  TERM_PROGRAM_VERSION: VERSION,
}

export function requireProgram(word: string, env: Environment, cwd: string): string {
  const file = findProgram(word, env, cwd)
  if (file) return file
  throw new HostError('not-found', `"${word}" was not found. Install it, or give its full path.`)
}

export class Launcher {
  private readonly shellTurns = new SerialQueue()

  constructor(
    private readonly host: HostContext,
    /** Shells wait for it, so that the first agent typed already has its shim. */
    private readonly shimsReady: Promise<unknown>,
    private readonly onExit: (pane: LivePane, child: Child, exit: ProcessExit) => void,
  ) {}

  async startShell(pane: LivePane): Promise<void> {
    await this.shimsReady
    const given = this.host.login.inherited
    const wanted = pane.record.launch?.origin === 'host' ? folderOf(pane.record) : pane.record.cwd
    const cwd = (await folderProblem(wanted)) ? homedir() : wanted
    // A fork blocks the thread, so clients are served between the shells of a restore.
    await this.shellTurns.run(() => nextLoop())
    if (pane.child || !this.mayStart(pane)) return
    pane.fallbackCwd = cwd === wanted ? null : cwd

    const chosen = pane.record.shell ?? this.host.settings().shell
    const found = chosen && findProgram(chosen, given, cwd)
    const file = found || defaultShell(given)
    if (chosen && !found)
      pane.terminal.print(`Reprise: ${chosen} was not found; using ${file}.\r\n`)
    const { args, env } = this.host.integration.shellCommand(file, given)
    await this.spawn(pane, { role: 'shell', file, args, cwd, env, given })
  }

  async startProgram(
    pane: LivePane,
    argv: string[],
    cwd: string,
    given: Environment,
  ): Promise<void> {
    const [word = '', ...args] = argv
    requireProgram(word, given, cwd)
    await this.shimsReady
    if (!this.mayStart(pane)) return
    pane.programRunning = true
    pane.update({ program: { argv: maskArguments(argv), cwd, path: given.PATH ?? null } })
    const env = this.host.integration.withShims(given)
    const file = requireProgram(word, given, cwd)
    await this.spawn(pane, { role: 'program', file, args, cwd, env, given })
  }

  async startAgent(pane: LivePane, prepared: PreparedRun): Promise<void> {
    const { attach, invocation } = prepared
    const args = [...attach.args, ...invocation.args]
    const env = { ...invocation.env, ...attach.env }
    // The other variables of a pane are added below, but would stop at a container's edge.
    const started = enclosed({
      ...invocation,
      args,
      env: { ...env, ...TERMINAL_VARIABLES, REPRISE_PANE: pane.id },
    })
    const [word = '', ...words] = [...started.program, ...started.args]
    const { cwd, env: given } = invocation
    const file = requireProgram(word, given, cwd)
    if (!this.mayStart(pane)) return
    commitRun(this.host, pane, prepared)
    const spawned = this.spawn(pane, {
      role: 'agent',
      file,
      args: words,
      cwd,
      env: started.env,
      given,
    })
    await Promise.all([spawned, pane.child && activateRun(pane, prepared, pane.child.pid)])
  }

  private mayStart(pane: LivePane): boolean {
    return !this.host.stopping && !pane.isClosed
  }

  /** The process exists, and `pane.child` is set, as soon as this returns. */
  private async spawn(pane: LivePane, { role, given, ...request }: Spawn): Promise<void> {
    const shellToken = role === 'agent' ? null : newToken()
    const env: Environment = {
      ...request.env,
      PWD: request.cwd,
      ...TERMINAL_VARIABLES,
      REPRISE_PANE: pane.id,
      REPRISE_HOOK_URL: this.host.hookUrl,
      REPRISE_SPOOL: this.host.paths.spool,
      ...(shellToken && { REPRISE_SHELL: shellToken.token }),
    }
    const { pid, exited } = pane.terminal.spawn({ ...request, env })
    const child: Child = {
      pid,
      role,
      given,
      startedAt: performance.now(),
      shellTokenHash: shellToken?.hash ?? null,
      dismissed: false,
      exited: exited.then((exit) => {
        if (pane.child === child) pane.child = null
        this.onExit(pane, child, exit)
      }),
    }
    pane.child = child
    pane.promptStatus = null
    const started = (await processTable.get(pid))?.started
    pane.update({ process: started ? { pid, started } : null }, 'written')
  }
}
