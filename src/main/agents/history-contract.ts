// What History needs of an agent: reading its store, changing it, and running one turn.
import type { TranscriptEntry } from '../../shared/protocol/history'
import type { ProcessInfo } from '../platform/processes'
import type {
  CommandParts,
  Environment,
  Invocation,
  ProgramOutput,
  ResumeRequest,
  SessionRef,
} from './invocation'

/** A session whose store is known. */
export interface LocatedSession extends SessionRef {
  store: string
}

/** What can be told of a session without reading its transcript. */
export interface StoredSession {
  /** Oldest first. There are several where compression gave the conversation a successor. */
  ids: [string, ...string[]]
  file: string
  /** Changes whenever the transcript does. */
  stamp: string
  /** The position just past the transcript's last line or row. */
  extent: number
  changedAt: number
  kind?: 'memory'
  /** Facts that the store keeps outside the transcript. They win over facts in the transcript. */
  facts?: SessionFacts
}

export interface SessionFacts {
  /** Given by the user. */
  name?: string
  /** Made up by the agent. */
  title?: string
  cwd?: string
  /** Set for a subagent, a delegate or a side chat. */
  parentId?: string
  /** Why the agent cannot resume the session. */
  unresumable?: string
}

export interface Entry extends Pick<TranscriptEntry, 'role' | 'text' | 'tool'> {
  /**
   * The user typed this, but not as a prompt: it is a command, an answer or a reason for refusing.
   * It is shown and searched, but begins no turn, and is a title only for want of a prompt.
   */
  isAside?: true
}

/** What one line or row says. */
export interface Reading {
  entries?: Entry[]
  /** As the agent wrote it: a date in text, or epoch seconds or milliseconds. */
  time?: unknown
  /** Later lines' facts win, except for `cwd`. */
  facts?: SessionFacts
}

export interface Step extends Reading {
  position: number
  /** The position of the next step. */
  end: number
  /** The line or row, or a part of it, could not be parsed. */
  isDamaged?: boolean
  /** A compressed file breaks off here, and all that came after is missing. */
  isCut?: boolean
  /**
   * Set where the agent's reader made nothing of the line. `answer` looks like a model's message,
   * and `other` may be bookkeeping. They tell a file in an unknown format from a file with no turn.
   */
  passedOver?: 'answer' | 'other'
}

export interface StoreScan {
  sessions: StoredSession[]
  /** Parts of the store that could not be read, each with its path and the cause. */
  problems: string[]
  /** Files that lie among the transcripts and look like one, but that no reader takes. */
  unknown?: string[]
}

/** All but `rename` and `remove` block, so they run on the index's thread. */
export interface SessionHistory {
  /** Every store that this environment leads to, profiles included. They need not exist. */
  stores(env: Environment): string[]
  isStore(folder: string): boolean
  /**
   * Throws if the store cannot be read. A missing store is empty.
   * @param onProgress is called for each file, so that a large store is not taken for one that hangs
   */
  scan(store: string, onProgress?: () => void): StoreScan
  read(session: StoredSession, from: number): Iterable<Step>
  /** Stays the same while all that comes before `position` does, so that reading can go on. */
  fingerprint(session: StoredSession, position: number): string
  /** Copies all that a resume needs, children included, into a folder laid out as a store. */
  copy(session: LocatedSession, toStore: string): void
  /** For a session that has gone: whether the user removed it with the agent's own command. */
  wasDeleted?(session: LocatedSession, copy: { store: string; madeAt: number }): boolean
  rename?(session: LocatedSession, title: string, agent: Invocation): Promise<void>
  /** @param ids all of the conversation's ids, oldest first */
  remove(session: LocatedSession, ids: string[], agent: Invocation): Promise<void>
}

interface OneShotRequest extends ResumeRequest {
  session: SessionRef
  prompt: string
  /** The user's own arguments, for this turn. */
  extraArgs: string[]
}

interface OneShotAnswer {
  /** The session that the agent says it used. */
  sessionId: string | null
  text: string
  /** Why the turn failed, in the agent's words. */
  error: string | null
}

export interface OneShot {
  /** Throws if the prompt or `extraArgs` would lead to another session. */
  command(request: OneShotRequest): CommandParts & { input?: string }
  /** Runs just before the command. @returns what to do once the command has ended */
  prepare?(session: SessionRef, invocation: Invocation): (() => void) | undefined
  read(output: ProgramOutput): OneShotAnswer
}

/** What a pane has seen of its agent. Times are in epoch milliseconds. */
export interface TerminalClues {
  title: string
  /** When the process was first seen. */
  startedAt: number
  /** The start of the last line that was entered since then. Editing keys are not followed, so a recalled prompt is empty. */
  entered: { line: string; at: number } | null
  /** The session that the process was last known, or was asked, to have. */
  known: string | null
  /** The last look found that the process had left the known session. */
  wasLeft?: boolean
  /** The sessions that other panes have. */
  taken: string[]
}

export interface TimedPrompt {
  text: string
  /** In epoch milliseconds. */
  at: number
}

export interface OutsideProcess extends Invocation {
  /** The agent's process and its descendants, parents first. */
  processes: ProcessInfo[]
  /** Set for an agent in a pane. */
  terminal?: TerminalClues
}

/** What is known for certain of an agent that has no hooks; otherwise why its session is in doubt. */
export type Inspection =
  | {
      session: LocatedSession
      isIdle: boolean | null
      /** A shared daemon runs its turns, so its own hooks will not report them. */
      isClient?: boolean
      /** Only for the session that a pane knew: the agent has gone on to one that it does not name. */
      wasLeft?: boolean
      /** The worktree that the agent made for this session. */
      worktree?: string
    }
  | { doubt: string }

/** A turn of a pane's ledger, to be found in its transcript. Times are in epoch milliseconds. */
export interface TurnToFind {
  /** With secrets masked. Null for a turn that the agent began itself. */
  prompt: string | null
  endedAt: number
  /** A prompt that is older belongs to an earlier turn. */
  notBefore: number
  /** No prompt will show where the next turn begins. */
  isNextUnprompted: boolean
}

export interface CopyRequest {
  session: LocatedSession
  lastTurn: TurnToFind
  /** Where the copy will be resumed. */
  cwd: string
  /** For the model to read before the next prompt. */
  note: string
}
