import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { headerIn, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { filedSessions, transcriptsOf } from '../kit/pi-family/filing'
import { usageIn } from '../kit/pi-family/tokens'
import { Header, interpret, isContext } from '../kit/pi-family/transcript'
import { atHome, realFolder } from '../kit/store-location'
import { agentFolder, defaultStore, filing, projectFolder, storeOf } from './location'
import { appendName, wasMigrated } from './transcript'

const Name = z.object({ type: z.literal('session_info'), name: z.string().optional() })

function onlyTranscriptOf(session: LocatedSession): string | undefined {
  const files = transcriptsOf(filing, session)
  if (files.length > 1) throw new Error(`several files have that id: ${files.join(', ')}.`)
  return files[0]
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  ...filedSessions(filing),
  storeOf,
  stores: (env) => [defaultStore(env), agentFolder(atHome(env)), storeOf(atHome(env))],
  interpret,
  // From another folder, Pi would offer to fork the session.
  outOfReach(file, { store, cwd }) {
    if (cwd === undefined) return null
    const ownFolder = headerIn(file, Header)?.cwd
    const isInReach =
      dirname(file) === store
        ? ownFolder === realFolder(cwd)
        : dirname(file) === projectFolder(store, cwd)
    return isInReach ? null : `Pi's sessions for ${cwd} (it belongs to ${ownFolder})`
  },
  titleOf: (file) => lastEntries(file, Name).at(-1)?.name,
  filesOf(session) {
    const own = transcriptsOf(filing, session)
    return { own, transcripts: own.map((file) => ({ file })) }
  },
  isContext,
  tookBack: wasMigrated,
  async rename(session, title) {
    const file = onlyTranscriptOf(session)
    if (file) await appendName(file, title)
  },
  // Pi deletes sessions only from its picker.
  async remove(session) {
    const file = onlyTranscriptOf(session)
    if (file) await rm(file)
  },
})
