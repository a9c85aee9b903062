import { type Fields, fieldsOf } from '../kit/loose-json'
import type { Usage } from '../kit/token-counts'

export function usageIn({ type, message }: Fields): Usage | null {
  const { usage, messageId } = fieldsOf(fieldsOf(message).meta)
  if (type !== 'agent.message.appended' || !usage) return null
  const { inputOther, output, inputCacheRead, inputCacheCreation } = fieldsOf(usage)
  return {
    id: messageId,
    input: inputOther,
    output,
    cacheRead: inputCacheRead,
    cacheWrite: inputCacheCreation,
  }
}
