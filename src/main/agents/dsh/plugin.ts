// Loads `resources/host/dsh-plugin` into a launch, and reads what it sends.

import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as z from 'zod'
import type { AgentEvent, AttachRequest, CommandParts } from '../descriptor'
import { writeIfChanged } from '../kit/files'
import { copyScriptPlugin } from '../kit/script-plugin'
import { SESSION_ID } from './store'

export async function attach(request: AttachRequest): Promise<CommandParts> {
  const name = pathToFileURL(copyScriptPlugin(request, 'dsh-plugin/reprise.mjs')).href
  const patch = join(request.folder, 'patch.yml')
  writeIfChanged(patch, JSON.stringify([{ insert: [{ id: 'reprise', name }] }]))
  // As a word of its own, the launcher would take the path for the workspace to open.
  return { args: [`--patch=${patch}`], env: {} }
}

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  event: z.enum(['start', 'prompt', 'title', 'running', 'waiting', 'idle']),
  id: z.string().regex(SESSION_ID),
  store: z.string(),
  source: detail,
  prompt: detail,
  title: detail,
})

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  if (!payload) return null
  const { event, id, store, source = 'startup', prompt, title } = payload
  const session = { id, store }
  if (event === 'start')
    return { session, claim: source, status: 'idle', hadTurn: source === 'resume' }
  if (event === 'prompt')
    return { session, claim: 'prompt', status: 'working', hadTurn: true, prompt }
  if (event === 'title') return { session, title }
  return { session, status: event === 'running' ? 'working' : event }
}
