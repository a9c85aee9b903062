import { join } from 'node:path'
import type { FileScan } from '../kit/file-scan'
import { unlessMissing } from '../kit/files'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { filedSessions, idInHeader, transcriptsOf } from '../kit/pi-family/filing'
import { usageIn } from '../kit/pi-family/tokens'
import { blobsOf } from './blobs'
import { filing, storeOf, stores } from './location'
import { interpret, isContext, titleOf, wasRewritten, writeTitle } from './transcript'

const filed = filedSessions(filing)

/** Holds subagents' transcripts, plans and long tool output. */
function sideFolderOf(transcript: string): string {
  return transcript.replace(/\.jsonl$/, '')
}

function list(store: string, scan: FileScan): void {
  filed.list(store, scan)
  for (const { file, ids } of [...scan.sessions]) {
    const folder = sideFolderOf(file)
    for (const name of scan.namesIn(folder).filter((name) => name.endsWith('.jsonl'))) {
      const id = scan.attempt(() => idInHeader(join(folder, name)))
      if (id) scan.add(join(folder, name), id, { facts: { parentId: ids[0] } })
    }
  }
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  ...filed,
  storeOf,
  stores,
  list,
  interpret,
  titleOf,
  filesOf(session) {
    const files = transcriptsOf(filing, session)
    const blobs = files.flatMap((file) => unlessMissing(() => blobsOf(file, session.store)) ?? [])
    return {
      own: [...files, ...files.map(sideFolderOf)],
      shared: blobs,
      needed: blobs,
      transcripts: files.map((file) => ({ file })),
    }
  },
  isContext,
  tookBack: wasRewritten,
  async rename(session, title) {
    for (const file of transcriptsOf(filing, session)) await writeTitle(file, title)
  },
})
