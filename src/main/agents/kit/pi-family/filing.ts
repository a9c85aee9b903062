// Pi and OMP file transcripts as `<store>/sessions/<project>/*.jsonl`, or in a flat folder that the user chose.
import { basename, dirname, join } from 'node:path'
import type { LocatedSession } from '../../history-contract'
import { FileScan } from '../file-scan'
import { namesIn } from '../files'
import { hasEntry, headerIn } from '../json-lines'
import type { JsonlLayout } from '../jsonl-store'
import { untilChanged } from '../until-changed'
import { Header, Turn } from './transcript'

export interface Filing {
  sessionId: RegExp
  /** The name of a project's folder in `sessions`. */
  projectFolder: RegExp
  /** Pi and OMP read the same variables, so one store can have transcripts of both. */
  isOwn(transcript: string): boolean
}

const USUAL_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/

interface Listing {
  /** The transcripts whose names state their ids. */
  byId: Map<string, string[]>
  others: string[]
}

export function idInName(file: string): string | undefined {
  return USUAL_NAME.exec(basename(file))?.[1]
}

export const idInHeader: (file: string) => string | undefined = untilChanged(
  (file) => headerIn(file, Header)?.id,
)

const listingOf = untilChanged((folder): Listing => {
  const listing: Listing = { byId: new Map(), others: [] }
  for (const name of namesIn(folder).filter((name) => name.endsWith('.jsonl'))) {
    const [file, id] = [join(folder, name), idInName(name)]
    if (id) listing.byId.set(id, [...(listing.byId.get(id) ?? []), file])
    else listing.others.push(file)
  }
  return listing
})

/** The store that a folder of transcripts belongs to. */
export function storeAround({ projectFolder }: Filing, folder: string): string {
  const above = dirname(folder)
  const isFiled = projectFolder.test(basename(folder)) && basename(above) === 'sessions'
  return isFiled ? dirname(above) : folder
}

export function storeHolding(filing: Filing, file: string): string {
  return storeAround(filing, dirname(file))
}

/** What cannot be read is noted in `scan`. */
function listingsIn({ projectFolder }: Filing, store: string, scan: FileScan): Listing[] {
  const sessions = join(store, 'sessions')
  const projects = scan.namesIn(sessions).filter((name) => projectFolder.test(name))
  return [store, ...projects.map((name) => join(sessions, name))].flatMap(
    (folder) => scan.attempt(() => listingOf(folder)) ?? [],
  )
}

/** Several only where the user gave sessions in different folders the same id. */
export function transcriptsOf(
  filing: Filing,
  { store, id }: LocatedSession,
  scan: FileScan = new FileScan(),
): string[] {
  return listingsIn(filing, store, scan).flatMap(({ byId, others }) => [
    ...(byId.get(id) ?? []),
    ...others.filter((file) => scan.attempt(() => idInHeader(file)) === id),
  ])
}

type FiledSessions = Pick<
  JsonlLayout,
  'sessionId' | 'isStore' | 'list' | 'transcriptsOf' | 'isResumable' | 'searched'
>

/** The part of a layout that finds transcripts. */
export function filedSessions(filing: Filing): FiledSessions {
  const { sessionId, projectFolder } = filing
  const isOwn = untilChanged(filing.isOwn)
  return {
    sessionId,
    isStore: (folder) =>
      namesIn(join(folder, 'sessions')).some((name) => projectFolder.test(name)) ||
      namesIn(folder).some(idInName),
    list(store, scan) {
      const add = (file: string, id?: string | null): void => {
        if (!scan.attempt(() => isOwn(file))) return
        if (id && sessionId.test(id)) scan.add(file, id)
        // A store's own folder also has logs that are no transcripts.
        else if (dirname(file) !== store) scan.passOver(file)
      }
      for (const { byId, others } of listingsIn(filing, store, scan)) {
        for (const [id, files] of byId) for (const file of files) add(file, id)
        for (const file of others)
          add(
            file,
            scan.attempt(() => idInHeader(file)),
          )
      }
    },
    transcriptsOf: (search) => transcriptsOf(filing, search, search.scan),
    isResumable: (file, { id }) =>
      isOwn(file) && headerIn(file, Header)?.id === id && hasEntry(file, Turn),
    searched: ({ store }) => store,
  }
}
