// All that the host knows about an agent. Nothing outside this folder branches on an agent's name.
// `defineAgent`, in the kit, supplies the defaults.

import type { Tokens, TurnFailure, TurnOutcome } from '../../shared/protocol/pane'
import type { ProcessInfo } from '../platform/processes'
import type {
  CopyRequest,
  Inspection,
  LocatedSession,
  OneShot,
  OutsideProcess,
  SessionHistory,
  TimedPrompt,
} from './history-contract'
import type { AgentInput, Screen } from './input-contract'
import type {
  CommandParts,
  Container,
  Environment,
  Invocation,
  ResumeRequest,
  SessionRef,
} from './invocation'
import type { SessionKeeping } from './keeping-contract'
import type { SessionMoving } from './moving-contract'
import type { Asking, Dialog } from './question-contract'

export type { CommandParts, Container, Environment, Invocation, ResumeRequest, SessionRef }

export type CommandKind =
  /** An interactive session, which Reprise tracks. */
  | 'conversation'
  /** Long-running and without a session, such as a gateway. A restore starts the service again. */
  | 'service'
  /** Subcommands, one-shots, `--version`: passed through untouched. */
  | 'other'

export type AgentStatus = 'working' | 'waiting' | 'idle'

/** A hook payload, in words that are the same for all agents. */
export interface AgentEvent {
  session: SessionRef
  /**
   * Set when the event says that this is the session on screen now, with the cause in a word:
   * `startup`, `resume`, `clear`, `fork`, `prompt`… Other events never move a pane's id.
   */
  claim?: string
  /** The session has, or is just getting, a turn: from here on its loss must be reported. */
  hadTurn?: boolean
  status?: AgentStatus
  /** What the agent asks. It comes with `waiting`. */
  question?: Asking
  /** The key of a question that is no longer open. */
  settles?: string
  /** A title that the user or the agent gave the session. */
  title?: string
  /** What the user typed, whole. The first prompt stands in for a missing title. */
  prompt?: string
  /**
   * The agent has taken a new prompt. Set once for each, on the event that has the `prompt`. A turn
   * with no prompt, such as a timer's, begins when an idle agent says `working`.
   */
  startsTurn?: boolean
  /** When the prompt was given, in epoch milliseconds, if the host hears of it late. */
  promptedAt?: number
  /** How the turn ended, where the hook says so. It comes with `idle`, or just before. */
  outcome?: TurnOutcome
  /** Why the turn failed. It comes with the outcome. */
  failure?: TurnFailure
  /** The turn's last message. It comes with the outcome. */
  answer?: string
  /** The turn finished with no last message, so the store will show no answer to it. */
  isAnswerless?: boolean
  /** The turn may be ending, and only the store can tell. The host asks `observeStatus` at once. */
  mayHaveEnded?: boolean
  /** Whether the agent is now skipping its permission prompts. */
  bypassesPermissions?: boolean
  /** The worktree that the agent made for this session. The record's folder moves there. */
  cwd?: string
  /** Whether the agent has tasks or timers that outlast the turn. */
  hasBackgroundWork?: boolean
  /** The agent's reason for ending the session. The host passes it to `judgeExit`. */
  endReason?: string
}

/** When the host heard of a turn, in epoch milliseconds. The agent may have written a little sooner. */
export interface TurnSpan {
  startedAt: number
  /** When the next turn began, if one has. */
  nextStartedAt: number | null
}

/** What an agent's store shows of a turn's end. */
export interface TurnEnding {
  outcome: TurnOutcome
  failure?: TurnFailure
}

export type SessionLookup =
  /** `session` is the tip: a successor's id if the conversation has moved on. */
  | {
      kind: 'found'
      session: SessionRef
      title: string | null
      /** What the user is warned of, such as a store that is newer than any tested. */
      doubt?: string
    }
  /** `searched` names the place, for the message. */
  | { kind: 'missing'; searched: string }
  | { kind: 'unreadable'; cause: string }
  /** There is no store to look in. Only the agent's own word can then confirm a resume. */
  | { kind: 'unchecked' }

/** A file or folder that a flag has the agent read as it starts. */
export interface NamedPath {
  flag: string
  /** As it was typed. */
  path: string
  /** Another folder to which `path` may be relative. */
  within?: string
  /** Without it the agent exits, or runs with looser rules. */
  isNeeded: boolean
}

export interface AttachRequest extends Invocation {
  /** An owner-only folder for this agent's hook files, at a path that outlasts updates. */
  folder: string
  /** A shell command that posts its standard input, and the agent's pid, to the listener. */
  forwardCommand: string
  /** The bundle's `resources` folder. A JavaScript plugin is copied from there, beside `hooks/post.mjs`. */
  resources: string
}

/** How an agent starts `reprise mcp`. */
export interface McpCommand {
  argv: string[]
  env: Environment
}

