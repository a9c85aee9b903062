// Kilo keeps each session's sandbox settings in a file outside its store, and does not sync it.
// If a power cut leaves that file unreadable, Kilo shows the session but refuses every prompt.
import { createHash } from 'node:crypto'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { Environment } from '../descriptor'
import { homeOf } from '../kit/environment'
import { parseJson, pathsIn, textOrEmpty } from '../kit/files'
import { syncFiles } from '../kit/keeping/sync-files'

const Policy = z.object({ enabled: z.boolean() })

function policyFolder(id: string, env: Environment): string {
  const state = env.XDG_STATE_HOME || join(homeOf(env), '.local', 'state')
  return join(state, 'kilo-sandbox-policy', createHash('sha256').update(id).digest('hex'))
}

/** One for each folder that the session has run in. */
function policyFiles(id: string, env: Environment): string[] {
  return pathsIn(policyFolder(id, env)).filter((file) => file.endsWith('.json'))
}

export function syncPolicy(id: string, env: Environment): void {
  syncFiles(policyFiles(id, env), dirname(policyFolder(id, env)))
}

/** The file is not deleted for the user, since that could turn the session's sandbox off unseen. */
export function policyDoubt(id: string, env: Environment): string | undefined {
  const damaged = policyFiles(id, env).find((file) => !parseJson(textOrEmpty(file), Policy))
  return (
    damaged &&
    `Kilo's sandbox settings for this session are damaged, so it will refuse every prompt. Delete ${damaged}, and then check whether its sandbox is on.`
  )
}
