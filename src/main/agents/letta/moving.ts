// A Letta conversation belongs to no folder. Its id is a number that each store gives out for itself.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { nextEntry } from '../kit/pi-family/moving'
import { asReminder } from '../kit/refiling'
import { ANY_PROVIDER, signInLacks } from '../kit/sign-in'
import { appendLineSync } from '../kit/transcript-files'
import type { Lack, SessionMoving } from '../moving-contract'
import { folderOf, TRANSCRIPT } from './location'
import { agentIn, mendRecord, recordIn, writeRecord } from './record'
import { refuseNamesake } from './store'

const MEMORY: Lack = {
  message: "The Letta agent's memory does not go along. Each machine keeps its own.",
}

export const moving: SessionMoving = {
  // A compaction shortens the record, so a copy from an earlier stay can be the longer one.
  isFiledByFolder: true,
  lacks: ({ env }, store) => [
    MEMORY,
    ...signInLacks(
      'Letta Code',
      env,
      { variables: ANY_PROVIDER, files: [join(store, 'providers', 'auth.json')] },
      'Run "letta connect" on that host.',
    ),
  ],
  refile(session, _cwd, store) {
    // Otherwise the other conversation would be set aside as a second line of this one.
    refuseNamesake(session, store)
    mendRecord(session)
  },
  tell(session, note) {
    const folder = folderOf(session)
    const [record, transcript] = [recordIn(folder), join(folder, TRANSCRIPT)]
    if (!record) return
    const entry = nextEntry(transcript)
    // Letta numbers its own messages, and this id can be none of theirs.
    const id = `reprise-${randomUUID()}`
    const metadata = {
      ...{ created_at: entry.timestamp, updated_at: entry.timestamp },
      ...{ agent_id: agentIn(folder), conversation_id: record.id },
    }
    const content = [{ type: 'text', text: asReminder(note) }]
    const message = { id, role: 'user', metadata, content, timestamp: Date.parse(entry.timestamp) }
    appendLineSync(transcript, { type: 'message', ...entry, message })
    writeRecord(folder, {
      ...record,
      in_context_message_ids: [...record.in_context_message_ids, id],
    })
  },
}
