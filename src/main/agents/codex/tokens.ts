import { type Fields, fieldsOf } from '../kit/loose-json'
import { lessCached, type Usage } from '../kit/token-counts'

/** Codex keeps a running total, so the last one stands. */
export function usageIn({ payload }: Fields): Usage | null {
  const { type, info } = fieldsOf(payload)
  if (type !== 'token_count' || !info) return null
  const total = fieldsOf(fieldsOf(info).total_token_usage)
  const [cacheRead, cacheWrite] = [total.cached_input_tokens, total.cache_write_input_tokens]
  const input = lessCached(total.input_tokens, cacheRead, cacheWrite)
  return { id: 'total', input, output: total.output_tokens, cacheRead, cacheWrite }
}
