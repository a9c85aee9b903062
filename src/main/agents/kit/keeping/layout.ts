// What an agent tells the kit about a session's files, so that the kit can keep every turn.
import type { LocatedSession } from '../../history-contract'
import type { Fields } from '../loose-json'

/** A JSON Lines file that a resume reads. */
export interface Transcript {
  file: string
  /** Set where a resume reads only this many bytes, as of a fork's ancestor. */
  end?: number
}

/** All that a resume needs. Each path is a file or a whole folder in the store, and may be missing. */
export interface SessionFiles {
  /** The transcript, its subagents' and its side files. They are copied and removed together. */
  own: string[]
  /** Shared with other sessions, as a fork's ancestors are: put back where lacking, never removed. */
  shared?: string[]
  /**
   * The files, of those above, that hold the conversation, in the order in which a resume reads them.
   * Marks cover these files. The default is the first of `own` that is a `.jsonl` file.
   */
  transcripts?: Transcript[]
  /** The side files, of those above, without which a resume fails. The agent never removes them. */
  needed?: string[]
}

/** A log that lacks lines which its copy has. */
export interface Shortfall {
  /** The log in the store. */
  file: string
  copy: string
  /** The start of the first line that differs. */
  from: number
}

export interface KeptLayout {
  /**
   * The one list of a session's files. Copies and removals both follow it. It is asked of a copy as
   * well as of a store, several times after each turn, so it should not read the whole store.
   */
  filesOf(session: LocatedSession): SessionFiles
  /** Whether `toStore` lacks a shared file. By default, whether `target` is missing. */
  lacks?(copy: { file: string; target: string; toStore: string }): boolean
  /**
   * Whether a line changes what a resume gives the model: a message, a summary, or the record of a
   * rewind. Other lines are bookkeeping. By default, whether `interpret` gives entries for the line.
   */
  isContext(line: Fields, file: string): boolean
  /** For an agent that truncates or rewrites its logs: whether there is evidence that it did so here. */
  tookBack?(shortfall: Shortfall): boolean
}
