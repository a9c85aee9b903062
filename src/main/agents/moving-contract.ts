// What it takes for an agent to resume a session that was begun on another machine, in another folder.
// The session's files are those of `SessionHistory.copy`. Every call here blocks.
import type { LocatedSession } from './history-contract'
import type { Invocation } from './invocation'

export interface Lack {
  /** What is missing, and how to mend that. */
  message: string
  /** The agent would not start. Otherwise the user is only warned. */
  isFatal?: boolean
}

export interface SessionMoving {
  /** The model provider that a resume of the session would ask for. */
  providerOf?(session: LocatedSession): string | null
  /** What this machine is seen to lack, such as a sign-in. Never reads out a secret. */
  lacks?(invocation: Invocation, store: string, provider: string | null): Lack[]
  /**
   * Readies a session in a scratch store for a resume in `cwd`, before it is copied into `store`.
   * It may throw to refuse: nothing in `store` has changed yet. The descriptor's `moveSession` then runs on the real one.
   */
  refile?(session: LocatedSession, cwd: string, store: string, invocation: Invocation): void
  /** A copy from an earlier stay may lie in another folder of the store, or not be the start of this one, and so is removed first. */
  isFiledByFolder?: boolean
  /** Has the agent's own index take in the session, once that is in the real store. */
  register?(session: LocatedSession): void
  /** Adds a note that the model reads before the next prompt, and syncs it. */
  tell?(session: LocatedSession, note: string): void
}
