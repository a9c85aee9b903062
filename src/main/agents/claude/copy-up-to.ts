// A new session with the start of another. Claude Code's own fork always takes the whole conversation.

import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { CopyRequest } from '../history-contract'
import type { Fields } from '../kit/loose-json'
import { timeOf } from '../kit/times'
import { allLines, writeTranscript } from '../kit/transcript-files'
import { findTurn } from '../kit/turn-end'
import { noteAfter, projectFolder } from './moving'
import { transcriptsOf } from './store'
import { interpret } from './transcript'

export function copyUpTo({ session, lastTurn, cwd, note }: CopyRequest): string | null {
  for (const transcript of transcriptsOf(session).filter(existsSync)) {
    // The other lines are bookkeeping, such as backups that Claude Code would restore to the old folder.
    const lines = allLines(transcript).filter(({ uuid, isSidechain }) => uuid && !isSidechain)
    const found = findTurn(lines.map(interpret), lastTurn)
    if (!found) continue
    const id = randomUUID()
    // A compaction after the turn would put its summary in place of the messages.
    const compaction = lines.findIndex(
      ({ subtype, timestamp }, at) =>
        at > found.start &&
        subtype === 'compact_boundary' &&
        (timeOf(timestamp) ?? 0) > lastTurn.endedAt,
    )
    const kept = lines
      .slice(0, compaction < 0 ? found.end : Math.min(compaction, found.end))
      .map((line): Fields => ({ ...line, cwd, sessionId: id, session_id: line.session_id && id }))
    const file = join(projectFolder(session.store, cwd), `${id}.jsonl`)
    writeTranscript(file, [...kept, noteAfter(kept.at(-1) ?? {}, note)])
    return id
  }
  return null
}
