import { type Fields, fieldsOf } from '../loose-json'
import type { Usage } from '../token-counts'

/** Letta writes its messages in this form too. */
export function usageIn({ type, message }: Fields): Usage | null {
  const { responseId, usage } = fieldsOf(message)
  return type === 'message' && usage ? { ...fieldsOf(usage), id: responseId } : null
}
