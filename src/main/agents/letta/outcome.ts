// A failed turn leaves nothing in the transcript. Letta logs the last chunks of its streams elsewhere.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { pathsIn, unlessMissing } from '../kit/files'
import { lastEntries } from '../kit/json-lines'
import { atHome } from '../kit/store-location'
import { configFolder } from './location'

/** A file's time can trail the clock by a tick of the file system's. */
const FILE_TIME_LAG_MS = 2000

const Chunk = z.object({
  date: z.string().transform(Date.parse),
  agent_id: z.string(),
  conversation_id: z.string(),
  message_type: z.string(),
})
type Chunk = z.infer<typeof Chunk>

function chunksSince(time: number, env: Environment): Chunk[] {
  const read = (log: string): Chunk[] =>
    statSync(log).mtimeMs < time - FILE_TIME_LAG_MS ? [] : lastEntries(log, Chunk)
  return pathsIn(join(configFolder(atHome(env)), 'logs', 'chunk-logs'))
    .flatMap(pathsIn)
    .sort()
    .flatMap((log) => unlessMissing(() => read(log)) ?? [])
}

/** The mod reports every turn that finishes, so a turn that is asked about has stopped short. */
export function observeOutcome(
  { id }: SessionRef,
  env: Environment,
  { startedAt, nextStartedAt }: TurnSpan,
): TurnOutcome {
  const isOfTurn = ({ date, agent_id, conversation_id }: Chunk): boolean =>
    (conversation_id === 'default' ? agent_id : conversation_id) === id &&
    date >= startedAt &&
    date < (nextStartedAt ?? Number.POSITIVE_INFINITY)
  const last = chunksSince(startedAt, env).findLast(isOfTurn)
  return last?.message_type === 'error_message' ? 'failed' : 'interrupted'
}
