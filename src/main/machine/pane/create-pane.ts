// A new pane: what it runs, where it goes, and its first process.

import { homedir } from 'node:os'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { randomId } from '../../../shared/protocol/pane'
import { recogniseAgent, splitEnvironment } from '../../agents/command-line'
import { requireAgent } from '../../agents/lookup'
import { underOwnName } from '../../agents/shared-names'
import { folderProblem, requireFolder } from '../../platform/folders'
import { findProgram, isInteractiveShell } from '../../platform/programs'
import { applyDifference } from '../environment/variables'
import type { Places } from '../host/places'
import type { AgentStart } from '../launch/agent-run'
import { commandInSettings } from '../launch/intent'
import { recordLaunch, withoutBypass } from '../launch/launch-record'
import { type ProcessStart, type ProcessStarts, requireProgram } from '../launch/process-starts'
import { gatherFacts } from '../plan/facts'
import { plan } from '../plan/plan'
import type { FactSources } from '../plan/sources'
import { hadEnded, nameTurns } from '../plan/turn-facts'
import { containerOf } from '../settings/launchers'
import { requireUsable } from '../settings/unusable-entries'
import { folderOf } from '../store/record-labels'
import { newPaneRecord, type PaneRecord } from '../store/records'
import type { LivePane } from './live-pane'
import type { PaneSet } from './pane-set'
import { promptProblem, tidyPrompt } from './prompt-text'
import { missingOf } from './state/ledger'
import { LIVE } from './state/state'

type Request = Params<'pane.create'>

/** A shell, which may be one chosen for this pane alone, or else a process that is ready to start. */
type FirstProcess = { shell: string | null } | { start: ProcessStart; queued?: string }

export class PaneCreator {
  constructor(
    private readonly sources: FactSources,
    private readonly panes: PaneSet,
    private readonly places: Pick<Places, 'folderOfWorkspace'>,
    private readonly starts: ProcessStarts,
  ) {}

  /** Everything that can be refused is refused before the pane exists. */
  async create(request: Request, fields: Partial<PaneRecord> = {}): Promise<LivePane> {
    const cwd = await requireFolder(request.cwd ?? (await this.defaultFolder(request)))
    const first = await this.firstProcess(request, cwd)
    return this.open(request, cwd, first, fields)
  }

  async fork({ pane: name, id, direction = 'row' }: Params<'pane.fork'>): Promise<LivePane> {
    const { record, state } = this.panes.find(name)
    const missing = missingOf(state).filter((turn) => hadEnded(turn) && !turn.isOrphan)
    if (missing.length > 0) {
      const message = `That conversation lacks ${nameTurns(missing)}. Send or dismiss that first.`
      throw new HostError('failed', message)
    }
    const planned = plan(record, await gatherFacts(this.sources, record, {}))
    if (planned.kind === 'blocked') throw new HostError('failed', planned.message)
    if (planned.kind === 'shell' || !planned.session || !record.launch)
      throw new HostError('invalid', 'That pane has no conversation to fork yet.')
    const { descriptor, invocation, session, putBack } = planned
    if (putBack)
      throw new HostError(
        'failed',
        'Its store has lost some or all of the session. A resume mends it: put the pane to sleep if it is running, and resume it.',
      )
    // The plan has already dropped a bypass flag that may not stay, and the copy must not regain it.
    const forked = await this.sources.stores.fork(descriptor, {
      ...invocation,
      session,
      keepBypass: true,
    })
    if (!forked) throw new HostError('invalid', `${descriptor.name} cannot be started on a fork.`)
    const { args } = forked
    const own = descriptor.bypassFlag(args)
      ? record.launch
      : withoutBypass(record.launch, this.sources.settings().wrappers)
    const launch = { ...own, origin: 'host' as const }
    const start = await this.starts.agent(id, {
      descriptor,
      invocation: { ...invocation, args },
      launch,
    })
    return this.open({ id, split: { pane: record.id, direction } }, launch.cwd, { start })
  }

