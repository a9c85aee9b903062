import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { FileScan } from '../kit/file-scan'
import { namesIn } from '../kit/files'
import { hasEntry, headerIn, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { atHome, realFolder } from '../kit/store-location'
import { SESSION_ID } from './arguments'
import { agentFolder, defaultStore, PROJECT_FOLDER, projectFolder, storeOf } from './location'
import { appendName, interpret } from './transcript'

const USUAL_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/

const Header = z.object({ type: z.literal('session'), id: z.string(), cwd: z.string().catch('') })
const Turn = z.object({ message: z.object({ role: z.enum(['user', 'assistant']) }) })
const Name = z.object({ type: z.literal('session_info'), name: z.string().optional() })

/** Every transcript in a store, with its id. What cannot be read is noted in `scan`. */
function* transcriptsIn(store: string, scan: FileScan): Generator<[string, string]> {
  const sessions = join(store, 'sessions')
  const projects = scan.namesIn(sessions).filter((name) => PROJECT_FOLDER.test(name))
  for (const folder of [store, ...projects.map((name) => join(sessions, name))]) {
    for (const name of scan.namesIn(folder).filter((name) => name.endsWith('.jsonl'))) {
      const file = join(folder, name)
      const id = USUAL_NAME.exec(name)?.[1] ?? scan.attempt(() => headerIn(file, Header))?.id
      if (id && SESSION_ID.test(id)) yield [file, id]
    }
  }
}

/** Several only where the user gave sessions in different folders the same id. */
function transcriptsOf({ store, id }: LocatedSession, scan = new FileScan()): string[] {
  return [...transcriptsIn(store, scan)].flatMap(([file, fileId]) => (fileId === id ? file : []))
}

function onlyTranscriptOf(session: LocatedSession): string | undefined {
  const files = transcriptsOf(session)
  if (files.length > 1) throw new Error(`several files have that id: ${files.join(', ')}.`)
  return files[0]
}

export const sessions: JsonlStore = jsonlStore({
  sessionId: SESSION_ID,
  storeOf,
  stores: (env) => [defaultStore(env), agentFolder(atHome(env)), storeOf(atHome(env))],
  isStore: (folder) =>
    namesIn(join(folder, 'sessions')).some((name) => PROJECT_FOLDER.test(name)) ||
    namesIn(folder).some((name) => USUAL_NAME.test(name)),
  list(store, scan) {
    for (const [file, id] of transcriptsIn(store, scan)) scan.add(file, id)
  },
  interpret,
  transcriptsOf: (search) => transcriptsOf(search, search.scan),
  isResumable: (file, { id }) => headerIn(file, Header)?.id === id && hasEntry(file, Turn),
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
  searched: ({ store }) => store,
  filesOf: (session) => ({ own: transcriptsOf(session) }),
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
