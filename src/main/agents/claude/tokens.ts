import { type Fields, fieldsOf } from '../kit/loose-json'
import type { Usage } from '../kit/token-counts'

/** Each block of an answer has a line of its own, and every one repeats the answer's usage. */
export function usageIn({ type, message }: Fields): Usage | null {
  if (type !== 'assistant') return null
  const { id, usage } = fieldsOf(message)
  const counts = fieldsOf(usage)
  return {
    id,
    input: counts.input_tokens,
    output: counts.output_tokens,
    cacheRead: counts.cache_read_input_tokens,
    cacheWrite: counts.cache_creation_input_tokens,
  }
}
