import { basename } from 'node:path'
import { agentName } from '../../agents/lookup'
import type { PaneRecord } from './records'

/** The user's name for the pane, or its session's title, or its agent's name, or its folder's. */
export function titleOf(record: PaneRecord): string {
  if (record.name) return record.name
  if (record.launch) return record.session?.title ?? agentName(record.launch.agent)
  return record.untracked?.name ?? (basename(record.cwd) || record.cwd)
}

/** The folder that a restore would use. */
export function folderOf(record: PaneRecord): string {
  return record.launch?.cwd ?? record.cwd
}
