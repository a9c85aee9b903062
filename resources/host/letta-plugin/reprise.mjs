// A Letta Code mod: tells Reprise which conversation is on screen, and what it is doing.
// Letta has no event for a failed or interrupted turn, nor for most switches of conversation.
// An empty panel is drawn with the interface's state, and so sees those.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { post, wholePrompt } from '../hooks/post.mjs'

/** The interface also stops streaming for a moment between an approval and its tool. */
const STOPPED_AFTER_MS = 1000
/** Text that Letta puts beside a prompt, or sends in place of one. */
const ADDED_TEXT = /^\s*<(system-reminder|system-alert|task-notification)>.*<\/\1>\s*$/s

const { LETTA_CONFIG_DIR, LETTA_LOCAL_BACKEND_DIR } = process.env
const store = resolve(
  LETTA_LOCAL_BACKEND_DIR ||
    join(LETTA_CONFIG_DIR || join(homedir(), '.letta'), 'lc-local-backend'),
)

function hasTranscript(id) {
  const key = `${id.startsWith('agent-') ? 'default' : 'conversation'}:${id}`
  const folder = Buffer.from(key).toString('base64url')
  return existsSync(join(store, 'conversations', folder, 'messages.jsonl'))
}

function promptIn(input) {
  const parts = input
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => (typeof content === 'string' ? [{ text: content }] : content))
    .filter(({ text = '' }) => !ADDED_TEXT.test(text))
  return parts.length > 0 ? parts.map(({ text = '' }) => text).join('') : null
}

/** Letta saves a tool's result as the next request starts, or at once if the user interrupts the tool. */
async function lacksResult(conversation, toolCallId) {
  const messages = await conversation.getHistory({ limit: 20 }).catch(() => [])
  return !messages.some(
    (one) => one.message_type === 'tool_return_message' && one.tool_call_id === toolCallId,
  )
}

/** An agent's default conversation has no id of its own. `--conversation` takes the agent's for it. */
const idOf = (agentId, conversationId) => (conversationId === 'default' ? agentId : conversationId)

export default function reprise(letta) {
  // One-shots, subagents and servers have no panels.
  if (!letta.capabilities.ui.panels) return
  /** The conversation on screen, and the interface's state when last seen. */
  let id, drawnId, view
  let phase = null
  /** Null between turns. */
  let turn = null
  let stopTimer
  /** A resumed conversation may ask again for an approval, and no event comes if that is cancelled. */
  let mayBeAsking = false

  const report = (event, details) => {
    const { conversationSummary: title, permissionMode: permission_mode } = view
    return post({ event, id, store, cwd: process.cwd(), title, permission_mode, ...details })
  }
  const cancelStop = () => {
    clearTimeout(stopTimer)
    stopTimer = undefined
  }
  const end = (event) => {
    cancelStop()
    turn = null
    return report(event)
  }
  const stop = () => end(turn.isAnswered ? 'turn_end' : 'turn_stopped')
  const stopUnlessItGoesOn = () => {
    if (!turn || phase !== null || stopTimer) return
    const timer = setTimeout(async () => {
      const isRunning = await turn.isToolRunning?.()
      if (stopTimer !== timer) return
      if (!isRunning) return stop()
      cancelStop()
      stopUnlessItGoesOn()
    }, STOPPED_AFTER_MS).unref()
    stopTimer = timer
  }
  const work = (event, details) => {
    cancelStop()
    mayBeAsking = false
    turn ??= { isAnswered: false, isToolRunning: null }
    return report(event, details)
  }
  const open = (next, reason) => {
    if (!next || next === 'loading' || next === id) return
    if (turn) stop()
    id = next
    const hadTurn = hasTranscript(id)
    mayBeAsking = hadTurn
    return report('conversation_open', { reason, hadTurn })
  }

  const drawn = (context) => {
    view = context
    const { agent, sessionId, networkPhase } = context
    drawnId = idOf(agent.id, sessionId)
    // Where Letta has an event for the switch, that comes first, with the cause.
    if (drawnId !== id) setImmediate(() => open(drawnId, id ? 'resume' : 'startup'))
    if (mayBeAsking) stopTimer ??= setTimeout(end, STOPPED_AFTER_MS, 'turn_stopped').unref()
    if (!id || networkPhase === phase) return
    phase = networkPhase
    if (phase === 'upload') work('request_start')
    if (turn && phase !== null) turn.isToolRunning = null
    stopUnlessItGoesOn()
  }
  const panel = letta.ui.openPanel({
    id: 'reprise',
    render(context) {
      drawn(context)
      return ''
    },
  })

  /** Side questions and workflows run in this process too, in conversations of their own. */
  const onOwn = (name, handle) =>
    letta.events.on(name, async (event, context) => {
      if (id && idOf(event.agentId, event.conversationId) === id) await handle(event, context)
    })

  letta.events.on('conversation_open', async ({ agentId, conversationId, reason }, context) => {
    view = context
    await open(idOf(agentId, conversationId), reason)
  })
  letta.events.on('turn_start', async ({ agentId, conversationId, input }, context) => {
    view = context
    open(idOf(agentId, conversationId), 'resume')
    const prompt = promptIn(input)
    const isOver = turn && stopTimer && !(await turn.isToolRunning?.())
    if (prompt !== null && turn) isOver ? stop() : end('turn_joined')
    await (prompt === null
      ? work('request_start')
      : work('turn_start', { prompt: wholePrompt(prompt) }))
    // Another mod may cancel the turn, and then nothing streams.
    stopUnlessItGoesOn()
  })
  // The panel is not drawn while a list or a dialog is open.
  onOwn('llm_start', cancelStop)
  onOwn('llm_end', ({ stopReason }) => {
    if (turn) turn.isAnswered = stopReason === 'stop'
  })
  onOwn('tool_start', ({ toolCallId }, { conversation }) => {
    const reported = work('tool_start')
    // An approved tool runs with nothing streaming, and no event comes if it is interrupted.
    // A server is not asked each second.
    const isRunning = () => !id.includes('local-') || lacksResult(conversation, toolCallId)
    turn.isToolRunning = phase === null ? isRunning : null
    stopUnlessItGoesOn()
    return reported
  })
  onOwn('turn_end', () => end('turn_end'))
  onOwn('compact_end', () => report('compact_end'))

  return () => {
    cancelStop()
    panel.close()
  }
}
