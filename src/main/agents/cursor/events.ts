import * as z from 'zod'
import type { AgentEvent } from '../descriptor'
import { UUID } from '../kit/session-ids'

const Payload = z.object({
  hook_event_name: z.string(),
  conversation_id: z.string().regex(UUID),
  is_background_agent: z.unknown().optional(),
  prompt: z.string().optional().catch(undefined),
  workspace_roots: z.array(z.string()).catch([]),
})

/** Tool events are left out, since subagents fire them under ids of their own. */
const READINGS = new Map<string, Omit<AgentEvent, 'session'>>([
  ['sessionStart', { claim: 'startup', status: 'idle' }],
  ['beforeSubmitPrompt', { claim: 'prompt', hadTurn: true, status: 'working' }],
  ['stop', { status: 'idle' }],
])

/** One name that Cursor does not know makes it ignore the whole file, the user's hooks included. */
export const HOOK_EVENTS: string[] = [...READINGS.keys()]

const WORKTREE = /[\\/]\.cursor[\\/]worktrees[\\/]/

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const reading = payload && READINGS.get(payload.hook_event_name)
  if (!payload || !reading || payload.is_background_agent) return null
  const [root = ''] = payload.workspace_roots
  return {
    session: { id: payload.conversation_id, store: null },
    ...reading,
    prompt: payload.prompt,
    ...(WORKTREE.test(root) && { cwd: root }),
  }
}
