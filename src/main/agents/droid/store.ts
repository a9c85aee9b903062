// Transcripts are `sessions/<folder>/<id>.jsonl`. The first line is a header, rewritten in place.

import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { firstEntry } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'

type Place = Pick<Invocation, 'cwd' | 'env'>

/** Side questions are forks of the session, kept in a folder of their own. */
export const SIDE_CHATS = 'btw'

const Header = z.object({
  type: z.literal('session_start'),
  title: z.string().optional().catch(undefined),
  callingSessionId: z.string().optional().catch(undefined),
})
/** Hooks leave messages too, with no content. After `/compact` there is only a summary. */
const Turn = z.union([
  z.object({
    type: z.literal('message'),
    message: z
      .object({
        content: z.union([z.string(), z.array(z.unknown()).min(1)]),
        visibility: z.string().optional(),
      })
      .refine(({ visibility }) => visibility !== 'user_only'),
  }),
  z.object({ type: z.literal('compaction_state') }),
])

export function storeOf({ cwd, env }: Place): string {
  return resolve(cwd, env.FACTORY_HOME_OVERRIDE || homeOf(env), '.factory')
}

export function storeVariables(store: string, place: Place): Omit<CommandParts, 'args'> {
  return { env: store === storeOf(place) ? {} : { FACTORY_HOME_OVERRIDE: dirname(store) } }
}

/** Null when it cannot be read, whatever the cause. */
export function headerOf(transcript: string): z.infer<typeof Header> | null {
  try {
    const header = firstEntry(transcript, Header)
    return typeof header === 'string' ? null : header
  } catch {
    return null
  }
}

/** Droid looks in every project's folder, and in `sessions` itself, where early versions wrote. */
export function transcriptsOf(store: string, id: string): string[] {
  const sessions = join(store, 'sessions')
  if (!UUID.test(id)) return []
  return ['.', ...namesIn(sessions)]
    .map((folder) => join(sessions, folder, `${id}.jsonl`))
    .filter((file) => existsSync(file))
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const store = session.store ?? storeOf({ cwd: homeOf(env), env })
  try {
    const file = transcriptsOf(store, session.id).find((one) => firstEntry(one, Turn) !== 'absent')
    if (!file) return { kind: 'missing', searched: join(store, 'sessions') }
    return {
      kind: 'found',
      session: { id: session.id, store },
      title: headerOf(file)?.title ?? null,
    }
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) }
  }
}
