// The payloads are those of Reprise's own plugin, in resources/host/hermes-plugin.
import { isAbsolute, resolve } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentExit } from '../descriptor'
import { SESSION_ID } from './store'

const folder = z
  .string()
  .refine(isAbsolute)
  .transform((path) => resolve(path))

const Payload = z.object({
  event: z.enum(['opened', 'prompt', 'compressed', 'waiting', 'working', 'idle']),
  session_id: z.string().regex(SESSION_ID),
  home: folder,
  worktree: folder.nullish().catch(null),
  prompt: z.string().nullish().catch(null),
})

const READINGS: Record<z.infer<typeof Payload>['event'], Omit<AgentEvent, 'session'>> = {
  // Hermes does not say whether a start, /new, /resume or /branch opened it.
  opened: { claim: 'open', status: 'idle' },
  prompt: { claim: 'prompt', hadTurn: true, status: 'working' },
  compressed: { claim: 'compression', hadTurn: true },
  waiting: { status: 'waiting' },
  working: { status: 'working' },
  idle: { status: 'idle' },
}

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  if (!payload) return null
  const { event, session_id: id, home, worktree, prompt } = payload
  return {
    session: { id, store: home },
    ...READINGS[event],
    ...(worktree && { cwd: worktree }),
    ...(prompt && { prompt }),
  }
}

/** The classic interface gives status 0 for SIGTERM and SIGHUP too, so 0 proves nothing. */
export function judgeExit({ status }: AgentExit): 'died' | 'unknown' {
  return status === 0 ? 'unknown' : 'died'
}
