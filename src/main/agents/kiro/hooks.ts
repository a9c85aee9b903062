import * as z from 'zod'
import { STANDING_FORWARD_COMMAND } from '../../platform/programs'
import type { AgentEvent, Invocation, ManagedHooks } from '../descriptor'
import { inEveryStore, ownFiles } from '../kit/hook-files'
import { olderEngineFlag } from './arguments'
import { SESSION_ID, storeOf } from './store'

const READINGS = new Map<string, Omit<AgentEvent, 'session'>>([
  // It can come with the first prompt, so it says nothing of the status.
  ['SessionStart', { claim: 'startup' }],
  ['UserPromptSubmit', { claim: 'prompt', hadTurn: true, status: 'working' }],
  ['Stop', { status: 'idle' }],
])

const hooks = [...READINGS.keys()].map((trigger) => ({
  name: `reprise-${trigger}`,
  trigger,
  action: { type: 'command', command: STANDING_FORWARD_COMMAND },
}))

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    "Reprise adds one file, hooks/reprise.json, to Kiro's folder (~/.kiro). It reports the " +
    'session to Reprise, and does nothing outside a pane.',
  storeOf,
  ...ownFiles({ 'hooks/reprise.json': `${JSON.stringify({ version: 'v1', hooks }, null, 2)}\n` }),
})

export function hooksSilenced({ args }: Invocation): string | null {
  const flag = olderEngineFlag(args)
  return flag && `With ${flag}, Kiro runs no global hooks. Start it with --v3 instead.`
}

const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(SESSION_ID),
  prompt: z.string().optional().catch(undefined),
})

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const reading = payload && READINGS.get(payload.hook_event_name)
  if (!payload || !reading) return null
  return { session: { id: payload.session_id, store: null }, ...reading, prompt: payload.prompt }
}
