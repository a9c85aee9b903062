// All that can happen to a pane.

import type { TerminalSize } from '../../../../shared/protocol/messages'
import type { TurnFailure, TurnOutcome } from '../../../../shared/protocol/pane'
import type { DeclaredWrappers } from '../../../agents/command-line'
import type { AgentEvent, AgentStatus } from '../../../agents/descriptor'
import type { Kept } from '../../agent-stores/kept-copy'
import type { PreparedRun } from '../../launch/agent-run'
import type { TimeLeft } from '../../launch/end-processes'
import type { ProcessStart } from '../../launch/process-starts'
import type { Plan } from '../../plan/plan'
import type { Queue, StoredPrompt } from '../../store/prompts'
import type { PaneRecord, Run } from '../../store/records'
import type { Ledger } from '../../store/turns'
import type { ProcessExit } from '../../terminal/contract'

/** Something that may start or end the pane's process. */
export type Operation =
  /** A new pane's first process; a shell if `start` is null. */
  | { kind: 'first-start'; start: ProcessStart | null }
  /** Keeps other operations waiting until `job-done`. The reply says that the hold has begun. */
  | { kind: 'hold'; forTypedAgent?: boolean }
  /** A queued pane's turn has come. `runAgain` lists the programs that may start unasked. */
  | { kind: 'restore'; runAgain: string[][] }
  | { kind: 'retry'; cwd?: string; force?: boolean }
  | { kind: 'start-fresh'; wrappers: DeclaredWrappers }
  | { kind: 'run-again' }
  /** With `message`, for a move: the pane's queue is not paused, and a restart resumes it. */
  | { kind: 'sleep'; message?: string }
  /** For a pane whose record goes on sleeping. */
  | { kind: 'give-shell' }
  | { kind: 'judge-exit'; role: ProcessStart['role']; startedAt: number; exit: ProcessExit }
  /** Ends the processes of a pane that is closed or stopping, and keeps its record. */
  | { kind: 'empty'; timeLeft?: TimeLeft }

/** The result of an effect that has a job number. */
export type JobResult =
  /** `leftover`: the pane is empty, but a process that was in it could not be ended. */
  | { kind: 'job-done'; job: number; leftover?: unknown }
  | { kind: 'job-failed'; job: number; error: unknown }
  | { kind: 'planned'; job: number; plan: Plan }
  | { kind: 'prepared'; job: number; start: ProcessStart }
  | { kind: 'spawned'; job: number; pid: number }

export interface AgentReport {
  kind: 'agent-reported'
  tokenHash: string
  event: AgentEvent
  /** The store says that the event's session continues the one that the resume asked for. */
  isSuccessor: boolean
  /** The agent has no hooks, and this is what its own files show. */
  isEvidence?: boolean
  /** Absent when the evidence was not a hook. */
  hook?: { reporter: Run['reporter']; ownProcesses: string[] | null }
}

export interface TurnsKept {
  kind: 'turns-kept'
  sessionId: string
  /** The ledger, and the time, just before the store was read. */
  ledger: Ledger
  asOf: number
  /** Null when nothing could be copied. */
  kept: Kept | null
}

export type NewPrompt = Pick<StoredPrompt, 'id' | 'text' | 'notBefore' | 'purpose' | 'resends'>

/** What keeps a prompt from being typed to an agent that is idle. */
export type Obstacle =
  'draft' | 'dialog' | 'busy' | 'unseen' | 'no-paste' | 'not-in-front' | 'unsaved'

export type QueueEvent =
  /** `isFirst`: it goes ahead of the others, also while the queue is paused. */
  | { kind: 'prompt-queued'; prompt: NewPrompt; isFirst: boolean }
  | {
      kind: 'prompt-edited'
      id: string
      patch: Partial<Pick<StoredPrompt, 'text' | 'notBefore' | 'passesPause'>>
      index?: number
    }
  /** With null, all that are not being sent. */
  | { kind: 'prompts-dropped'; id: string | null }
  | { kind: 'queue-paused'; isPaused: boolean }
  | { kind: 'input-seen'; obstacle: Obstacle | null }
  | { kind: 'input-drawn' }
  | { kind: 'input-vouched-for' }
  /** Takes effect only if nothing holds the prompt. */
  | { kind: 'prompt-pasting'; id: string }
  /** Enter is about to be pressed. */
  | { kind: 'prompt-entering'; id: string }
  | { kind: 'prompt-entered'; text: string }
  /** The agent's store has it. */
  | { kind: 'prompt-found'; id: string }
  /** It is known not to have arrived, or the user says so. */
  | { kind: 'prompt-unsent'; id: string }
  | { kind: 'prompt-in-doubt'; id: string; doubt: string }

