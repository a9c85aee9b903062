// What an agent's screen shows of its input, which decides whether a prompt may be typed.

export interface Screen {
  /** Every row in view, top first, with no spaces at its end. */
  rows: string[]
  /** The same rows, with spaces in place of faint or italic text, such as a placeholder. */
  strongRows: string[]
  cursor: { row: number; column: number; isVisible: boolean }
  /** The program has asked for bracketed paste. */
  takesPaste: boolean
}

/**
 * `dialog` is anything that would take a key as a choice: a menu, a question, a search. `busy` is an
 * input that is drawn while the agent loads, or winds up a turn. `suggestion` is text after the
 * cursor that may be the agent's own: the user's keys then decide. `unfocused` is an input
 * with no cursor in it, of an agent that takes its cursor away when its terminal loses the focus.
 */
export type AgentInput = 'empty' | 'draft' | 'dialog' | 'busy' | 'suggestion' | 'unfocused'
