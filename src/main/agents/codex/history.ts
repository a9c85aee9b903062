import { existsSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import Database from 'better-sqlite3'
import type { Invocation } from '../descriptor'
import type { LocatedSession, SessionHistory } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { readJsonLines } from '../kit/line-reader'
import { fieldsOf, stringOf } from '../kit/loose-json'
import { lastWords, runProgram } from '../kit/run-program'
import { copyWithin, FileScan, fileFingerprint, readLines } from '../kit/transcript-files'
import { askAppServer } from './app-server'
import { defaultStore, storeOf } from './store'
import { baseOf, interpret, parentOf } from './transcript'

const TRANSCRIPT = /^rollout-.*-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl(\.zst)?$/

function namesOfThreads(store: string, found: FileScan): Map<string, string | undefined> {
  const lines = found.attempt(() => [...readJsonLines(join(store, 'session_index.jsonl'), 0)])
  const entries = (lines ?? []).flatMap(({ values }) => values)
  return new Map(entries.map(({ id, thread_name }) => [stringOf(id) ?? '', stringOf(thread_name)]))
}

function scan(store: string): FileScan {
  const found = new FileScan()
  const names = namesOfThreads(store, found)
  const walk = (folder: string, entries: string[], isArchived: boolean): void => {
    for (const name of entries) {
      const path = join(folder, name)
      const [, id, compressed] = TRANSCRIPT.exec(name) ?? []
      if (/^\d+$/.test(name)) walk(path, found.namesIn(path), isArchived)
      if (compressed) found.problems.push(`${path} is compressed. Open it once in Codex.`)
      if (!id || compressed) continue
      const unresumable = isArchived ? `It is archived. Run "codex unarchive ${id}".` : undefined
      found.add(path, id, { facts: { name: names.get(id), unresumable } })
    }
  }
  for (const name of ['sessions', 'archived_sessions'])
    walk(join(store, name), namesIn(join(store, name)), name !== 'sessions')
  return found
}

/** Headers never change, and reading them all again for each copy would be slow. */
const headers = new Map<string, { parent?: string; base?: string }>()

function linksOf(file: string): { parent?: string; base?: string } {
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

/** The session's own transcript, and those of the threads that it started. */
function familyOf(files: Map<string, string>, id: string): string[] {
  const family = new Set([id])
  // Ids begin with the time, so a thread sorts after the one that started it.
  for (const [other, file] of [...files].filter(([one]) => one > id).sort())
    if (family.has(linksOf(file).parent ?? '')) family.add(other)
  return [...family].filter((one) => files.has(one))
}

function transcriptsIn(store: string): Map<string, string> {
  return new Map(scan(store).sessions.map(({ ids, file }) => [ids[0], file]))
}

function copy({ store, id }: LocatedSession, toStore: string): void {
  const files = transcriptsIn(store)
  const there = transcriptsIn(toStore)
  const wanted = new Set(familyOf(files, id))
  // A fork needs the transcripts that it grew from. One that is there already may have grown since.
  for (const one of wanted) {
    const base = linksOf(files.get(one) ?? '').base
    if (base && files.has(base) && !there.has(base)) wanted.add(base)
  }
  copyWithin(
    [...wanted].flatMap((one) => files.get(one) ?? []),
    store,
    toStore,
  )
}

/** `codex delete` and `codex archive` change the thread's row; a file that is lost leaves it. */
function wasDeleted({ store, id }: LocatedSession, { madeAt }: { madeAt: number }): boolean {
  const name = namesIn(store).findLast((one) => /^state_\d+\.sqlite$/.test(one))
  if (!name || statSync(join(store, name)).birthtimeMs > madeAt) return false
  const database = new Database(join(store, name), { readonly: true })
  try {
    return !database.prepare('SELECT 1 FROM threads WHERE id = ? AND NOT archived').get(id)
  } finally {
    database.close()
  }
}

function inStore(store: string, agent: Invocation, args: string[]): Invocation {
  return { ...agent, args, env: { ...agent.env, CODEX_HOME: store } }
}

async function remove(
  { store, id }: LocatedSession,
  _: string[],
  agent: Invocation,
): Promise<void> {
  const files = transcriptsIn(store)
  const family = familyOf(files, id)
  const [fork] =
    [...files].find(
      ([one, file]) => one > id && !family.includes(one) && linksOf(file).base === id,
    ) ?? []
  if (fork) throw new Error(`its fork ${fork} still needs it. Delete that first.`)
  // Children first: Codex keeps a thread that another one builds on.
  for (const one of family.reverse()) {
    const output = await runProgram(inStore(store, agent, ['delete', '--force', one]))
    if (output.status !== 0) throw new Error(lastWords(output))
  }
}

export const history: SessionHistory = {
  stores: (env) => [defaultStore(env), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) =>
    existsSync(join(folder, 'session_index.jsonl')) ||
    namesIn(join(folder, 'sessions')).some((name) => /^\d{4}$/.test(name)),
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  copy,
  wasDeleted,
  async rename({ store, id }, name, agent) {
    const request = { method: 'thread/name/set', params: { threadId: id, name } }
    await askAppServer(inStore(store, agent, []), request)
  },
  remove,
}