  private async open(
    request: Request,
    cwd: string,
    first: FirstProcess,
    fields: Partial<PaneRecord> = {},
  ): Promise<LivePane> {
    const existing = this.panes.get(request.id)
    if (existing) return existing

    const { id, name = null, size, split, workspaceId } = request
    const [shell, start] = 'shell' in first ? [first.shell, null] : [null, first.start]
    const record = newPaneRecord({ id, name, cwd, shell, ...(size && { size }), ...fields })
    const pane = this.panes.add(record, { split, workspaceId }, LIVE)
    const text = 'queued' in first && first.queued
    try {
      const started = pane.run({ kind: 'first-start', start })
      if (text) {
        const prompt = { id: randomId('q'), text, notBefore: null }
        pane.dispatch({ kind: 'prompt-queued', prompt, isFirst: false })
      }
      await started
    } catch (error) {
      await this.panes.close(pane)
      throw error
    }
    return pane
  }

  private async defaultFolder({ split, workspaceId }: Request): Promise<string> {
    const beside = split && folderOf(this.panes.find(split.pane).record)
    if (beside && !(await folderProblem(beside))) return beside
    return this.places.folderOfWorkspace(workspaceId) ?? homedir()
  }

  private async firstProcess(
    { id, agent, launcher, prompt, argv: given }: Request,
    cwd: string,
  ): Promise<FirstProcess> {
    if (agent && given) throw new HostError('invalid', 'Give an agent or a command, not both.')
    const settings = this.sources.settings()
    if (agent) requireUsable(settings, agent, launcher)
    const named = launcher === undefined ? undefined : settings.launchers[launcher]
    if (launcher !== undefined && (!named || named.agent !== agent))
      throw new HostError(
        'not-found',
        `The settings have no launcher "${launcher}" for that agent.`,
      )
    const container = named && containerOf(named)
    if (container) await requireFolder(container.home)
    const fromSettings = agent
      ? commandInSettings(requireAgent(agent), settings, launcher)
      : undefined
    const words = fromSettings ?? given
    if (!words) return { shell: null }

    const login = await this.sources.login.inFolder(cwd)
    if (words.length === 1 && isInteractiveShell(words)) {
      return { shell: requireProgram(words[0] ?? '', login, cwd) }
    }
    const { env: difference, argv } = splitEnvironment(words)
    const env = applyDifference(login, difference)
    const [word = ''] = container?.prefix ?? argv
    if (agent && !named && !findProgram(word, env, cwd)) {
      const fix = `${requireAgent(agent).installHint}, or set "agents.${agent}.command" in the settings.`
      throw new HostError('not-found', `"${word}" was not found. Install it with ${fix}`)
    }
    requireProgram(word, env, cwd)
    const command = recogniseAgent(
      container ? argv : underOwnName(argv, env, cwd),
      settings.wrappers,
    )
    if (!command || command.agent.classify(command.args) === 'other') {
      // Started as a plain program, it would run outside its container.
      if (container)
        throw new HostError(
          'invalid',
          `The launcher "${launcher}" does not start a conversation with its agent.`,
        )
      const whole = findProgram(words[0] ?? '', login, cwd) ? words : ['env', ...words]
      return { start: await this.starts.program(id, whole, cwd, login) }
    }

    const recorded = recordLaunch({
      command,
      origin: 'host',
      cwd,
      actual: env,
      login,
      given: login,
      fromSettings,
    })
    const launch = { ...recorded, ...(named && { launcher }), ...(container && { container }) }
    const invocation = {
      program: command.program,
      args: command.args,
      cwd,
      env,
      ...(container && { container: { ...container, login } }),
    }
    return this.firstAgent(id, { descriptor: command.agent, invocation, launch }, prompt)
  }

  /** A prompt that the queue cannot send, such as an agent's own command, goes as an argument. */
  private async firstAgent(id: string, agent: AgentStart, prompt = ''): Promise<FirstProcess> {
    const start = await this.starts.agent(id, agent)
    const text = tidyPrompt(prompt)
    if (text === '') return { start }
    const { descriptor, invocation } = agent
    const { name, withPrompt, reportsByCommand } = descriptor
    const unfit = descriptor.promptProblem?.(text)
    if (unfit) throw new HostError('invalid', unfit)
    const unhooked = start.role === 'agent' ? start.run.launch.unhooked : null
    const unreported = reportsByCommand ? 'It does not report its turns.' : unhooked
    const problem = promptProblem(text) ?? unreported
    if (!problem) return { start, queued: text }
    if (!withPrompt)
      throw new HostError('invalid', `${name} cannot be given that prompt as it starts. ${problem}`)
    const prompted = { ...invocation, args: withPrompt(invocation.args, prompt) }
    return { start: await this.starts.agent(id, { ...agent, invocation: prompted }) }
  }
}
