// The questions that a running agent has open. question.ts changes them.
import type { AgentStatus } from '../../../agents/descriptor'
import type { Asking } from '../../../agents/question-contract'

export interface OpenQuestion {
  readonly id: string
  readonly asking: Asking
  /** On the `performance.now()` clock. */
  readonly at: number
  /** No hook has said what is being asked. */
  readonly isPlain?: boolean
  /** It can outlast the turn. */
  readonly isOfSubagent?: boolean
  readonly wasShown?: boolean
  /** Its dialog went with no key, and the agent went on. It counts again only if the dialog comes back. */
  readonly isSetAside?: boolean
  /** A key that could answer it has been pressed, by the user or by Reprise. */
  readonly wasKeyed?: boolean
  /** Its dialog is out of sight, could be another question's, or has no sure keys. */
  readonly isUnclear?: boolean
}

export interface Questions {
  /** Oldest first. */
  readonly open: readonly OpenQuestion[]
  /** The id of the question whose dialog was on screen at the last look. */
  readonly shown: string | null
  /** When `shown` last changed, on the `performance.now()` clock. */
  readonly shownAt: number
  /** What the agent has reported while a dialog was on show. */
  readonly statusBehind: AgentStatus | null
  /** When the terminal told of a dialog whose hook is still awaited. */
  readonly announcedAt: number | null
  /** How many this run has asked. */
  readonly count: number
}

export const NO_QUESTIONS: Questions = {
  open: [],
  shown: null,
  shownAt: Number.NEGATIVE_INFINITY,
  statusBehind: null,
  announcedAt: null,
  count: 0,
}
