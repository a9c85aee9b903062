// Which texts can be sent as a prompt.
import { LONGEST_PROMPT } from '../../../shared/protocol/queue-schemas'
import type { AgentDescriptor } from '../../agents/descriptor'

/** Alone, each of these quits some agents, or opens their help. */
const COMMAND_WORDS = /^(exit|quit|:w?q!?|\?)$/i

/** Line ends as the agent's editor takes them, and nothing around the text. */
export function tidyPrompt(text: string): string {
  return text.replace(/\r\n?/g, '\n').trim().toWellFormed()
}

/** @param text from `tidyPrompt` */
export function promptProblem(text: string, agent?: AgentDescriptor): string | null {
  if (text === '') return 'The prompt is empty.'
  if (text.length > LONGEST_PROMPT) {
    const [length, limit] = [text.length, LONGEST_PROMPT].map((count) => count.toLocaleString('en'))
    return `The prompt has ${length} characters, and the limit is ${limit}. Put the text in a file, and name that.`
  }
  const control = /[^\P{Cc}\n\t]/u.exec(text)?.[0]
  if (control) {
    const code = control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
    return `The prompt holds the control character U+${code}, which an agent would take for a key.`
  }
  if (/^[!/]/.test(text))
    return `An agent takes a text that starts with "${text[0]}" as a command, not a prompt. Put a word in front, or type it in the pane.`
  if (COMMAND_WORDS.test(text))
    return `An agent may take "${text}" as a command, not a prompt. Add a word, or type it in the pane.`
  return agent?.promptProblem?.(text) ?? null
}
