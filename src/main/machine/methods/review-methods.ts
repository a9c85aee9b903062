// The calls that need both a pane and its repository.
import { isInFolder } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import type { Handlers } from '../../../shared/protocol/methods'
import { canonical } from '../../platform/paths'
import { type RewindNeeds, rewind } from '../checkpoints/rewind'
import { timelineOf } from '../checkpoints/timeline'
import { promptOf } from '../git/comments'
import { digestOf } from '../git/comparison'
import type { RequireNoTurn } from '../git/merge'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { enqueue } from '../prompts/enqueue'
import { folderOf, titleOf } from '../store/record-labels'

type ReviewMethod = 'review.send' | 'pane.timeline' | 'pane.rewind'

export function turnGuard(panes: PaneSet): RequireNoTurn {
  return (root) => {
    const busy = panes
      .all()
      .find(
        ({ agent, record }) =>
          agent && record.midTurn && isInFolder(canonical(folderOf(record)), canonical(root)),
      )
    if (busy)
      throw new HostError(
        'failed',
        `"${titleOf(busy.record)}" is in the middle of a turn in ${root}, so nothing was changed.`,
      )
  }
}

export function reviewMethods(
  needs: RewindNeeds,
  settleTurns: (pane: LivePane) => Promise<void>,
): Handlers<ReviewMethod> {
  const { panes, repositories, checkpoints } = needs
  const { notes } = repositories
  return {
    'review.send': async ({ pane, cwd }) => {
      const checkout = await repositories.require(cwd)
      const comments = (await notes.placed(checkout)).filter(({ text }) => text.trim())
      if (comments.length === 0) throw new HostError('not-found', 'There is no comment to send.')
      const sent = comments.map(({ id, text }) => digestOf(id, text))
      // The id follows from the comments, so they are queued once even if a crash keeps them here too.
      const prompt = { id: `q_${digestOf(sent)}`, text: promptOf(comments), notBefore: null }
      const receiver = panes.find(pane)
      enqueue(receiver, prompt, false)
      if (!receiver.flush())
        throw new HostError(
          'failed',
          'The prompt is queued, but could not be saved. The comments are kept.',
        )
      notes.dropComments(checkout, ({ id, text }) => sent.includes(digestOf(id, text)))
      return { count: comments.length }
    },
    'pane.timeline': async ({ pane: name }) => {
      const pane = panes.find(name)
      await settleTurns(pane)
      const checkout = await repositories.find(folderOf(pane.record))
      return timelineOf(pane, checkout, (turn) => checkpoints.problemOf(pane, turn))
    },
    'pane.rewind': async (request) => {
      await settleTurns(panes.find(request.pane))
      return rewind(needs, request)
    },
  }
}
