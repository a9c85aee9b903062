// The plugin sends the whole state of the screen whenever a part of it changes. A turn's start
// and its outcome each come once, in fields beside that state.

import * as z from 'zod'
import type { AgentEvent } from '../../descriptor'
import type { Asking } from '../../question-contract'
import { failureFrom } from '../failures'
import { optionalText } from '../loose-json'
import { ask, toRun } from '../questions'
import type { Member } from './member'
import { realTitle, SESSION_ID, storeOf } from './store'

const Home = z.object({ home: z.literal(true) })
const Shown = z.object({
  id: z.string().regex(SESSION_ID),
  directory: z.string(),
  status: z.enum(['working', 'waiting', 'idle']),
  hadTurn: z.boolean(),
  env: z.record(z.string(), z.string()),
  title: optionalText,
  /** The start of the session's first prompt. */
  prompt: optionalText,
  startsTurn: z.boolean().catch(false),
  isAnswerless: z.boolean().catch(false),
  /** The prompt that starts the turn. */
  typed: optionalText,
  /** Why the turn failed. */
  error: optionalText,
  /** The kind of permission that is asked for, and the command or the paths that it is for. */
  permission: optionalText,
  subject: optionalText,
  outcome: z.enum(['finished', 'failed', 'interrupted']).optional().catch(undefined),
})

function questionIn({ permission, subject }: z.infer<typeof Shown>): Asking | null {
  if (!permission || !subject) return null
  return ask(
    permission === 'bash' ? toRun(subject) : { summary: `Allow ${permission}: ${subject}` },
  )
}

export function readEvent(member: Member, input: unknown): AgentEvent | null {
  // There is no session before the first prompt. Without a claim, only the status is taken.
  if (Home.safeParse(input).success) return { session: { id: '', store: null }, status: 'idle' }
  const shown = Shown.safeParse(input).data
  if (!shown) return null
  const { id, directory: cwd, status, env, startsTurn, outcome, isAnswerless } = shown
  // OpenCode puts a space after a paste.
  const prompt = startsTurn ? shown.typed?.trimEnd() : shown.prompt
  const title = realTitle(shown.title)
  const failure = failureFrom(shown.error)
  const question = status === 'waiting' && questionIn(shown)
  return {
    session: { id, store: storeOf(member, { cwd, env }) },
    claim: 'shown',
    hadTurn: shown.hadTurn || status !== 'idle',
    status,
    cwd,
    ...(title && { title }),
    ...(prompt && { prompt }),
    ...(startsTurn && { startsTurn }),
    ...(outcome && { outcome }),
    ...(failure && { failure }),
    ...(question && { question }),
    ...(isAnswerless && { isAnswerless }),
  }
}
