// An OMP extension: tells Reprise which session is on screen, and what it is doing. OMP's events
// differ from Pi's, and are reported under Pi's names where they mean the same.
import { wholePrompt } from '../hooks/post.mjs'
import { hasTurn, outcomeOf, report, textOf } from '../pi-plugin/report.mjs'

/** OMP files its own reminders as the user's too, and a skill as a custom message. */
function isPrompt({ role, customType, synthetic, attribution }) {
  return (role === 'user' || customType === 'skill-prompt') && !synthetic && attribution !== 'agent'
}

export default function reprise(omp) {
  /** Why the last answer of the open turn stopped. */
  let stopReason
  // Subagents run in this process, with the same extensions.
  const on = (name, handler) =>
    omp.on(name, (event, context) => (context.mode === 'tui' ? handler(event, context) : undefined))
  const settle = (context, outcome) => {
    stopReason = undefined
    return report('agent_settled', context, { outcome })
  }

  const shown = (context, reason) => {
    stopReason = undefined
    return report('session_start', context, { reason, hadTurn: hasTurn(context.sessionManager) })
  }
  on('session_start', (_, context) => shown(context, 'startup'))
  on('session_switch', ({ reason }, context) => shown(context, reason))
  on('session_branch', (_, context) => shown(context, 'fork'))

  on('message_start', async ({ message }, context) => {
    if (!isPrompt(message)) return
    const joined = stopReason && { outcome: outcomeOf(stopReason), stopReason }
    stopReason = undefined
    if (joined) report('turn_joined', context, joined)
    const typed = message.role === 'user' ? textOf(message) : message.details?.prompt
    await report('prompt', context, { prompt: wholePrompt(typed) })
  })
  on('message_end', ({ message }) => {
    if (message.role === 'assistant') stopReason = message.stopReason
  })
  on('agent_start', (_, context) => report('agent_start', context))
  on('agent_end', ({ willContinue, messages }, context) => {
    const answer = messages.findLast(({ role }) => role === 'assistant')
    if (!willContinue) return settle(context, outcomeOf(answer?.stopReason))
  })

  on('tool_approval_requested', (_, context) => report('ui_prompt_start', context))
  on('tool_approval_resolved', (_, context) => report('ui_prompt_end', context))
  const ifAsking = (name) => (event, context) =>
    event.toolName === 'ask' ? report(name, context) : undefined
  on('tool_execution_start', ifAsking('ui_prompt_start'))
  on('tool_execution_end', ifAsking('ui_prompt_end'))
}
