// A Pi extension: tells Reprise which session is on screen, and what it is doing.
import { wholePrompt } from '../hooks/post.mjs'
import { errorOf, hasTurn, outcomeOf, report, textOf } from './report.mjs'

export default function reprise(pi) {
  /** The prompt that starts the next run, before Pi expands skills and templates in it. */
  let typed
  /** Whether `before_agent_start` has reported the next user message already. */
  let isReported = false
  let stopReason
  let error

  const on = (name, details) =>
    pi.on(name, (event, context) => report(name, context, details?.(event, context.sessionManager)))

  on('session_start', ({ reason }, session) => ({
    reason,
    hadTurn: hasTurn(session),
  }))
  pi.on('input', ({ text, source, streamingBehavior }) => {
    if (!streamingBehavior) typed = source === 'extension' ? undefined : text
  })
  // An extension can start a run with a message of its own, which is no prompt.
  on('before_agent_start', ({ messageType }) => {
    isReported = messageType !== 'custom'
    stopReason = undefined
    return { prompt: isReported ? wholePrompt(typed) : undefined }
  })
  // A prompt that was typed in mid-run joins that run, with no `before_agent_start`.
  pi.on('message_start', async ({ message }, context) => {
    if (message.role !== 'user') return
    if (!isReported) {
      const outcome = outcomeOf(stopReason)
      if (stopReason) await report('turn_joined', context, { outcome, stopReason })
      await report('queued_prompt', context, { prompt: wholePrompt(textOf(message)) })
      stopReason = undefined
    }
    isReported = false
  })
  pi.on('message_end', ({ message }) => {
    if (message.role !== 'assistant') return
    stopReason = message.stopReason
    error = errorOf(message)
  })
  on('agent_start')
  // This comes after any retries.
  on('agent_settled', ({ aborted }) => ({
    outcome: aborted ? 'interrupted' : outcomeOf(stopReason),
    error,
  }))
  on('ui_prompt_start')
  on('ui_prompt_end')
  on('session_info_changed')
}
