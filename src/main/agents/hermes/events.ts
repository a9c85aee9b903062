// The payloads are those of Reprise's own plugin, in resources/host/hermes-plugin.

import { isAbsolute, resolve } from 'node:path'
import type { AgentExit } from '../descriptor'
import {
  ended,
  failed,
  type HookReader,
  hookReader,
  IDLE,
  type Meaning,
  prompted,
  type TextFields,
  WAITING,
  WORKING,
} from '../kit/hook-reader'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { asked, settled } from './questions'
import { SESSION_ID } from './store'

/** Hermes sends these as the user: news of delegates and processes, a goal's next step, a skill's text. */
export const NOT_TYPED = /^\[(ASYNC DELEGATION |IMPORTANT: |Continuing toward )/

function turnEnded(text: TextFields, { failure }: Fields): Meaning {
  if (text.outcome !== 'failed')
    return { ...ended(text), ...(text.answer && { answer: text.answer }) }
  const { message, is_limit, retry_at } = fieldsOf(failure)
  const resetsAt = typeof retry_at === 'number' ? retry_at * 1000 : undefined
  return failed(message, { isLimit: is_limit === true, resetsAt })
}

export const hookEvents: HookReader = hookReader({
  fields: { event: 'event', subagent: 'aside' },
  sessionId: SESSION_ID,
  isIgnored: ({ home = '' }) => !isAbsolute(home),
  storeIn: ({ home = '' }) => resolve(home),
  folderIn: ({ worktree = '' }) => (isAbsolute(worktree) ? resolve(worktree) : undefined),
  events: {
    // Hermes does not say whether a start, /new, /resume or /branch opened the session.
    opened: { claim: 'open', ...IDLE },
    prompt: ({ prompt = '' }) => prompted(NOT_TYPED.test(prompt) ? undefined : prompt),
    compressed: { claim: 'compression', hadTurn: true },
    waiting: (text, payload) => ({ ...WAITING, ...asked(text, payload) }),
    working: (text) => ({ ...WORKING, ...settled(text) }),
    // These have names of their own so that a host of 0.1.0 ignores them.
    'aside-waiting': asked,
    'aside-working': settled,
    idle: turnEnded,
  },
})

/** The classic interface gives status 0 for SIGTERM and SIGHUP too, so 0 proves nothing. */
export function judgeExit({ status }: AgentExit): 'died' | 'unknown' {
  return status === 0 ? 'unknown' : 'died'
}