export interface Observation {
  /** The launch's process and its descendants, parents first. */
  processes: ProcessInfo[]
  terminalTitle: string
  env: Environment
}

export interface AgentExit {
  /** As a shell reports it: 128 plus the number of a signal. */
  status: number
  endReason: string | null
}

export type StopMethod =
  /** Signals the agent; what is left of its tree goes afterwards. */
  | { kind: 'signal'; signal: 'SIGTERM' | 'SIGHUP' }
  /** Kills the whole tree at once, for when a clean exit would delete work. */
  | { kind: 'kill' }
  /** Runs the agent's own stop command, and waits for the agent to leave. */
  | { kind: 'command'; argv: string[] }
  /** Writes a file that the agent watches for, and waits for the agent to leave. */
  | { kind: 'file'; path: string; text: string }

export interface ManagedHooksRequest {
  env: Environment
  /** Stores that launches have used, besides the store that `env` names. */
  stores: string[]
  /** The bundle's `resources` folder. */
  resources: string
}

export interface ManagedStore {
  store: string
  installed: boolean
  /** Why the hooks are not, or could not be, in place, with the fix. */
  problem: string | null
}

/** For agents that take hooks only from their own config. Each call covers every profile. */
export interface ManagedHooks {
  /** What will change, for the user to consent to. */
  consent: string
  /** Idempotent and quick: runs before every launch, so that later profiles are covered. */
  install(request: ManagedHooksRequest): ManagedStore[]
  remove(request: ManagedHooksRequest): ManagedStore[]
  status(request: ManagedHooksRequest): ManagedStore[]
}

export interface AgentDescriptor {
  id: string
  name: string
  /** What the menu starts, unless settings override it. The first word is the program's name. */
  defaultCommand: [string, ...string[]]
  /** Package and module names by which `npx`, `uvx`, `node` and `python -m` reach the agent. */
  packages: string[]
  installHint: string
  /** The version that the conformance suite runs. */
  testedVersion?: string
  variables: {
    /** Variables that decide whose account the agent runs under. */
    credentials: string[]
    /** Variables that decide where the agent's sessions are. Recorded with every launch. */
    store: string[]
    /** Variables that the agent sets for its children, or for one run only. They never reach a pane. */
    transient: RegExp
  }
  /** Other names that the agent's program has, on PATH or as a process's title. */
  aliases?: string[]
  /**
   * A second name that unrelated programs have too. It means this agent only where it is the same
   * file as the agent's own program in the same folder.
   */
  sharedName?: string
  /** Unrelated programs have the agent's own name. */
  hasNamesakes?: boolean
  /** For an agent that is recognised by several words, such as `python tool.py`. */
  programWords?: string[]
  /** The agent calls `reprise track`, perhaps only once, in place of hooks. */
  reportsByCommand?: boolean
  /**
   * `hook`: a resumed agent names its session unasked. `prompt`: hooks wait for the next message,
   * so only `observeSession` can confirm a resume sooner.
   */
  confirmsBy: 'hook' | 'prompt'
  /** It counts its sessions, so another store has a different session with the same id. */
  numbersSessions?: boolean
  /** It asks nothing before its first hook, and drops keys until then, however quiet it is. */
  isDeafUntilHook?: boolean
  /** Set when no safe resume is known: what the user is told, before and after a reboot. */
  notResumable?: string
  /** Two of this agent harm each other if they start together in one folder, so a restore starts them in turn. */
  startsAlone?: boolean
  /**
   * Some versions are clients of a shared daemon, and then no hook comes from the pane's processes.
   * `inspect` is asked whether this is such a client.
   */
  mayBeClient?: boolean
  /** The key that starts a new line in the agent's prompt, where Ctrl+J would submit the prompt. */
  newLineKey?: string
  /** How long Enter must follow a paste that the agent shows. The default suits any agent. */
  enterGapMs?: number
  managedHooks?: ManagedHooks
  /** Absent where the agent's store cannot be read. */
  history?: SessionHistory
  /** Absent where the agent's store cannot be read. */
  keeping?: SessionKeeping
  /** With `keeping`, lets a session go to another machine. A text says why it cannot. */
  moving?: SessionMoving | string
  oneShot?: OneShot

  classify(args: string[]): CommandKind
  /** For arguments that are `other`, but open a conversation in some versions. `inspect` decides. */
  mayStayOpen?(args: string[]): boolean
  /** The store that this invocation would use. */
  storeOf(invocation: Invocation): string
  /** The session that the arguments ask to resume, if they name one by its id. */
  requestedSession(args: string[]): string | null
  /** The flag that skips permission prompts, if the arguments have one. */
  bypassFlag(args: string[]): string | null
  pathsIn?(args: string[]): NamedPath[]
  /** The flags among the arguments, less these paths. The result is for `resume`. */
  withoutPaths?(args: string[], gone: NamedPath[]): string[]
  /** What keeps hooks from firing for this invocation, with the fix. */
  hooksSilenced(invocation: Invocation): string | null

