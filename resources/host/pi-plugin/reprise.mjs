// A Pi extension: tells Reprise which session is on screen, and what it is doing.
import { resolve } from 'node:path'
import { post } from '../hooks/post.mjs'

const PROMPT_LENGTH = 1000

export default function reprise(pi) {
  const on = (name, details) =>
    pi.on(name, async (event, context) => {
      const { mode, cwd, sessionManager: session } = context
      const file = session.getSessionFile()
      if (mode !== 'tui' || !file) return
      const [id, title] = [session.getSessionId(), session.getSessionName()]
      // The path is relative when --session-dir is.
      const about = { id, title, cwd, file: resolve(file) }
      // Awaited, because Pi loads this file anew for each session, and the order must hold.
      await post({ event: name, ...about, idle: context.isIdle(), ...details?.(event, session) })
    })

  on('session_start', ({ reason }, session) => ({
    reason,
    hadTurn: session.getEntries().some(({ message }) => message?.role === 'user'),
  }))
  on('before_agent_start', ({ prompt }) => ({ prompt: prompt.slice(0, PROMPT_LENGTH) }))
  on('agent_start')
  on('agent_settled')
  on('ui_prompt_start')
  on('ui_prompt_end')
  on('session_info_changed')
}
