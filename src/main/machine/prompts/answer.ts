// Answers an agent's question on the user's behalf.
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { LivePane } from '../pane/live-pane'

export async function answerQuestion(
  pane: LivePane,
  { questionId }: Params<'pane.answer'>,
): Promise<void> {
  if (pane.view.question?.id !== questionId)
    throw new HostError('not-found', 'That question has gone, so nothing was answered.')
  throw new HostError('failed', 'Reprise cannot answer that question. Answer it in its pane.')
}
