import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentStatus } from '../descriptor'
import { UUID } from '../kit/session-ids'
import { projectOf } from './store'

const WORKTREE = /[\\/]\.gemini[\\/]worktrees[\\/]/

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(UUID),
  transcript_path: detail,
  cwd: detail,
  source: detail,
  prompt: detail,
  notification_type: detail,
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'> | null

/** `SessionEnd` is left out: it is the same for a quit and a signal. */
const READINGS = new Map<string, Reading>([
  [
    'SessionStart',
    ({ source = 'startup' }) => ({
      // Not idle: it drops keys until it has drawn the conversation.
      claim: source,
      ...(source === 'resume' && { hadTurn: true }),
    }),
  ],
  [
    'BeforeAgent',
    ({ prompt }) => ({
      claim: 'prompt',
      hadTurn: true,
      status: 'working',
      ...(prompt && { prompt }),
    }),
  ],
  [
    'Notification',
    ({ notification_type: type }) => (type === 'ToolPermission' ? { status: 'waiting' } : null),
  ],
  ['AfterTool', () => ({ status: 'working' })],
  ['AfterAgent', () => ({ status: 'idle' })],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const reading = payload && READINGS.get(payload.hook_event_name)?.(payload)
  if (!payload || !reading) return null
  const { session_id: id, transcript_path: chat = '', cwd = '' } = payload
  const projects = dirname(projectOf(chat))
  return {
    session: { id, store: basename(projects) === 'tmp' ? dirname(projects) : null },
    ...reading,
    ...(WORKTREE.test(cwd) && { cwd }),
  }
}

const TITLE_MARKS: [string, AgentStatus][] = [
  ['◇ ', 'idle'],
  ['✋ ', 'waiting'],
  ['✦ ', 'working'],
  ['⏲ ', 'working'],
]

/** No hook fires when a tool is allowed or refused, or after Esc. */
export function statusInTitle(title: string): AgentStatus | null {
  return TITLE_MARKS.find(([mark]) => title.startsWith(mark))?.[1] ?? null
}
