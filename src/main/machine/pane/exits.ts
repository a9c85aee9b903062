// What the end of a process means. A logout can end agents and shells seconds before the host, so
// only an exit that is surely the user's own forgets anything.
import { messageOf } from '../../../shared/protocol/messages'
import type { HostContext } from '../context'
import type { SessionTracker } from '../hooks/session-tracker'
import type { ProcessExit } from '../terminal/contract'
import type { Launcher } from './launcher'
import { type Child, type LivePane, outcome } from './live-pane'

const KEYSTROKE_WINDOW_MS = 10_000
const OUTLIVE_MS = 5000
/** A shell that ends sooner, with no key pressed, would do the same if started again. */
const SHORTEST_SHELL_MS = 2000

function followsKeystroke(pane: LivePane): boolean {
  return performance.now() - pane.lastKeyAt <= KEYSTROKE_WINDOW_MS
}

/** Runs `conclude` if the host is still there, and not stopping, five seconds from now. */
export function onceOutlived(host: HostContext, conclude: () => void): void {
  setTimeout(() => host.stopping || conclude(), OUTLIVE_MS).unref()
}

/** The program in the foreground has ended; it stays on offer if it may have been killed. */
export function programEnded(host: HostContext, pane: LivePane): void {
  const { program, untracked } = pane.record
  const wasRunning = { program: pane.programRunning, untracked: pane.untrackedRunning }
  if (!wasRunning.program && !wasRunning.untracked) return
  const clear = (): void => {
    const ended = {
      program: wasRunning.program && pane.record.program === program,
      untracked: wasRunning.untracked && pane.record.untracked === untracked,
    }
    if (ended.program) pane.programRunning = false
    if (ended.untracked) pane.untrackedRunning = false
    if (ended.program) pane.update({ program: null }, 'written')
    if (ended.untracked) pane.update({ untracked: null }, 'written')
  }
  if (followsKeystroke(pane) && !host.stopping) clear()
  else onceOutlived(host, clear)
}

/** Marks the agent as gone and keeps its record. */
export function putAgentToRest(pane: LivePane): void {
  pane.agent = null
  const { midTurn, cutOff, launch, run } = pane.record
  const wasOwn = launch?.id === run?.launch.id && !run?.expected
  if (midTurn) pane.update({ midTurn: false, cutOff: cutOff || wasOwn }, 'written')
  else pane.publish()
}

export class Exits {
  constructor(
    private readonly host: HostContext,
    private readonly tracker: SessionTracker,
    private readonly launcher: Launcher,
    private readonly hideForExit: (pane: LivePane) => void,
  ) {}

  childExited(pane: LivePane, child: Child, exit: ProcessExit): void {
    if (child.dismissed || pane.isClosed) return
    const status = exit.code ?? 128 + (exit.signal ?? 0)
    const handle = async (): Promise<void> => {
      await this.agentEnded(pane, child.role === 'shell' ? null : status)
      if (this.host.stopping || pane.isClosed || pane.child) return
      // `exit` and Ctrl+D pass on the status of the last command.
      const isClean = exit.code === 0 || (exit.code !== null && exit.code === pane.promptStatus)
      if (child.role === 'shell' && isClean && followsKeystroke(pane)) return this.hideForExit(pane)

      programEnded(this.host, pane)
      await pane.terminal.settle()
      const diedAtOnce = performance.now() - child.startedAt < SHORTEST_SHELL_MS
      if (
        child.role === 'shell' &&
        diedAtOnce &&
        exit.code !== null &&
        pane.promptStatus === null
      ) {
        const message = `The shell ended as it started, with status ${status}. Check its start-up files.`
        if (pane.record.launch) return pane.terminal.print(`Reprise: ${message}\r\n`)
        return pane.setOutcome(outcome('blocked', { reason: 'exited', message }))
      }
      await this.launcher.startShell(pane)
    }
    pane.lifecycle.run(handle).catch((error: unknown) => {
      const message = `No shell could be started: ${messageOf(error)}`
      pane.setOutcome(outcome('blocked', { reason: 'exited', message }))
    })
  }

  /** @param status as a shell reports it; null when nothing saw it */
  async agentEnded(pane: LivePane, status: number | null): Promise<void> {
    const { agent } = pane
    if (!agent) return
    await this.tracker.catchUp(pane)
    if (pane.agent !== agent) return
    putAgentToRest(pane)
    const { run, launch } = pane.record
    if (this.host.stopping || !run) return
    // It never became the pane's record, so there is nothing to judge.
    if (launch?.id !== run.launch.id) return

    const { name } = agent.descriptor
    const { endReason } = agent
    const verdict = agent.descriptor.judgeExit({ status: status ?? -1, endReason })
    const forget = (): void => {
      if (pane.record.run?.tokenHash !== run.tokenHash || pane.agent) return
      pane.outcome = outcome('live')
      pane.update({ launch: null, session: null, run: null, cutOff: false })
    }
    const seemsQuit = verdict === 'unknown' && status === 0 && followsKeystroke(pane)
    // A shell's status may be that of a later command, as in `agent; clear`.
    const isQuit = verdict === 'quit' && (endReason !== null || followsKeystroke(pane))
    // A question at start-up, about trust or an update, can end a resume as cleanly as a quit does.
    const neverOpened = run.expected !== null && !run.launch.unhooked
    const how = status === null ? '' : ` with status ${status}`
    if (pane.outcome.state === 'mismatch') {
      pane.setOutcome(outcome('pending', { message: 'The expected conversation is still kept.' }))
    } else if (isQuit && !neverOpened) {
      forget()
    } else if (seemsQuit && !neverOpened) {
      pane.setOutcome(outcome('live'))
      onceOutlived(this.host, forget)
    } else if (run.expected) {
      const message = `${name} ended${how} before it had opened the conversation. Its output is above.`
      pane.setOutcome(outcome('blocked', { reason: 'exited', message }))
    } else {
      const kept = pane.record.session?.hadTurn ? ' Its conversation is kept.' : ''
      const when = pane.record.cutOff ? ', in the middle of a turn' : ''
      pane.setOutcome(outcome('pending', { message: `${name} ended${how}${when}.${kept}` }))
    }
  }
}
