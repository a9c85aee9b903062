import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentExit } from '../descriptor'
import { UUID } from '../kit/session-ids'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(UUID),
  transcript_path: detail,
  agent_id: z.unknown().optional(),
  source: detail,
  reason: detail,
  prompt: detail,
  session_title: detail,
  permission_mode: detail,
  background_tasks: z.array(z.unknown()).catch([]),
  session_crons: z.array(z.unknown()).catch([]),
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'> | null

const READINGS = new Map<string, Reading>([
  [
    'SessionStart',
    ({ source = 'startup' }) => ({
      claim: source,
      // Compaction can come in the middle of a turn.
      ...(source !== 'compact' && { status: 'idle' }),
      ...(['resume', 'compact'].includes(source) && { hadTurn: true }),
    }),
  ],
  [
    'UserPromptSubmit',
    ({ prompt }) => ({
      claim: 'prompt',
      hadTurn: true,
      status: 'working',
      // A background task reports back as if it were the user.
      ...(prompt && !prompt.startsWith('<task-notification>') && { prompt }),
    }),
  ],
  ['PermissionRequest', () => ({ status: 'waiting' })],
  ['PostToolUse', () => ({ status: 'working' })],
  ['PostToolUseFailure', () => ({ status: 'working' })],
  [
    'Stop',
    ({ background_tasks, session_crons }) => ({
      status: 'idle',
      hasBackgroundWork: background_tasks.length + session_crons.length > 0,
    }),
  ],
  ['StopFailure', () => ({ status: 'idle' })],
  // After these two reasons the process lives on, with another session.
  [
    'SessionEnd',
    ({ reason = 'other' }) => (['clear', 'resume'].includes(reason) ? null : { endReason: reason }),
  ],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

/** Transcripts are at `<store>/projects/<project>/<id>.jsonl`. */
function storeHolding(transcript = ''): string | null {
  const projects = dirname(dirname(transcript))
  return basename(projects) === 'projects' ? dirname(projects) : null
}

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  if (!payload || payload.agent_id) return null
  const reading = READINGS.get(payload.hook_event_name)?.(payload)
  if (!reading) return null
  const { session_title: title, permission_mode: mode } = payload
  return {
    session: { id: payload.session_id, store: storeHolding(payload.transcript_path) },
    ...reading,
    ...(title && { title }),
    ...(mode && { bypassesPermissions: mode === 'bypassPermissions' }),
  }
}

/** SIGINT also gives status 0, so only the reason shows that the user quit. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' | 'unknown' {
  if (endReason === 'prompt_input_exit' || endReason === 'logout') return 'quit'
  return endReason === null && status === 0 ? 'unknown' : 'died'
}
