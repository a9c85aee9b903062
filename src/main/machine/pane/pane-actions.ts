// What a user can ask of one pane.
import { setTimeout as delay } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import { pollUntil } from '../../base/async'
import { requireFolder } from '../../base/folders'
import { processTable, processTree } from '../../platform/processes'
import { programName } from '../../platform/programs'
import type { HostContext } from '../context'
import { noteKeys } from '../hooks/silence'
import { vacatePane } from '../launch/end-processes'
import { withoutBypass } from '../launch/launch-record'
import { commandOfProcess } from '../launch/shells'
import type { ResumeOptions, Resumer } from '../restore/resumer'
import { refuseWhileStopping } from './create-pane'
import { undoSuspend } from './job-control'
import type { Launcher } from './launcher'
import { type LivePane, outcome } from './live-pane'

/** Agents' editors take an Enter that arrives together with text as part of a paste. */
const ENTER_GAP_MS = 400
const ECHO_LIMIT_MS = 3000

const CONTINUE_PROMPT = 'You were interrupted. Continue from where you left off.'

export class PaneActions {
  constructor(
    private readonly host: HostContext,
    private readonly launcher: Launcher,
    private readonly resumer: Resumer,
  ) {}

  async send(pane: LivePane, text: string, enter: boolean): Promise<void> {
    // A pane between two processes is about to have one.
    if (!pane.child) await pane.lifecycle.run(() => {})
    if (!pane.child) {
      const fix = `Start it with "reprise pane retry ${pane.id}".`
      throw new HostError('failed', `Nothing is running in that pane yet. ${fix}`)
    }
    const sentAt = performance.now()
    pane.lastKeyAt = sentAt
    void undoSuspend(pane, Buffer.from(text))
    noteKeys(pane, enter ? `${text}\r` : text)
    if (enter && text.includes('\n')) await pane.terminal.paste(text)
    else pane.terminal.type(text)
    if (!enter) return
    const isAtPrompt = pane.child?.role === 'shell' && !pane.agent && !pane.untrackedRunning
    if (text && !isAtPrompt) {
      await pollUntil(() => pane.lastOutputAt > sentAt, ECHO_LIMIT_MS)
      await delay(ENTER_GAP_MS)
    }
    pane.terminal.type('\r')
  }

  /** Does nothing for a pane that already has its agent, so asking twice starts no duplicate. */
  retry(pane: LivePane, options: ResumeOptions): Promise<void> {
    return this.inTurn(pane, async () => {
      const isWaiting = pane.outcome.state === 'blocked' || pane.outcome.state === 'pending'
      const needsIt = pane.agent
        ? pane.outcome.state === 'mismatch'
        : pane.record.launch || isWaiting
      if (!needsIt) return
      const cwd = options.cwd && (await requireFolder(options.cwd))
      if (!pane.agent) await this.requireIdleShell(pane)
      // The user has probably just mended something, and that may have been their profile.
      if (pane.outcome.reason === 'secret-missing' || pane.outcome.reason === 'agent-missing') {
        this.host.login.forget()
      }
      await this.resumer.resume(pane, { ...options, cwd })
    })
  }

  sleep(pane: LivePane): Promise<void> {
    return this.inTurn(pane, async () => {
      const { launch, run } = pane.record
      if (!launch || (pane.agent && run?.launch.id !== launch.id)) {
        throw new HostError('invalid', 'That pane has no conversation to put to sleep.')
      }
      if (pane.agent && run?.launch.unhooked && !pane.record.session) {
        throw new HostError('failed', `It could not be woken again. ${run.launch.unhooked}`)
      }
      pane.update({ asleep: true })
      if (pane.agent) {
        await vacatePane(pane)
        await pane.terminal.settle()
      }
      pane.setOutcome(outcome('pending', { message: 'Asleep. Its conversation is kept.' }))
      await this.launcher.startShell(pane)
    })
  }

  /** A new conversation with the same settings. The old id stays in the pane's history. */
  startFresh(pane: LivePane): Promise<void> {
    return this.inTurn(pane, async () => {
      if (pane.agent)
        throw new HostError('invalid', 'An agent is running in that pane. Quit it first.')
      await this.requireIdleShell(pane)
      const { launch: stored, session } = pane.record
      // The stricter mode is remembered by the session, which is about to go.
      const isStricter = stored && session?.bypassesPermissions === false
      const launch = isStricter ? withoutBypass(stored, this.host.settings().wrappers) : stored
      pane.update({
        launch: launch && { ...launch, unhooked: null },
        session: null,
        run: null,
        cutOff: false,
      })
      await this.resumer.resume(pane, {})
      // What blocked the old conversation may block a new one too; the pane is then a plain shell.
      if (pane.outcome.state === 'blocked') pane.update({ launch: null, untracked: null })
      pane.setOutcome(outcome('live'))
    })
  }

  async continueTurn(pane: LivePane): Promise<void> {
    await pollUntil(() => pane.agent?.status !== 'starting', 60_000)
    if (!pane.record.cutOff) return
    if (pane.agent?.status !== 'idle' || pane.outcome.state === 'mismatch') {
      throw new HostError(
        'failed',
        'The agent is not waiting for a prompt. Look at its pane first.',
      )
    }
    pane.update({ cutOff: false })
    await this.send(pane, CONTINUE_PROMPT, true)
  }

  runAgain(pane: LivePane): Promise<void> {
    return this.inTurn(pane, async () => {
      const offer = this.host.feed.state.panes[pane.id]?.restore.actions.includes('run-again')
      if (!offer) throw new HostError('invalid', 'That pane has nothing to run again.')
      await this.requireIdleShell(pane)
      await this.resumer.runAgain(pane)
    })
  }

  dismiss(pane: LivePane): void {
    const { record } = pane
    if (!record.launch) pane.outcome = outcome('fresh')
    else if (pane.agent && pane.outcome.state !== 'mismatch')
      pane.outcome = outcome(pane.outcome.state)
    pane.update({
      cutOff: false,
      cwd: (!record.launch && pane.fallbackCwd) || record.cwd,
      program: pane.programRunning ? record.program : null,
      untracked: pane.untrackedRunning ? record.untracked : null,
    })
  }

  private inTurn(pane: LivePane, job: () => Promise<void>): Promise<void> {
    return pane.lifecycle.run(() => {
      refuseWhileStopping(this.host)
      return pane.isClosed ? undefined : job()
    })
  }

  /** Replacing the pane's shell must not take the user's work with it. */
  private async requireIdleShell(pane: LivePane): Promise<void> {
    // A shell that nobody has typed into runs only what its start-up files started.
    if (!pane.child || (pane.child.role === 'shell' && pane.lastKeyAt < pane.child.startedAt))
      return
    const [shell, ...below] = processTree(await processTable.list(), pane.child.pid)
    // Jobs have groups of their own; helpers that a prompt keeps have no terminal or share its group.
    const job = below.find(
      (entry) => entry.group !== shell?.group && entry.foregroundGroup > 0 && !entry.ignoresHangup,
    )
    const busy = pane.child.role === 'shell' ? job : shell
    if (!busy) return
    const name = programName(commandOfProcess(busy)[0] ?? 'a program')
    throw new HostError('failed', `${name} is running in that pane. Quit it, then try again.`)
  }
}
