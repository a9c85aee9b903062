// What Reprise needs of an agent's store to bring back every turn. Agents do not sync their files,
// so a power cut can leave a store with less than the user saw. Every call here blocks.
import type { LocatedSession, Step } from './history-contract'

/**
 * How far a store had got with one conversation: a short text that only the agent's own
 * `SessionKeeping` reads. A mark is stored, so it holds none of the conversation, and it means the
 * same in the store, in a copy, and in a store that was mended from that copy.
 */
export type Mark = string

/** How a store stands to Reprise's copy of one of its sessions. */
export type Standing =
  /** The store has all that the copy has, and perhaps more. */
  | 'current'
  /** The agent itself took turns back or wrote them anew, as after a rewind. That is progress. */
  | 'rewritten'
  /** The store has lost something that the copy has, and `mend` would drop none of its turns. */
  | 'behind'
  /** Each has turns that the other lacks. */
  | 'diverged'

/** `quick` costs the same for a conversation of any size. `whole` also finds damage in the middle. */
export type Care = 'quick' | 'whole'

/** A copy is a folder laid out as a store. What a call writes is synced before the call returns. */
export interface SessionKeeping {
  /**
   * Has the disk hold all that a resume needs, folder entries included. Changes nothing.
   * @param env the agent's variables after a turn, which locate what it keeps outside its store
   */
  sync(session: LocatedSession, env?: Record<string, string>): void
  /** Damage to the copy itself is no fault of the store, and so gives `current`. */
  compare(session: LocatedSession, copyStore: string, care: Care): Standing
  /**
   * Makes the copy, or brings it up to a store that is `current` or `rewritten`. With `quick` the
   * cost follows what was added. With `whole` a damaged copy is repaired too.
   * @param onRewrite called before the copy follows a rewrite, which can come after `compare`
   */
  advance(session: LocatedSession, copyStore: string, care: Care, onRewrite?: () => void): void
  /**
   * Whether the transcript ends in damage, such as a cut line to which the agent would glue its next turn.
   * An agent's own index that disagrees with the transcript counts too.
   */
  endsLoosely?(session: LocatedSession): boolean
  /**
   * Gives a store that is `behind` what it has lost, and trims a loose end, for which `copyStore`
   * need not exist. The caller has set the damaged state aside.
   */
  mend(session: LocatedSession, copyStore: string): void
  /**
   * Ends with the last record that a resume would give the model. Later bookkeeping is left out.
   * @param earlier a mark of this conversation. If it still holds, what it covers is not read again.
   * Only its end is checked, so pass none that `reached` has refused.
   */
  mark(session: LocatedSession, earlier: Mark | null): Mark
  /** For each mark, whether all that it covers is there, undamaged. A mark that cannot be read is not reached. */
  reached(session: LocatedSession, marks: Mark[]): boolean[]
  /** The main transcript after a mark that it has reached. With no mark, or much after it, only its end. */
  readAfter(session: LocatedSession, mark: Mark | null): Step[]
}
