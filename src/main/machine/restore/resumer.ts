// Brings one pane back: gathers the facts, makes the plan, and acts on it.
import { messageOf } from '../../../shared/protocol/messages'
import { requireFolder } from '../../base/folders'
import { SECRET_MASK } from '../../base/secrets'
import { programName } from '../../platform/programs'
import type { HostContext } from '../context'
import { applyRecorded } from '../environment/variables'
import type { History } from '../history/history'
import type { SessionTracker } from '../hooks/session-tracker'
import { prepareRun } from '../launch/agent-run'
import { vacatePane } from '../launch/end-processes'
import { type Launcher, requireProgram } from '../pane/launcher'
import { type LivePane, type Outcome, outcome } from '../pane/live-pane'
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import { type LaunchPlan, plan } from '../plan/plan'
import { readinessOf } from '../plan/readiness'
import type { Launch, PaneRecord } from '../store/records'

export interface ResumeOptions {
  cwd?: string
  force?: boolean
  /** Part of the restore at start-up, where allowed programs run again unasked. */
  automatic?: boolean
}

export function isAllowedToRunAgain(argv: string[], allowed: string[][]): boolean {
  if (argv.some((word) => word.includes(SECRET_MASK))) return false
  return allowed.some((pattern) => {
    const words = pattern.at(-1) === '*' ? pattern.slice(0, -1) : pattern
    const matches = (word: string, index: number): boolean =>
      word === argv[index] || (index === 0 && word === programName(argv[0] ?? ''))
    return words.every(matches) && (words !== pattern || words.length === argv.length)
  })
}

function outcomeOfLaunch({ descriptor, session, warnings }: LaunchPlan, launch: Launch): Outcome {
  const { name } = descriptor
  if (launch.kind === 'service') return outcome('fresh', { warnings })
  if (!session) {
    return outcome('fresh', {
      message: `${name} had not been given a prompt, so it started anew.`,
      warnings,
    })
  }
  const waitsForPrompt = descriptor.confirmsBy === 'prompt'
  const message = launch.unhooked
    ? 'Resumed, but without hooks it cannot be confirmed.'
    : waitsForPrompt
      ? 'Resuming; confirms on your next message.'
      : 'Resuming…'
  return outcome('launched', { message, warnings })
}

export class Resumer {
  constructor(
    private readonly host: HostContext,
    private readonly tracker: SessionTracker,
    private readonly launcher: Launcher,
    private readonly history: History,
  ) {}

  /** Call inside the pane's lifecycle queue. A failure ends as a blocked pane, never as an error. */
  async resume(pane: LivePane, options: ResumeOptions): Promise<void> {
    try {
      await this.planAndStart(pane, options)
    } catch (error) {
      this.host.log(`Pane ${pane.id} could not be started: ${messageOf(error)}`)
      const message = `It could not be started: ${messageOf(error)}`
      pane.setOutcome(outcome('blocked', { reason: 'exited', message }))
      await this.launcher.startShell(pane).catch(() => {})
    } finally {
      pane.reservedSession = null
    }
  }

  /** For a pane whose record goes on sleeping. */
  giveShell(pane: LivePane): void {
    pane.lifecycle
      .run(() => this.launcher.startShell(pane))
      .catch((error: unknown) => this.host.log(`No shell for ${pane.id}: ${messageOf(error)}`))
  }

  /** Starts the program that the pane had, in place of its shell. */
  async runAgain(pane: LivePane): Promise<void> {
    const { program } = pane.record
    if (!program) return
    const cwd = await requireFolder(program.cwd)
    const env = applyRecorded(await this.host.login.inFolder(cwd), { PATH: program.path })
    requireProgram(program.argv[0] ?? '', env, cwd)
    await this.clear(pane)
    pane.outcome = outcome('fresh')
    pane.update({ untracked: null })
    await this.launcher.startProgram(pane, program.argv, cwd, env)
  }

  private async planAndStart(pane: LivePane, options: ResumeOptions): Promise<void> {
    await this.tracker.catchUp(pane)
    const stored = pane.record
    const cwd = options.cwd
    const record: PaneRecord = cwd
      ? { ...stored, cwd, launch: stored.launch && { ...stored.launch, cwd } }
      : stored
    const facts = await gatherFacts(this.host, record, options)
    if (facts.agent) {
      const outside = await holderOutside(this.host.stores, this.host.panes, facts.agent, pane)
      // No waiting from here to the reservation, or two panes could both find the session free.
      facts.agent.holder = holderInside(this.host.panes, facts.agent, pane) ?? outside
    }
    const planned = plan(record, facts)
    if (this.host.stopping || pane.isClosed) return
    pane.readiness = readinessOf(record, planned, null)

    if (planned.kind === 'blocked') {
      pane.setOutcome(outcome('blocked', { reason: planned.reason, message: planned.message }))
      return this.launcher.startShell(pane)
    }
    if (planned.kind === 'launch' && record.launch) return this.launch(pane, planned, record.launch)

    await this.clear(pane)
    if (cwd) pane.update({ cwd })
    pane.setOutcome(outcome('fresh'))
    const argv = record.program?.argv
    if (options.automatic && argv && isAllowedToRunAgain(argv, this.host.settings().runAgain)) {
      return this.runAgain(pane)
    }
    await this.launcher.startShell(pane)
  }

  private async launch(pane: LivePane, planned: LaunchPlan, launch: Launch): Promise<void> {
    const { descriptor, invocation, session } = planned
    pane.reservedSession = session?.id ?? null
    if (planned.putBack) await this.history.putBack(planned.putBack)
    // An unprompted session is kept only for the stricter mode that it remembers.
    const stricter = pane.record.session?.bypassesPermissions === false ? pane.record.session : null
    const restoring = { session: session ?? stricter, expected: session?.id ?? null }
    const prepared = await prepareRun(this.host, { descriptor, invocation, launch, restoring })
    await this.clear(pane)
    pane.outcome = outcomeOfLaunch(planned, prepared.launch)
    await this.launcher.startAgent(pane, prepared)
  }

  private async clear(pane: LivePane): Promise<void> {
    if (!pane.child) return
    await vacatePane(pane)
    await pane.terminal.settle()
  }
}
