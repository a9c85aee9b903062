// Works out how to start a pane's process: a shell, an agent or another program, new or restored.
//
// A shell gets the host's own variables, and reads the user's files itself. Agents and programs
// get a login's variables, then the launch's difference. The pane's own variables come last.
import { homedir } from 'node:os'
import { setImmediate as nextLoop } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import type { Environment } from '../../agents/descriptor'
import { enclosed } from '../../agents/kit/container'
import { SerialQueue } from '../../base/async'
import { maskArguments } from '../../base/secrets'
import { folderProblem, requireFolder } from '../../platform/folders'
import { defaultShell, findProgram, startOf } from '../../platform/programs'
import type { LoginEnvironment } from '../environment/login-environment'
import { applyRecorded } from '../environment/variables'
import { VERSION } from '../host/version'
import type { ReadSettings } from '../settings/machine-settings'
import { folderOf } from '../store/record-labels'
import type { PaneRecord } from '../store/records'
import type { SpawnRequest } from '../terminal/contract'
import { type AgentStart, type PreparedRun, prepareRun, type RunNeeds } from './agent-run'
import { newToken } from './tokens'

type Program = NonNullable<PaneRecord['program']>

/** A process that is ready to be spawned, with no waiting left. */
export type ProcessStart = SpawnRequest & {
  /** The variables before Reprise added its own. */
  given: Environment
} & (
    | { role: 'agent'; run: PreparedRun }
    | { role: 'program'; shellTokenHash: string; program: Program }
    | {
        role: 'shell'
        shellTokenHash: string
        /** The pane's folder cannot be entered, so `cwd` is the home folder. */
        isFallbackFolder: boolean
        /** To print before the shell starts. */
        remark: string | null
      }
  )

export interface ProcessStartNeeds extends RunNeeds {
  login: LoginEnvironment
  settings: ReadSettings
  hookUrl: string
  spoolFolder: string
  /** Shells wait for this, so that the first agent typed already has its shim. */
  shimsReady: Promise<unknown>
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

export class ProcessStarts {
  private readonly shellTurns = new SerialQueue()

  constructor(private readonly needs: ProcessStartNeeds) {}

  async shell(record: PaneRecord): Promise<ProcessStart> {
    const { login, settings, integration, shimsReady } = this.needs
    await shimsReady
    const given = login.inherited
    const wanted = record.launch?.origin === 'host' ? folderOf(record) : record.cwd
    const cwd = (await folderProblem(wanted)) ? homedir() : wanted
    // A fork blocks the thread, so clients are served between the shells of a restore.
    await this.shellTurns.run(() => nextLoop())

    const chosen = record.shell ?? settings().shell
    const found = chosen && findProgram(chosen, given, cwd)
    const file = found || defaultShell(given)
    const remark = chosen && !found ? `Reprise: ${chosen} was not found; using ${file}.\r\n` : null
    const { args, env } = integration.shellCommand(file, given)
    const isFallbackFolder = cwd !== wanted
    const withToken = this.withShellToken(record.id, cwd, env)
    const start = startOf({ file, args, env: withToken.env }, cwd)
    return { role: 'shell', cwd, given, isFallbackFolder, remark, ...withToken, ...start }
  }

  async program(
    paneId: PaneId,
    argv: string[],
    cwd: string,
    given: Environment,
  ): Promise<ProcessStart> {
    const [word = '', ...args] = argv
    const file = requireProgram(word, given, cwd)
    await this.needs.shimsReady
    const program = { argv: maskArguments(argv), cwd, path: given.PATH ?? null }
    const withToken = this.withShellToken(paneId, cwd, this.needs.integration.withShims(given))
    const start = startOf({ file, args, env: withToken.env }, cwd)
    return { role: 'program', cwd, given, program, ...withToken, ...start }
  }

  /** The program that a pane had, with the folder and `PATH` that it had. */
  async programAgain(
    paneId: PaneId,
    { argv, cwd: recorded, path }: Program,
  ): Promise<ProcessStart> {
    const cwd = await requireFolder(recorded)
    const given = applyRecorded(await this.needs.login.inFolder(cwd), { PATH: path })
    return this.program(paneId, argv, cwd, given)
  }

  async agent(paneId: PaneId, start: AgentStart): Promise<ProcessStart> {
    const run = await prepareRun(this.needs, start)
    const { attach, invocation } = run
    const { cwd, env: given } = invocation
    // Variables that are added outside a container stop at its edge, so these two go in here.
    const command = enclosed({
      ...invocation,
      args: [...attach.args, ...invocation.args],
      env: { ...given, ...attach.env, ...TERMINAL_VARIABLES, REPRISE_PANE: paneId },
    })
    const [word = '', ...args] = [...command.program, ...command.args]
    const env = this.withPaneVariables(paneId, cwd, command.env)
    const file = requireProgram(word, given, cwd)
    return { role: 'agent', cwd, given, run, ...startOf({ file, args, env }, cwd) }
  }

  private withPaneVariables(paneId: PaneId, cwd: string, env: Environment): Environment {
    return {
      ...env,
      PWD: cwd,
      ...TERMINAL_VARIABLES,
      REPRISE_PANE: paneId,
      REPRISE_HOOK_URL: this.needs.hookUrl,
      REPRISE_SPOOL: this.needs.spoolFolder,
    }
  }

  private withShellToken(
    paneId: PaneId,
    cwd: string,
    env: Environment,
  ): { env: Environment; shellTokenHash: string } {
    const { token, hash } = newToken()
    const all = { ...this.withPaneVariables(paneId, cwd, env), REPRISE_SHELL: token }
    return { env: all, shellTokenHash: hash }
  }
}
