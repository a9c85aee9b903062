// All that is true of a pane while the host runs. Only `step` makes one of these from another.

import type { BlockedReason, PaneReadiness } from '../../../../shared/protocol/pane'
import type {
  AgentDescriptor,
  AgentStatus,
  Environment,
  Invocation,
} from '../../../agents/descriptor'
import type { ProcessStart } from '../../launch/process-starts'
import type { LaunchPlan } from '../../plan/plan'
import { READY } from '../../plan/readiness'
import type { Queue } from '../../store/prompts'
import type { PaneRecord } from '../../store/records'
import type { Ledger } from '../../store/turns'
import type { Obstacle, Operation } from './events'
import { EMPTY_LINE, type HeldLine } from './held-line'
import type { Questions } from './open-questions'
import { NOTHING_TYPED, type Typing } from './typing'

/** The process that the host started in a pane. Times are on the `performance.now()` clock. */
export interface Child {
  readonly pid: number
  readonly role: ProcessStart['role']
  readonly startedAt: number
  /** The variables that the process was handed, before Reprise added its own. */
  readonly given: Environment
  /** Lets shims below the process register launches. Null under an agent. */
  readonly shellTokenHash: string | null
  /** The host is ending the process, so its exit is not judged and starts no shell. */
  readonly isBeingEnded: boolean
}

/** An agent that is running now, whoever started it. Its stored half is `record.run`. */
export interface ActiveAgent {
  readonly descriptor: AgentDescriptor
  readonly invocation: Invocation
  /** Names this run of the agent, as `record.run.tokenHash` does. */
  readonly tokenHash: string
  readonly pid: number
  readonly startedAt: number
  /** The number that the first turn of this run has, or will have. */
  readonly firstTurn: number
  readonly status: AgentStatus | 'starting'
  /** It is called idle only for having gone quiet as it started, so it may be showing a dialog. */
  readonly isOnlyQuiet: boolean
  /** Its empty input has been recognised, so a screen that is not recognised is something else. */
  readonly hasShownInput: boolean
  /** As of the last try at sending a prompt, since the status last changed. */
  readonly obstacle: Obstacle | null
  readonly questions: Questions
  /** How far a resumed agent is from its input. Until it is `reached`, viewers' keys are held. */
  readonly entry: 'loading' | { dialogSince: number } | 'reached'
  /** When a hook last gave a status, in epoch milliseconds. */
  readonly reportedAt: number | null
  /** The agent's own reason for ending the session on screen. */
  readonly endReason: string | null
  readonly typing: Typing
  /** A prompt was typed and no hook followed. The next hook takes back the warning. */
  readonly isSilent: boolean
  /** No hook reports, and the agent's own files have shown its session. */
  readonly isFollowedByEvidence: boolean
  /** Time of the last hook, including subagents' hooks. */
  readonly lastHookAt: number
  /** Whether the agent last reported tasks or timers that outlast its turn. */
  readonly hasBackgroundWork: boolean
  /** Processes present before the first turn. Later ones block auto-sleep. */
  readonly ownProcesses: readonly string[] | null
}

/** How the pane's conversation stands. Clients see this as `restore`, which is `partial` for a confirmed session that lacks turns. */
export type Outcome =
  | { state: 'live' }
  /** `turn`: the restore starts it unasked. `answer`: the restore is asking. `user`: it sleeps. */
  | { state: 'pending'; waitsFor: 'turn' | 'answer' | 'user'; message: string }
  | { state: 'launched' | 'confirmed' | 'fresh'; message: string | null; warnings: string[] }
  | { state: 'mismatch'; message: string }
  | { state: 'blocked'; reason: BlockedReason; message: string }

/** The slow work that an operation is waiting for. */
export type Stage =
  /** Whoever asked for the `hold` operation is at work. */
  | { kind: 'held' }
  /** Is anything of the user's running in the shell that would be replaced? */
  | { kind: 'checking'; next: ProcessStart | null }
  /** Hooks that have already reached the host are being applied. */
  | { kind: 'catching-up' }
  | { kind: 'planning'; candidate: PaneRecord }
  | { kind: 'preparing' }
  /** The pane's processes are being ended, to make room for `next`. */
  | { kind: 'emptying'; next: ProcessStart | null }
  /** `before` comes back if the process cannot be started. */
  | {
      kind: 'spawning'
      start: ProcessStart
      before: { record: Partial<PaneRecord>; outcome: Outcome }
    }

/** What an operation makes of the pane, but only once its process starts. */
interface Change {
  record?: Partial<PaneRecord>
  outcome?: Outcome
}

export interface Request {
  operation: Operation
  /** Names the one reply that the request gets. Null for the pane's own operations. */
  ticket: number | null
}

export interface Work extends Request {
  stage: Stage
  /** Names the stage's effect. A result with any other number comes too late. */
  job: number
  change: Change
  /** The conversation that the plan was made for. If the record moves on, the operation starts over. */
  plannedFor: string | null
  /** The launch under way. Until the operation ends, no other pane may open its session. */
  plan: LaunchPlan | null
  /** The session whose turns the launch was to bring back, and those that it lacks. */
  owed?: { sessionId: string; missing: Ledger }
  /** Set once the operation has failed, while the pane is being given a shell instead. */
  failure: { error: unknown } | null
}

