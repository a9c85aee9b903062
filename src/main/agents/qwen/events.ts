import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentStatus } from '../descriptor'
import { UUID } from '../kit/session-ids'
import { projectName } from './store'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(UUID),
  transcript_path: detail,
  agent_id: z.unknown().optional(),
  cwd: detail,
  source: detail,
  prompt: detail,
  submitted_prompt: detail,
  notification_type: detail,
  permission_mode: detail,
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'> | null

/** Unlike `Stop`, `idle_prompt` also follows Esc, a refusal and an error. */
const NOTIFICATIONS = new Map<string | undefined, AgentStatus>([
  ['permission_prompt', 'waiting'],
  ['idle_prompt', 'idle'],
])

/** `SessionEnd` is left out: it is the same for a quit and a signal. */
const READINGS = new Map<string, Reading>([
  [
    'SessionStart',
    ({ source = 'startup' }) => ({
      // Not idle: it does not take keys yet, and compaction can come in the middle of a turn.
      claim: source,
      ...(['resume', 'branch', 'compact'].includes(source) && { hadTurn: true }),
    }),
  ],
  [
    'UserPromptSubmit',
    // It also fires, with an empty prompt, when tool results go back to the model.
    ({ prompt, submitted_prompt: typed }) => ({
      status: 'working',
      ...(prompt && { claim: 'prompt', hadTurn: true }),
      ...(typed && { prompt: typed }),
    }),
  ],
  // This comes once the user has allowed the tool.
  ['PreToolUse', () => ({ status: 'working' })],
  [
    'Notification',
    ({ notification_type: type }) => {
      const status = NOTIFICATIONS.get(type)
      return status ? { status } : null
    },
  ],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  if (!payload || payload.agent_id) return null
  const reading = READINGS.get(payload.hook_event_name)?.(payload)
  if (!reading) return null
  const { session_id: id, transcript_path: transcript = '', cwd, permission_mode: mode } = payload
  const project = dirname(dirname(transcript))
  const projects = dirname(project)
  return {
    session: { id, store: basename(projects) === 'projects' ? dirname(projects) : null },
    ...reading,
    ...(mode && { bypassesPermissions: mode === 'yolo' }),
    // After `--worktree` or `/cd`, the session resumes only from the folder it is filed under.
    ...(cwd && projectName(cwd) === basename(project) && { cwd }),
  }
}
