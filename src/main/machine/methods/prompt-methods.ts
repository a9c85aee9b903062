// The calls that send prompts and answers to this machine's agents.
import { HostError } from '../../../shared/protocol/messages'
import type { Handlers } from '../../../shared/protocol/methods'
import type { PROMPT_METHODS } from '../../../shared/protocol/prompt-methods'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { holdOf } from '../pane/state/hold'
import { isBeingSent } from '../pane/state/queue'
import { promptView } from '../pane/state/queue-view'
import type { FactSources } from '../plan/sources'
import { answerQuestion } from '../prompts/answer'
import { awaitPrompt } from '../prompts/await-prompt'
import { checkedPrompt, continueTurn, enqueue, resendTurn } from '../prompts/enqueue'
import type { StoredPrompt } from '../store/prompts'

type PromptMethod = keyof typeof PROMPT_METHODS | 'pane.continue' | 'pane.resend'

const LONGEST_WAIT_SECONDS = 86_400

/** The prompt, if the user may still change it. */
function waitingPrompt({ state }: LivePane, id: string): StoredPrompt {
  const prompt = state.queue.find((one) => one.id === id)
  if (!prompt) throw new HostError('not-found', 'That prompt has been sent or dropped.')
  if (isBeingSent(state, prompt)) throw new HostError('failed', 'That prompt is being sent.')
  return prompt
}

export function promptMethods(panes: PaneSet, sources: FactSources): Handlers<PromptMethod> {
  return {
    'pane.prompt': ({ pane: name, promptId: id, text, notBefore = null, isReply = false }) => {
      const pane = panes.find(name)
      enqueue(pane, { id, text, notBefore }, isReply)
      return { id, hold: pane.state.queue.length > 0 ? holdOf(pane.state) : null }
    },
    'pane.awaitPrompt': ({ pane, promptId, timeoutSeconds = LONGEST_WAIT_SECONDS }) =>
      awaitPrompt(sources, panes.find(pane), promptId, timeoutSeconds * 1000),
    'pane.continue': ({ pane, notBefore = null }) => continueTurn(panes.find(pane), notBefore),
    'pane.resend': ({ pane, turn }) => resendTurn(panes.find(pane), turn),
    'pane.answer': (request) => answerQuestion(panes.find(request.pane), request),

    'pane.queue': ({ pane }) => {
      const { state } = panes.find(pane)
      return state.queue.map((prompt) => promptView(state, prompt))
    },
    'queue.edit': ({ pane: name, promptId, text, notBefore, index }) => {
      const pane = panes.find(name)
      const patch = {
        ...(text !== undefined && { text: checkedPrompt(pane, text) }),
        ...(notBefore !== undefined && { notBefore }),
      }
      pane.dispatch({ kind: 'prompt-edited', id: waitingPrompt(pane, promptId).id, patch, index })
    },
    'queue.drop': ({ pane: name, promptId }) => {
      const pane = panes.find(name)
      const id = promptId === undefined ? null : waitingPrompt(pane, promptId).id
      pane.dispatch({ kind: 'prompts-dropped', id })
    },
    'queue.pause': ({ pane, isPaused }) =>
      panes.find(pane).dispatch({ kind: 'queue-paused', isPaused }),
    'queue.sendAgain': ({ pane: name, promptId }) => {
      const pane = panes.find(name)
      const { id, doubt } = waitingPrompt(pane, promptId)
      if (doubt) pane.dispatch({ kind: 'prompt-unsent', id })
    },
    'queue.sendAnyway': ({ pane }) => panes.find(pane).dispatch({ kind: 'input-vouched-for' }),
  }
}
