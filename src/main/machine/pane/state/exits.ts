// What the end of a process means. A logout can end agents and shells seconds before the host, so
// only an exit that is surely the user's own forgets anything.

import { joinWords } from '../../../agents/words'
import type { PaneRecord } from '../../store/records'
import type { Operation } from './events'
import { missingOf, waive } from './ledger'
import { pauseQueue } from './queue'
import { endRun } from './runs'
import { commandEnded, forgetCommand } from './shell-news'
import { type ActiveAgent, asleep, isInService, KEPT, LIVE } from './state'
import type { Transition } from './transition'

/** An exit this soon after a key in the pane may be the user's doing. */
const KEYSTROKE_WINDOW_MS = 10_000
/** A host that lives this long after an exit was not being ended along with it. */
export const OUTLIVE_MS = 5000
/** A shell that ends sooner, with no prompt shown, would do the same if started again. */
const SHORTEST_SHELL_MS = 2000
/** A shell reports a signal as this plus its number. */
const SIGNAL_STATUS = 128
const INTERRUPTED_STATUS = 130

function followsKeystroke({ now, state }: Transition): boolean {
  return now.clock - state.lastKeyAt <= KEYSTROKE_WINDOW_MS
}

/** Forgets these, unless another program or agent has taken their place since. */
export function forgetProgram(
  pane: Transition,
  { program, untracked }: Pick<PaneRecord, 'program' | 'untracked'>,
): void {
  if (!isInService(pane.state)) return
  if (program && pane.state.record.program === program) {
    pane.set({ programRunning: false })
    pane.save({ program: null }, 'written')
  }
  if (untracked && pane.state.record.untracked === untracked) {
    pane.set({ untrackedRunning: false })
    pane.save({ untracked: null }, 'written')
  }
}

/** The program in the foreground has ended. It stays in the record while a logout may be the cause. */
export function programEnded(pane: Transition): void {
  const { record, programRunning, untrackedRunning } = pane.state
  if (!programRunning && !untrackedRunning) return
  const ended = {
    program: programRunning ? record.program : null,
    untracked: untrackedRunning ? record.untracked : null,
  }
  if (followsKeystroke(pane)) forgetProgram(pane, ended)
  else
    pane.emit({ kind: 'later', ms: OUTLIVE_MS, event: { kind: 'program-end-outlived', ...ended } })
}

function forgetConversation(pane: Transition): void {
  waive(pane, missingOf(pane.state))
  pauseQueue(pane, 'other-conversation')
  pane.set({ outcome: LIVE, quitInDoubt: null })
  pane.save({ launch: null, session: null, run: null, cutOff: false })
}

export function quitOutlived(pane: Transition, tokenHash: string): void {
  if (isInService(pane.state) && pane.state.quitInDoubt === tokenHash) forgetConversation(pane)
}

/** The conversation stays, as no quit is certain, and yet the user has most likely gone to the shell. */
function hasLeftForShell(pane: Transition, agent: ActiveAgent, status: number | null): boolean {
  const { record, child, mayBeQuitting } = pane.state
  if (record.run?.behind) return true
  const wasKilled = status !== null && status > SIGNAL_STATUS && status !== INTERRUPTED_STATUS
  if (wasKilled || !followsKeystroke(pane)) return false
  // As after a mistyped flag, or a No to a question about trust.
  const wasRefused = child?.role === 'shell' && !record.session?.hadTurn
  const isUnused = agent.typing.line === '' && agent.typing.promptedAt === null
  return mayBeQuitting || (wasRefused && isUnused)
}

