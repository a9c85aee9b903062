import { type Fields, fieldsOf } from '../kit/loose-json'
import { lessCached, type Usage } from '../kit/token-counts'

export function usageIn({ type, uuid, usageMetadata }: Fields): Usage | null {
  if (type !== 'assistant' || !usageMetadata) return null
  const counts = fieldsOf(usageMetadata)
  const cacheRead = counts.cachedContentTokenCount
  const input = lessCached(counts.promptTokenCount, cacheRead)
  return { id: uuid, input, output: counts.candidatesTokenCount, cacheRead }
}
