// Codex runs a hook only if its hash is trusted, and only Codex can work that hash out.

import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type { Invocation } from '../descriptor'
import { askAppServer } from './app-server'

/** Hook keys, each with its hash. */
export type HookHashes = Record<string, string>

/** A probe takes half a second, but `npx` may first have to fetch Codex. */
const PROBE_TIMEOUT_MS = 30_000

const Hook = z.object({ key: z.string(), currentHash: z.string(), source: z.string() })
const Listing = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) })

/** Asks Codex for the hashes of the hooks that `args` define. */
export async function probeHookHashes(
  invocation: Invocation,
  timeoutMs: number = PROBE_TIMEOUT_MS,
): Promise<HookHashes> {
  try {
    const request = { method: 'hooks/list', params: {} }
    const result = await askAppServer(invocation, request, AbortSignal.timeout(timeoutMs))
    const hooks = Listing.safeParse(result).data?.data[0]?.hooks ?? []
    const ours = hooks.filter((hook) => hook.source === 'sessionFlags')
    if (ours.length === 0) throw new Error('it listed no hooks. Update Codex.')
    return Object.fromEntries(ours.map((hook) => [hook.key, hook.currentHash]))
  } catch (error) {
    throw new Error(`Could not attach hooks to Codex: ${messageOf(error)}`)
  }
}
