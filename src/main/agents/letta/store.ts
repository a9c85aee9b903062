import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import type { FileScan } from '../kit/file-scan'
import { namesIn, parseJson, textOrEmpty, unlessMissing } from '../kit/files'
import { headerIn } from '../kit/json-lines'
import { type JsonlStore, jsonlStore, type SessionFiles } from '../kit/jsonl-store'
import { usageIn } from '../kit/pi-family/tokens'
import {
  agentFile,
  folderOf,
  idOfFolder,
  isOnServer,
  LOCAL_ID,
  storeOf,
  TRANSCRIPT,
} from './location'
import { agentIn, isRecordAstray, mendRecord, RECORD, recordIn, writeRecord } from './record'
import { interpret } from './transcript'

const Header = z.object({ type: z.literal('session'), timestamp: z.string() })
const Hidden = z.object({ hidden: z.literal(true) })

function transcriptOf(session: LocatedSession): string {
  return join(folderOf(session), TRANSCRIPT)
}

/** Subagents' and workflows' conversations are left out, as in Letta's own lists. */
function list(store: string, scan: FileScan): void {
  for (const id of namesIn(join(store, 'conversations')).flatMap(
    (name) => idOfFolder(name) ?? [],
  )) {
    const record = scan.attempt(() => recordIn(folderOf({ store, id })))
    const agent = textOrEmpty(agentFile(store, String(record?.agent_id)))
    if (record?.hidden || record?.agent_free || parseJson(agent, Hidden)) continue
    scan.add(transcriptOf({ store, id }), id, { facts: { title: record?.summary ?? undefined } })
  }
}

/** The folder itself is not listed. Once it had gone, Letta would give its id to another conversation. */
function filesOf(session: LocatedSession): SessionFiles {
  const folder = folderOf(session)
  const agent = agentIn(folder)
  const shared = agent ? [agentFile(session.store, agent)] : []
  const needed = [RECORD, 'manifest.json'].map((name) => join(folder, name))
  return {
    own: [transcriptOf(session), ...needed, join(folder, 'system-prompt.json')],
    shared,
    needed: [...needed, ...shared],
  }
}

const files = jsonlStore({
  usageIn,
  sessionId: LOCAL_ID,
  storeOf,
  isStore: (folder) => namesIn(join(folder, 'conversations')).some(idOfFolder),
  list,
  interpret,
  transcriptsOf: (session) => [transcriptOf(session)],
  isResumable: (transcript) => agentIn(dirname(transcript)) !== undefined,
  outOfReach(transcript, { store }) {
    const agent = agentIn(dirname(transcript))
    return agent && existsSync(agentFile(store, agent)) ? null : `${store} (its agent has gone)`
  },
  titleOf: (transcript) => recordIn(dirname(transcript))?.summary ?? undefined,
  searched: ({ store }) => store,
  filesOf,
  isContext: ({ type }) => type === 'message' || type === 'compaction',
  // Writes what `/rename convo` writes.
  async rename(session, summary) {
    const record = recordIn(folderOf(session))
    if (!record) throw new Error(`${join(folderOf(session), RECORD)} is missing or damaged.`)
    writeRecord(folderOf(session), { ...record, summary })
  },
})

/** Each store counts its conversations from one, so the same id can name two of them. */
export function refuseNamesake(session: LocatedSession, toStore: string): void {
  const [ours, theirs] = [session.store, toStore].map((store) =>
    unlessMissing(() => headerIn(transcriptOf({ ...session, store }), Header)),
  )
  if (ours && theirs && ours.timestamp !== theirs.timestamp)
    throw new Error(`${toStore} has another conversation with the id ${session.id}.`)
}

function copy(session: LocatedSession, toStore: string): void {
  refuseNamesake(session, toStore)
  files.history.copy(session, toStore)
}

export const sessions: JsonlStore = {
  ...files,
  // A conversation on a server is not on this disk.
  findSession: async (session, env, cwd) =>
    isOnServer(session.id) ? { kind: 'unchecked' } : files.findSession(session, env, cwd),
  history: { ...files.history, copy },
  keeping: {
    ...files.keeping,
    endsLoosely: (session) => files.keeping.endsLoosely?.(session) || isRecordAstray(session),
    mend(session, copyStore) {
      files.keeping.mend(session, copyStore)
      mendRecord(session)
    },
  },
}
