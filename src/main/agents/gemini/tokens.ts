import { type Fields, fieldsOf } from '../kit/loose-json'
import { countOf, lessCached, type Usage } from '../kit/token-counts'

/** A message is written again, under its id, each time that it changes. */
export function usageIn({ id, tokens }: Fields): Usage | null {
  if (!tokens) return null
  const { input, output, thoughts, cached } = fieldsOf(tokens)
  return {
    id,
    input: lessCached(input, cached),
    output: countOf(output) + countOf(thoughts),
    cacheRead: cached,
  }
}
