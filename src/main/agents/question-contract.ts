// What an agent asks its user in mid-turn, and the dialog in which it asks.
import type { Question } from '../../shared/protocol/pane'

/** One question, as a hook tells of it. `ask`, in the kit, makes these. */
export interface Asking extends Omit<Question, 'id'> {
  /** The same on the hook that `settles` the question. */
  key: string
  /** A part of the question that its dialog shows, where that is not its command or file. */
  cue?: string
}

/** A dialog on an agent's screen that asks for permission. */
export interface Dialog {
  /** Whether this could be the dialog of that question. */
  shows(asking: Asking): boolean
  /** The keys that allow once and that deny, wherever the selection is. Null while no key surely does. */
  keys: { allow: string; deny: string } | null
  /** With several questions open, an answer goes to another than the one shown. */
  mixesUpQuestions?: boolean
}
