import { join, sep } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentExit } from '../descriptor'
import { UUID } from '../kit/session-ids'
import { kindOfThread, storeHolding } from './store'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(UUID),
  /** Null for a thread that is never saved, and so could never be resumed. */
  transcript_path: z.string(),
  agent_id: z.unknown().optional(),
  cwd: detail,
  source: detail,
  reason: detail,
  prompt: detail,
  permission_mode: detail,
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'>

const READINGS = new Map<string, Reading>([
  // This waits for the session's next prompt, so it says nothing of the status.
  ['SessionStart', ({ source = 'startup' }) => ({ claim: source })],
  [
    'UserPromptSubmit',
    ({ prompt }) => ({
      claim: 'prompt',
      hadTurn: true,
      status: 'working',
      ...(prompt && { prompt }),
    }),
  ],
  ['PermissionRequest', () => ({ status: 'waiting' })],
  ['PostToolUse', () => ({ status: 'working' })],
  ['Stop', () => ({ status: 'idle' })],
  ['Interrupt', () => ({ status: 'idle' })],
  ['SessionEnd', ({ reason = 'other' }) => ({ endReason: reason })],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  if (!payload || payload.agent_id) return null
  const reading = READINGS.get(payload.hook_event_name)?.(payload)
  if (!reading || kindOfThread(payload.transcript_path) === 'aside') return null
  const { cwd, permission_mode: mode } = payload
  const store = storeHolding(payload.transcript_path)
  const isInWorktree = store !== null && cwd?.startsWith(join(store, 'worktrees') + sep)
  return {
    session: { id: payload.session_id, store },
    ...reading,
    ...(reading.claim && isInWorktree && { cwd }),
    ...(mode && { bypassesPermissions: mode === 'bypassPermissions' }),
  }
}

const INTERRUPTED = 130

/** A signal never gives status 0 or a SessionEnd. A second Ctrl+C while quitting gives 130. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' {
  return status === 0 || (status === INTERRUPTED && endReason !== null) ? 'quit' : 'died'
}
