import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { FileScan } from '../kit/file-scan'
import { namesIn } from '../kit/files'
import { hasEntry, headerIn, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { atHome, realFolder } from '../kit/store-location'
import { untilChanged } from '../kit/until-changed'
import { SESSION_ID } from './arguments'
import { agentFolder, defaultStore, PROJECT_FOLDER, projectFolder, storeOf } from './location'
import { appendName, interpret, isContext, wasMigrated } from './transcript'

const USUAL_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/

const Header = z.object({ type: z.literal('session'), id: z.string(), cwd: z.string().catch('') })
const Turn = z.object({ message: z.object({ role: z.enum(['user', 'assistant']) }) })
const Name = z.object({ type: z.literal('session_info'), name: z.string().optional() })

interface Listing {
  /** The transcripts whose names state their ids. */
  byId: Map<string, string[]>
  others: string[]
}

const listingOf = untilChanged((folder): Listing => {
  const listing: Listing = { byId: new Map(), others: [] }
  for (const name of namesIn(folder).filter((name) => name.endsWith('.jsonl'))) {
    const [file, id] = [join(folder, name), USUAL_NAME.exec(name)?.[1]]
    if (id) listing.byId.set(id, [...(listing.byId.get(id) ?? []), file])
    else listing.others.push(file)
  }
  return listing
})

const idInHeader = untilChanged((file) => headerIn(file, Header)?.id)

/** What cannot be read is noted in `scan`. */
function listingsIn(store: string, scan: FileScan): Listing[] {
  const sessions = join(store, 'sessions')
  const projects = scan.namesIn(sessions).filter((name) => PROJECT_FOLDER.test(name))
  return [store, ...projects.map((name) => join(sessions, name))].flatMap(
    (folder) => scan.attempt(() => listingOf(folder)) ?? [],
  )
}

function list(store: string, scan: FileScan): void {
  const add = (file: string, id?: string | null): void => {
    if (id && SESSION_ID.test(id)) scan.add(file, id)
  }
  for (const { byId, others } of listingsIn(store, scan)) {
    for (const [id, files] of byId) for (const file of files) add(file, id)
    for (const file of others)
      add(
        file,
        scan.attempt(() => idInHeader(file)),
      )
  }
}

/** Several only where the user gave sessions in different folders the same id. */
function transcriptsOf({ store, id }: LocatedSession, scan = new FileScan()): string[] {
  return listingsIn(store, scan).flatMap(({ byId, others }) => [
    ...(byId.get(id) ?? []),
    ...others.filter((file) => scan.attempt(() => idInHeader(file)) === id),
  ])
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
  list,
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
  filesOf(session) {
    const own = transcriptsOf(session)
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