/** What is followed of a shell, to tell its user of bells and long commands. */
export interface ShellActivity {
  /** The command in the foreground, with secrets masked. */
  readonly command: { text: string; isAsTyped: boolean; startedAt: number } | null
  /** The last line that was entered. Null if it was completed, recalled or edited. */
  readonly line: { text: string; at: number } | null
  readonly isLineEdited: boolean
  readonly lastBell: { at: number; hasText: boolean } | null
}

/** What viewers have typed for an agent that was not there to take it. It is not stored. */
export interface HeldKeys {
  readonly line: HeldLine
  /** When a key last changed the line. */
  readonly typedAt: number
  /** The keys are to wake the agent, once the operation under way has ended. */
  readonly wantsAgent: boolean
  /** Why the last wake was not even tried. */
  readonly refusal: string | null
}

export interface PaneState {
  readonly record: PaneRecord
  readonly turns: Ledger
  /** The last messages of the latest turns, where hooks gave them. They are not stored. */
  readonly answers: readonly { number: number; text: string }[]
  readonly queue: Queue
  /** The queued prompt that has been typed to a run of the agent, and not yet reported. */
  readonly pasted: { promptId: string; run: string; at: number } | null
  /** `new` lasts until the first operation. Once `stopping` or `closed`, nothing starts. */
  readonly life: 'new' | 'open' | 'stopping' | 'closed'
  readonly outcome: Outcome
  readonly child: Child | null
  readonly agent: ActiveAgent | null
  /** Operations start and end processes, so they run one at a time. Hooks do not wait for them. */
  readonly work: Work | null
  readonly waiting: readonly Request[]
  readonly jobsStarted: number
  /** The run that the user seems to have quit. Its record goes if the host outlives that. */
  readonly quitInDoubt: string | null
  readonly readiness: PaneReadiness
  /** The `shell` setting, for the syntax of a command to copy. */
  readonly usualShell: string | null
  /** `record.program` is running; otherwise it is on offer to run again. */
  readonly programRunning: boolean
  /** `record.untracked` is running; otherwise it was lost. */
  readonly untrackedRunning: boolean
  /** Where the shell started when the pane's own folder was gone. */
  readonly fallbackCwd: string | null
  /** The exit status of the shell's last command. Null until its first prompt. */
  readonly promptStatus: number | null
  readonly isAtPrompt: boolean
  readonly shell: ShellActivity
  readonly terminalTitle: string
  /** When the status that clients see last changed, in epoch milliseconds. */
  readonly statusSince: number
  readonly held: HeldKeys
  /** A move is taking the pane away. It is not stored, so after a crash the pane resumes here. */
  readonly leaving: { move: string; to: string } | null
  /** Viewers have the shell of a pane that has a conversation: by choice, or since they left the agent. */
  readonly openShell: 'asked-for' | 'left-to' | null
  /** The last key that reached the pane's process. */
  readonly lastKeyAt: number
  /** That key was one with which agents are quit. */
  readonly mayBeQuitting: boolean
  /** The line that is being typed, whatever runs in the pane. */
  readonly typing: Typing
  /** The start of the last line that was entered. */
  readonly entered: { line: string; at: number } | null
}

export const LIVE: Outcome = { state: 'live' }
export const QUEUED: Outcome = { state: 'pending', waitsFor: 'turn', message: 'Waiting to start…' }
export const FRESH: Outcome = { state: 'fresh', message: null, warnings: [] }

export const KEPT: Outcome = asleep('Its conversation is kept.')

export function asleep(message: string): Outcome {
  return { state: 'pending', waitsFor: 'user', message }
}

export function waitsFor({ outcome }: PaneState): 'turn' | 'answer' | 'user' | null {
  return outcome.state === 'pending' ? outcome.waitsFor : null
}

/** Whether the pane may start processes and judge their exits. */
export function isInService({ life }: PaneState): boolean {
  return life === 'new' || life === 'open'
}

/** What is stored of a pane besides its record. */
export type PaneTables = Pick<PaneState, 'turns' | 'queue'>

export function initialState(
  record: PaneRecord,
  outcome: Outcome,
  date: number,
  { turns = [], queue = [] }: Partial<PaneTables> = {},
): PaneState {
  return {
    record,
    turns,
    answers: [],
    queue,
    pasted: null,
    life: 'new',
    outcome,
    child: null,
    agent: null,
    work: null,
    waiting: [],
    jobsStarted: 0,
    quitInDoubt: null,
    readiness: READY,
    usualShell: null,
    programRunning: false,
    untrackedRunning: false,
    fallbackCwd: null,
    promptStatus: null,
    isAtPrompt: false,
    shell: { command: null, line: null, isLineEdited: false, lastBell: null },
    terminalTitle: '',
    statusSince: date,
    held: { line: EMPTY_LINE, typedAt: Number.NEGATIVE_INFINITY, wantsAgent: false, refusal: null },
    leaving: null,
    openShell: null,
    lastKeyAt: Number.NEGATIVE_INFINITY,
    mayBeQuitting: false,
    typing: NOTHING_TYPED,
    entered: null,
  }
}
