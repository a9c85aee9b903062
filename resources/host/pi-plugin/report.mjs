// What the extensions for Pi and for OMP have in common.
import { resolve } from 'node:path'
import { post } from '../hooks/post.mjs'

const OUTCOMES = { error: 'failed', aborted: 'interrupted' }

/** By the `stopReason` of a run's last answer. */
const ERROR_LENGTH = 20_000

export const errorOf = (message) => message?.errorMessage?.slice(0, ERROR_LENGTH)

export const outcomeOf = (stopReason) => OUTCOMES[stopReason] ?? 'finished'

export const textOf = ({ content }) =>
  typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n')

export const hasTurn = (session) =>
  session.getEntries().some(({ message }) => message?.role === 'user')

/** Only the session on screen reports. Subagents and single turns run in other modes. */
export async function report(name, context, details) {
  const { mode, cwd, sessionManager: session } = context
  const file = session.getSessionFile()
  if (mode !== 'tui' || !file) return
  const [id, title] = [session.getSessionId(), session.getSessionName()]
  // The path is relative when --session-dir is.
  const about = { id, title, cwd, file: resolve(file) }
  // Awaited, because Pi loads an extension anew for each session, and the order must hold.
  await post({ event: name, ...about, idle: context.isIdle(), ...details })
}
