import * as z from 'zod'
import type { AgentEvent } from '../descriptor'
import { SESSION_ID } from './arguments'
import { storeHolding } from './store'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  event: z.string(),
  id: z.string().regex(SESSION_ID),
  file: z.string(),
  idle: z.boolean().catch(true),
  hadTurn: z.boolean().catch(false),
  cwd: detail,
  title: detail,
  reason: detail,
  prompt: detail,
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'>

const READINGS = new Map<string, Reading>([
  [
    'session_start',
    // Pi's /resume can open another folder's session, which it will find again only from there.
    ({ reason = 'startup', hadTurn, idle, cwd }) => ({
      claim: reason,
      hadTurn,
      cwd,
      status: idle ? 'idle' : 'working',
    }),
  ],
  ['before_agent_start', ({ prompt }) => ({ claim: 'prompt', prompt })],
  ['agent_start', () => ({ hadTurn: true, status: 'working' })],
  ['agent_settled', () => ({ status: 'idle' })],
  ['ui_prompt_start', () => ({ status: 'waiting' })],
  ['ui_prompt_end', ({ idle }) => ({ status: idle ? 'idle' : 'working' })],
  ['session_info_changed', () => ({})],
])

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const reading = payload && READINGS.get(payload.event)?.(payload)
  if (!reading) return null
  const { id, file, title } = payload
  return { session: { id, store: storeHolding(file) }, ...reading, ...(title && { title }) }
}
