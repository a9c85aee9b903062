import type { Entry } from '../history-contract'
import { jsonText, listOf, stringOf, textOf } from './loose-json'
import { withoutContext } from './typed-text'

/**
 * A message in the shape of Anthropic's API.
 * @param notTyped matches text that the agent files as the user's, though the user did not write it
 */
export function entriesOfBlocks(
  role: 'user' | 'assistant',
  content: unknown,
  notTyped: RegExp,
): Entry[] {
  const parts = typeof content === 'string' ? [{ text: content }] : listOf(content)
  return parts.flatMap((part: Record<string, unknown>): Entry | [] => {
    if (part.type === 'tool_use')
      return { role: 'tool', tool: stringOf(part.name) ?? 'tool', text: jsonText(part.input) }
    if (part.type === 'tool_result') return { role: 'tool', text: textOf(part.content) }
    if (role === 'assistant') return { role, text: textOf([part]) }
    const text = withoutContext(textOf([part]))
    const wasOnlyContext = text === '' && Boolean(part.text)
    return wasOnlyContext || notTyped.test(text) ? [] : { role, text }
  })
}
