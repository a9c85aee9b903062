// Finds what the user typed in records that are not prompts, and in prompts that an agent added to.
import type { Entry } from '../history-contract'
import { parseObject } from './line-reader'
import { stringOf } from './loose-json'

const LEADING_CONTEXT = /^\s*<(system-reminder|ide_opened_file|ide_selection)>.*?<\/\1>\s*/s

/** No entry for what is not text. */
export function aside(text: unknown): Entry[] {
  const typed = stringOf(text)?.trim()
  return typed ? [{ role: 'user', text: typed, isAside: true }] : []
}

/** A command that the user ran through the agent, written as it is typed. */
export function shellEscape(command: unknown): Entry[] {
  const typed = stringOf(command)?.trim()
  return typed ? aside(`!${typed}`) : []
}

/** The text between `<tag>` and `</tag>`. */
export function inTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`)
  const end = text.indexOf(`</${tag}>`, start)
  return start >= 0 && end >= 0 ? text.slice(start + tag.length + 2, end) : undefined
}

/** A prompt without the reminders and editor state that come before it. */
export function withoutContext(prompt: string): string {
  let text = prompt
  while (LEADING_CONTEXT.test(text)) text = text.replace(LEADING_CONTEXT, '')
  return text
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** The user's answers to an agent's questions, however they are nested. */
export function answersIn(answers: unknown): Entry[] {
  return aside(textsIn(answers).join('\n'))
}

/**
 * What the user said in a tool's result: answers, as `{"answers": …}`, or a reason for refusing.
 * @param wording matches a result that quotes the user, with the user's words as its first group
 */
export function replyIn(result: string, wording?: RegExp): Entry[] {
  if (result.startsWith('{"answers":')) return answersIn(parseObject(result)?.answers)
  return aside(wording?.exec(result)?.[1])
}
