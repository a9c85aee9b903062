// A Pi extension: tells Reprise which session is on screen, and what it is doing.
import { resolve } from 'node:path'
import { post, wholePrompt } from '../hooks/post.mjs'

/** By the `stopReason` of a run's last answer. Any other reason means that the turn finished. */
const OUTCOMES = { error: 'failed', aborted: 'interrupted' }

const textOf = ({ content }) =>
  typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n')

export default function reprise(pi) {
  /** The prompt that starts the next run, before Pi expands skills and templates in it. */
  let typed
  /** Whether `before_agent_start` has reported the next user message already. */
  let isReported = false
  let stopReason

  const report = async (name, context, details) => {
    const { mode, cwd, sessionManager: session } = context
    const file = session.getSessionFile()
    if (mode !== 'tui' || !file) return
    const [id, title] = [session.getSessionId(), session.getSessionName()]
    // The path is relative when --session-dir is.
    const about = { id, title, cwd, file: resolve(file) }
    // Awaited, because Pi loads this file anew for each session, and the order must hold.
    await post({ event: name, ...about, idle: context.isIdle(), ...details })
  }
  const on = (name, details) =>
    pi.on(name, (event, context) => report(name, context, details?.(event, context.sessionManager)))

  on('session_start', ({ reason }, session) => ({
    reason,
    hadTurn: session.getEntries().some(({ message }) => message?.role === 'user'),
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
      const outcome = OUTCOMES[stopReason] ?? 'finished'
      if (stopReason) await report('turn_joined', context, { outcome, stopReason })
      await report('queued_prompt', context, { prompt: wholePrompt(textOf(message)) })
      stopReason = undefined
    }
    isReported = false
  })
  pi.on('message_end', ({ message }) => {
    if (message.role === 'assistant') stopReason = message.stopReason
  })
  on('agent_start')
  // This comes after any retries.
  on('agent_settled', ({ aborted }) => ({
    outcome: aborted ? 'interrupted' : (OUTCOMES[stopReason] ?? 'finished'),
  }))
  on('ui_prompt_start')
  on('ui_prompt_end')
  on('session_info_changed')
}
