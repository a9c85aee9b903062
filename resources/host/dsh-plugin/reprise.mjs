// Runs inside dsh, and reports the conversation that the user is in.
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { post, wholePrompt } from '../hooks/post.mjs'

/**
 * @typedef {{ header: { id: string, origin?: string } }} Session
 * @typedef {{ session: Session, source: string }} Start
 */

export const name = 'reprise'

/** @type {Partial<Record<string, string>>} By the `kind` of a turn's `reason`. */
const OUTCOMES = { completed: 'finished', error: 'failed', aborted: 'interrupted' }

/** @param {{ on(event: string, listener: (...args: any[]) => void): void }} context */
export function apply(context) {
  const home = process.env.DSH_HOME?.trim() || '~/.dsh'
  const store = resolve(home.replace(/^~(?=$|[\\/])/, homedir))
  /** @type {Session | null} */
  let current = null
  /**
   * A start is not yet a switch: `/fork` starts a copy and stays where it is.
   * @type {Start | null}
   */
  let offered = null
  /** @type {string | undefined} How the last turn ended. */
  let outcome

  /** @type {(session: Session, event: string, details?: object) => void} */
  const report = (session, event, details) => {
    if (session === current) void post({ event, id: session.header.id, store, ...details })
  }
  /** @type {(session: Session, event: string, details: object) => void} */
  const enter = (session, event, details) => {
    current = session
    offered = null
    report(session, event, details)
  }

  context.on('agent/session-start', ({ agent: { session }, source }) => {
    if (session.header.origin === 'subagent') return
    if (current) offered = { session, source }
    else enter(session, 'start', { source })
  })
  context.on('agent/disposed', ({ agent: { session } }) => {
    if (session === offered?.session) offered = null
    if (session !== current) return
    if (offered) enter(offered.session, 'start', { source: offered.source })
    else current = null
  })
  context.on('agent/status', ({ agent, status }) =>
    report(agent.session, status, status === 'idle' ? { outcome } : {}),
  )
  context.on('session/event', (session, { type, data }) => {
    if (session.header.origin === 'subagent') return
    if (type === 'user/message' && data.source?.kind === 'user') {
      const parts = /** @type {{ text?: string }[]} */ (data.content)
      enter(session, 'prompt', { prompt: wholePrompt(parts.find((part) => part.text)?.text) })
    }
    if (session === current && type === 'turn/start') outcome = undefined
    if (session === current && type === 'turn/end') outcome = OUTCOMES[data.reason?.kind]
    if (type === 'session/title') report(session, 'title', { title: data.title })
    if (type === 'approval/asked') report(session, 'waiting')
    if (type === 'approval/decided') report(session, 'running')
  })
}
