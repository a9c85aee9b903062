// A new session with the start of another. Claude Code's own fork always takes the whole conversation.
import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { CopyRequest } from '../history-contract'
import type { Fields } from '../kit/loose-json'
import { timeOf } from '../kit/times'
import { allLines, writeTranscript } from '../kit/transcript-files'
import { findTurn } from '../kit/turn-end'
import { transcriptsOf } from './store'
import { interpret } from './transcript'

/** Claude Code adds a hash to a longer name. It finds a session by its id in any project's folder. */
const PROJECT_NAME_LENGTH = 200

function projectFolder(store: string, cwd: string): string {
  const name = realpathSync(cwd).replace(/[^a-zA-Z0-9]/g, '-')
  return join(store, 'projects', name.slice(0, PROJECT_NAME_LENGTH))
}

/** A message that the model gets and the screen does not show. */
function noteAfter(last: Fields, note: string): Fields {
  const { uuid: parentUuid, timestamp, userType, entrypoint, version, cwd, sessionId } = last
  return {
    ...{ parentUuid, isSidechain: false, type: 'user', isMeta: true, uuid: randomUUID() },
    message: { role: 'user', content: `<system-reminder>\n${note}\n</system-reminder>` },
    ...{ timestamp, userType, entrypoint, version, cwd, sessionId },
  }
}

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