  /** Computed anew for each launch. The arguments go straight after the program's words. */
  attach(request: AttachRequest): Promise<CommandParts>
  /** The arguments that give one launch Reprise's MCP server, and change none of the agent's files. */
  withMcp?(server: McpCommand): string[]
  /**
   * Null for payloads that are malformed, or come from a subagent, side chat or review. Codex and
   * Droid mark some of these only in the transcript, so their readers open that file.
   */
  readEvent(payload: unknown): AgentEvent | null
  /** For a subagent whose questions show in the pane. Only `question` and `settles` are used. */
  readSubagentEvent?(payload: unknown): AgentEvent | null
  /** For side chats and subagents that only the store marks. Asked about a session not on screen. */
  isAside?(text: Partial<Record<string, string>>): boolean
  /** The session on screen, from evidence other than hooks. */
  observeSession?(observation: Observation): Promise<SessionRef | null>
  /**
   * Asked in mid-turn, for changes that hooks leave out.
   * @param since when a hook last gave a status, in epoch milliseconds
   */
  observeStatus?(session: SessionRef, env: Environment, since: number): AgentStatus | null
  /**
   * Asked about a turn whose end no hook explained. Null when the store shows no failure and no
   * interruption: the turn then counts as finished if the store has its answer.
   */
  observeOutcome?(session: SessionRef, env: Environment, turn: TurnSpan): TurnOutcome | null
  /** Asked once `observeOutcome` has found that the turn failed. */
  observeFailure?(session: SessionRef, env: Environment, turn: TurnSpan): TurnFailure | undefined
  /** Null for a screen that it does not know, as of a newer version. The user's keys then decide. */
  readInput?(screen: Screen): AgentInput | null
  /** The permission dialog on screen, if any. Without this, no question is answered from outside. */
  readDialog?(screen: Screen): Dialog | null
  /** Its hooks report several questions together, in an order that need not be that of their dialogs. */
  asksAllAtOnce?: boolean
  /** Why the agent would not give this text to the model as it is, with the fix. */
  promptProblem?(text: string): string | null
  /** For an agent whose terminal title shows changes that no hook reports. */
  statusInTitle?(title: string): AgentStatus | null
  /**
   * The session of a process that has no hooks, in a pane or in another terminal. Evidence counts
   * only if it is tied to that process, and is newer than its start.
   */
  inspect?(running: OutsideProcess): Promise<Inspection>
  /** The prompts near the end of a session, oldest first. They start the turns of an agent with no hooks. */
  recentPrompts?(session: LocatedSession): TimedPrompt[]
  /** What the session has used, its subagents aside. Null when its store has no counts. */
  countTokens?(session: LocatedSession): Tokens | null
  /** Whether a process serves several terminals. Closing the pane that started it spares it. */
  isSharedDaemon?(argv: string[]): boolean
  /** `unknown` leaves the verdict to the host's rule about keystrokes and timing. */
  judgeExit(exit: AgentExit): 'quit' | 'died' | 'unknown'
  /** @param processes the launch's tree, so that a stop command is never aimed at another launch */
  stopMethod(invocation: Invocation, processes?: ProcessInfo[]): StopMethod

  /** @param cwd where the session would resume. An agent that files by folder finds it only there. */
  findSession(session: SessionRef, env: Environment, cwd?: string): Promise<SessionLookup>
  /** Live processes that have the session open, by the agent's own locks or registry. */
  findHolders(session: SessionRef, env: Environment, processes: ProcessInfo[]): Promise<number[]>
  /**
   * Never carries a prompt, and has exactly one resume argument when given a session. Pure, except
   * that Qwen Code, Pi and OpenCode look at the disk to choose the variable that names the store,
   * and Hermes to see which settings its gateway has frozen.
   */
  resume(request: ResumeRequest): CommandParts
  /**
   * Runs just before a resume, for an agent that would go back to the folder that its store has on
   * record. Has the session work in `cwd` if the user chose that folder, or the recorded one has gone.
   */
  moveSession?(session: LocatedSession, cwd: string, isChosen: boolean): void
  /** The arguments for a new conversation that starts on this prompt, for one that no queue can send. */
  withPrompt?(args: string[], prompt: string): string[]
  /**
   * Like `resume`, but opens a copy under a new id. Absent where the agent has no argument for a
   * fork. Gemini CLI forks a file, so its `fork` searches the store.
   */
  fork?(request: ResumeRequest & { session: SessionRef }): CommandParts
  /**
   * Adds a session to the store that has a conversation up to the end of one turn, and syncs it.
   * The original is only read. @returns the new session's id, or null if that turn is not there
   */
  copyUpTo?(request: CopyRequest): string | null
}
