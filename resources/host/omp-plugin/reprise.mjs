// An OMP extension: tells Reprise which session is on screen, and what it is doing. OMP's events
// differ from Pi's, and are reported under Pi's names where they mean the same.
import { wholePrompt } from '../hooks/post.mjs'
import { errorOf, hasTurn, outcomeOf, report, textOf } from '../pi-plugin/report.mjs'

/** OMP files its own reminders as the user's too, and a skill as a custom message. */
function isPrompt({ role, customType, synthetic, attribution }) {
  return (role === 'user' || customType === 'skill-prompt') && !synthetic && attribution !== 'agent'
}

export default function reprise(omp) {
  let isWorking = false
  /** Why the last answer of the open turn stopped. */
  let stopReason
  /** Tools that run side by side each ask at once, and their dialogs are shown one by one. */
  let openQuestions = 0
  // Subagents run in this process, with the same extensions. No report is awaited, because OMP
  // saves a message only once its handlers have returned.
  const on = (name, handler) =>
    omp.on(name, (event, context) => {
      if (context.mode === 'tui') handler(event, context)
    })
  const reportEnd = (name, context, details) => {
    isWorking = false
    stopReason = undefined
    openQuestions = 0
    report(name, context, details)
  }

  const shown = (context, reason) =>
    reportEnd('session_start', context, { reason, hadTurn: hasTurn(context.sessionManager) })
  on('session_start', (_, context) => shown(context, 'startup'))
  on('session_switch', ({ reason }, context) => shown(context, reason))
  on('session_branch', (_, context) => shown(context, 'fork'))

  // OMP's own `agent_start` comes before the prompt, and would pass for a turn without one.
  on('message_start', ({ message }, context) => {
    if (isPrompt(message)) {
      if (stopReason)
        reportEnd('turn_joined', context, { outcome: outcomeOf(stopReason), stopReason })
      const typed = message.role === 'user' ? textOf(message) : message.details?.prompt
      report('prompt', context, { prompt: wholePrompt(typed) })
      isWorking = true
    } else if (message.role === 'assistant' && !isWorking) {
      report('agent_start', context)
      isWorking = true
    }
  })
  on('message_end', ({ message }) => {
    if (message.role === 'assistant') stopReason = message.stopReason
  })
  on('agent_end', ({ willContinue, messages }, context) => {
    const answer = messages.findLast(({ role }) => role === 'assistant')
    if (!willContinue)
      reportEnd('agent_settled', context, {
        outcome: outcomeOf(answer?.stopReason),
        error: errorOf(answer),
      })
  })

  const asked = (_, context) => {
    openQuestions++
    report('ui_prompt_start', context)
  }
  const answered = (_, context) => {
    if (openQuestions > 0 && --openQuestions === 0) report('ui_prompt_end', context)
  }
  on('tool_approval_requested', asked)
  on('tool_approval_resolved', answered)
  const ifAsking = (handler) => (event, context) =>
    event.toolName === 'ask' && handler(event, context)
  on('tool_execution_start', ifAsking(asked))
  on('tool_execution_end', ifAsking(answered))
}