/** @param status as a shell reports it; null when nothing saw it */
export function agentEnded(pane: Transition, status: number | null): void {
  const { agent, outcome, work } = pane.state
  if (!agent) return
  const isOwnEnd = work?.stage.kind !== 'emptying'
  if (isOwnEnd && hasLeftForShell(pane, agent, status)) pane.set({ openShell: 'left-to' })
  endRun(pane)
  const { run, launch, session, cutOff } = pane.state.record
  // An agent that never became the pane's record leaves the sleeping conversation as it was.
  if (!isInService(pane.state) || !run || launch?.id !== run.launch.id) return

  const { descriptor, endReason } = agent
  const verdict = descriptor.judgeExit({ status: status ?? -1, endReason })
  // A shell's status may be that of a later command, as in `agent; clear`.
  const isQuit = verdict === 'quit' && (endReason !== null || followsKeystroke(pane))
  const seemsQuit = verdict === 'unknown' && status === 0 && followsKeystroke(pane)
  // A question at start-up, about trust or an update, can end a resume as cleanly as a quit does.
  const neverOpened = run.expected !== null && !run.launch.unhooked
  const ended = `${descriptor.name} ended${status === null ? '' : ` with status ${status}`}`
  if (run.behind) {
    // The status is that of the multiplexer's client, which may only have been detached.
    const kept = session?.hadTurn ? ' Its conversation is kept.' : ''
    pane.set({
      outcome: asleep(`${descriptor.name} has ended, or was left in ${run.behind}.${kept}`),
    })
  } else if (work?.stage.kind === 'emptying') {
    // An agent that the host is ending may exit as cleanly as one that the user quit.
    pane.set({ outcome: KEPT })
  } else if (outcome.state === 'mismatch') {
    pane.set({ outcome: asleep('The expected conversation is still kept.') })
  } else if (isQuit && !neverOpened) {
    forgetConversation(pane)
  } else if (seemsQuit && !neverOpened) {
    const { tokenHash } = run
    pane.set({ outcome: LIVE, quitInDoubt: tokenHash })
    pane.emit({ kind: 'later', ms: OUTLIVE_MS, event: { kind: 'quit-outlived', tokenHash } })
  } else if (run.expected) {
    const message = `${ended} before it had opened the conversation. Its output is above.`
    pane.set({ outcome: { state: 'blocked', reason: 'exited', message } })
  } else {
    const when = cutOff ? ', in the middle of a turn' : ''
    const kept = session?.hadTurn ? ' Its conversation is kept.' : ''
    pane.set({ outcome: asleep(`${ended}${when}.${kept}`) })
  }
}

/** For the program that a pane was opened with, or ran again. @returns what the pane says of it */
function keepExitStatus(pane: Transition, exitStatus: number, startedAt: number): string {
  const argv = pane.state.record.program?.argv
  pane.save({ exitStatus })
  commandEnded(pane, exitStatus, { text: argv ? joinWords(argv) : 'The command', startedAt })
  return `Reprise: The command ended with status ${exitStatus}.\r\n`
}

/** Judges the exit of the process that the host started. @returns whether a shell should follow */
export function judgeExit(
  pane: Transition,
  { role, startedAt, exit }: Extract<Operation, { kind: 'judge-exit' }>,
): boolean {
  const status = exit.code ?? 128 + (exit.signal ?? 0)
  agentEnded(pane, role === 'shell' ? null : status)
  if (!isInService(pane.state)) return false
  const { promptStatus, record } = pane.state
  const isShellsOwnExit = role === 'shell' && exit.code !== null
  // `exit` and Ctrl+D pass on the status of the last command.
  if (isShellsOwnExit && (status === 0 || status === promptStatus) && followsKeystroke(pane)) {
    // A shell that the user opened leads back to the conversation.
    const leadsBack = pane.state.openShell === 'asked-for' && record.launch !== null
    if (leadsBack) pane.set({ openShell: null })
    pane.emit({ kind: leadsBack ? 'settle-screen' : 'hide' })
    return leadsBack
  }

  forgetCommand(pane)
  const text = role === 'program' && keepExitStatus(pane, status, startedAt)
  programEnded(pane)
  const diedAtOnce = promptStatus === null && pane.now.clock - startedAt < SHORTEST_SHELL_MS
  if (!isShellsOwnExit || !diedAtOnce) {
    pane.emit({ kind: 'settle-screen', ...(text && { text }) })
    return true
  }
  const message = `The shell ended as it started, with status ${status}. Check its start-up files.`
  // The outcome of a pane with a conversation is about that conversation.
  pane.emit({ kind: 'settle-screen', ...(record.launch && { text: `Reprise: ${message}\r\n` }) })
  if (!record.launch) pane.set({ outcome: { state: 'blocked', reason: 'exited', message } })
  return false
}
