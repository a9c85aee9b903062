import { createHash } from 'node:crypto'
import type { PaneRecord } from './records'

/** Equal for two records that would bring back the same pane. Processes and sizes do not count. */
export function digestOf(record: PaneRecord): string {
  const { name, cwd, launch, session, asleep, closed } = record
  const parts = [name, cwd, launch?.id, launch?.cwd, session?.id, session?.hadTurn, asleep, !closed]
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)
}
