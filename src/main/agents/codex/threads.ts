import { basename, join } from 'node:path'
import type { LocatedSession } from '../history-contract'
import { FileScan } from '../kit/file-scan'
import { namesIn } from '../kit/files'
import type { SessionFiles } from '../kit/jsonl-store'
import { readJsonLines } from '../kit/line-reader'
import { fieldsOf, stringOf } from '../kit/loose-json'
import { baseOf, parentOf } from './transcript'

const TRANSCRIPT = /^rollout-.*-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl(\.zst)?$/

function namesOfThreads(store: string, scan: FileScan): Map<string, string | undefined> {
  const lines = scan.attempt(() => [...readJsonLines(join(store, 'session_index.jsonl'), 0)])
  const entries = (lines ?? []).flatMap(({ values }) => values)
  return new Map(entries.map(({ id, thread_name }) => [stringOf(id) ?? '', stringOf(thread_name)]))
}

export function listThreads(store: string, scan: FileScan): void {
  const names = namesOfThreads(store, scan)
  const walk = (folder: string, entries: string[], isArchived: boolean): void => {
    for (const name of entries) {
      const path = join(folder, name)
      const [, id, compressed] = TRANSCRIPT.exec(name) ?? []
      if (/^\d+$/.test(name)) walk(path, scan.namesIn(path), isArchived)
      if (compressed) scan.problems.push(`${path} is compressed. Open it once in Codex.`)
      if (!id || compressed) continue
      const unresumable = isArchived ? `It is archived. Run "codex unarchive ${id}".` : undefined
      scan.add(path, id, { facts: { name: names.get(id), unresumable } })
    }
  }
  for (const name of ['sessions', 'archived_sessions'])
    walk(join(store, name), namesIn(join(store, name)), name !== 'sessions')
}

/** Headers never change, and reading them all again for each copy would be slow. */
const headers = new Map<string, { parent?: string; base?: string }>()

export function linksOf(file: string): { parent?: string; base?: string } {
  const known = headers.get(basename(file))
  if (known) return known
  for (const { values } of readJsonLines(file, 0)) {
    if (values.length === 0) continue
    const header = fieldsOf(values[0]?.payload)
    const links = { parent: parentOf(header), base: baseOf(header) }
    headers.set(basename(file), links)
    return links
  }
  return {}
}

/** The ids of a thread and of the threads that it started, parents first. */
export function familyOf(files: Map<string, string>, id: string): string[] {
  const family = new Set([id])
  // Ids begin with the time, so a thread sorts after the one that started it.
  for (const [other, file] of [...files].filter(([other]) => other > id).sort())
    if (family.has(linksOf(file).parent ?? '')) family.add(other)
  return [...family].filter((member) => files.has(member))
}

/** Each thread's transcript, by the thread's id. */
export function transcriptsIn(store: string): Map<string, string> {
  const scan = new FileScan()
  listThreads(store, scan)
  return new Map(scan.sessions.map(({ ids, file }) => [ids[0], file]))
}

export function threadIn(transcript: string): string {
  return TRANSCRIPT.exec(basename(transcript))?.[1] ?? ''
}

/** A fork holds only its own turns, so it shares the transcripts that it grew from. */
export function filesOf({ store, id }: LocatedSession): SessionFiles {
  const files = transcriptsIn(store)
  const own = familyOf(files, id).flatMap((member) => files.get(member) ?? [])
  const needed = new Set(own)
  for (const file of needed) {
    const base = files.get(linksOf(file).base ?? '')
    if (base) needed.add(base)
  }
  return { own, shared: [...needed].slice(own.length) }
}