export type QuestionEvent =
  /** The terminal says that the agent is blocked on its user. */
  | { kind: 'dialog-announced' }
  | { kind: 'hook-overdue'; announcedAt: number }
  /** From a hook that says nothing else of the pane: a subagent's, or a shared daemon's. */
  | { kind: 'question-reported'; tokenHash: string; event: AgentEvent; isOfSubagent: boolean }
  /** `ids`: the questions that the dialog could be showing. `isClear`: a key would answer just that one. */
  | { kind: 'dialog-seen'; ids: string[]; isClear: boolean }
  | { kind: 'answer-typed'; id: string }

export type HeldKeysEvent =
  /** A viewer's keys that were kept from the process. A line that they end is queued as `promptId`. */
  | { kind: 'keys-held'; keys: string; promptId: string }
  /** A look at the screen of an agent that has not yet reached its input. */
  | {
      kind: 'entry-seen'
      tokenHash: string
      obstacle: Obstacle | null
      takesPaste: boolean
      lastOutputAt: number
    }
  | { kind: 'held-text-dropped' }
  | { kind: 'shell-opened' }

export type MoveEvent =
  | { kind: 'leaving-set'; leaving: { move: string; to: string } | null }
  | { kind: 'transit-set'; transit: PaneRecord['transit'] }
  /** What the pane had on the machine that it came from, at the last moment. */
  | { kind: 'belongings-arrived'; queue: Queue; heldText: string; record: Partial<PaneRecord> }
  | { kind: 'doubted'; message: string }

export type PaneEvent =
  | MoveEvent
  | HeldKeysEvent
  | QuestionEvent
  | QueueEvent
  | { kind: 'asked'; operation: Operation; ticket: number }
  | JobResult
  /** What the restore has decided for a pane that has not started yet. */
  | { kind: 'restore-decided'; decision: 'queue' | 'ask' | 'leave-asleep' | 'declined' }
  | { kind: 'host-stopping' }
  | { kind: 'closed'; closed: NonNullable<PaneRecord['closed']> }

  // Processes
  | { kind: 'process-identified'; pid: number; started: string | null }
  | { kind: 'child-exited'; pid: number; exit: ProcessExit }
  /** A shim below the process `childPid` is about to become this agent. */
  | { kind: 'agent-typed'; childPid: number; pid: number; run: PreparedRun }
  /** A typed agent has gone. `status` is as its shell reports it, or null when nothing saw that. */
  | { kind: 'agent-ended'; tokenHash: string; status: number | null }
  /** The host has outlived an exit by five seconds, so no logout caused it. */
  | { kind: 'quit-outlived'; tokenHash: string }
  | ({ kind: 'program-end-outlived' } & Pick<PaneRecord, 'program' | 'untracked'>)

  // The agent
  /** Any hook with the run's token, also one that is then ignored. */
  | { kind: 'hook-heard' }
  | AgentReport
  | { kind: 'status-seen'; status: AgentStatus }
  | { kind: 'title-set'; title: string }
  | TurnsKept
  | { kind: 'continue-queued'; turn: number; id: string }
  | { kind: 'outcome-seen'; turn: number; outcome: TurnOutcome; failure?: TurnFailure }

  // The shell
  | { kind: 'prompt-shown'; status: number; cwd: string }
  | { kind: 'folder-seen'; cwd: string }
  | { kind: 'foreground-seen'; isShell: boolean }
  /** The leader of the foreground job: its program's name, and its words with secrets masked. */
  | { kind: 'command-seen'; name: string; text: string }
  /** A bell, for which `text` is empty, or a desktop notice. */
  | { kind: 'notice-heard'; text: string }
  | { kind: 'program-seen'; program: NonNullable<PaneRecord['program']> }
  | { kind: 'untracked-seen'; untracked: PaneRecord['untracked'] }

  // The user
  | { kind: 'keys'; text: string }
  | { kind: 'renamed'; name: string | null }
  | { kind: 'looked-at' }
  | { kind: 'dismissed' }
  | { kind: 'session-kept' }

  // Time passing
  | { kind: 'beat'; size: TerminalSize; lastOutputAt: number }
  /** What a reboot now would do to `record`. */
  | { kind: 'forecast'; record: PaneRecord; plan: Plan; usualShell?: string | null }
