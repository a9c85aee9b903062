// `session_index.jsonl` has a line for each title that a thread has had. The last one counts.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { makePrivateFolder, syncFolder } from '../../base/files'
import { parseJson, unlessMissing } from '../kit/files'
import { readJsonLines } from '../kit/line-reader'
import { stringOf } from '../kit/loose-json'

const Title = z.looseObject({
  id: z.string(),
  thread_name: z.string(),
  updated_at: z.string().optional(),
})

export function titlesFile(store: string): string {
  return join(store, 'session_index.jsonl')
}

function textIn(store: string): string {
  return unlessMissing(() => readFileSync(titlesFile(store), 'utf8')) ?? ''
}

export function titlesIn(store: string): Map<string, string | undefined> {
  const entries = [...readJsonLines(titlesFile(store), 0)].flatMap(({ values }) => values)
  return new Map(entries.map(({ id, thread_name }) => [stringOf(id) ?? '', stringOf(thread_name)]))
}

export function titleLineOf(store: string, id: string): z.infer<typeof Title> | undefined {
  return textIn(store)
    .split(/[\r\n\0]+/)
    .flatMap((line) => (line.includes(id) && parseJson(line, Title)) || [])
    .findLast((title) => title.id === id)
}

/** Leaves a newer title as it is. Only appends, since Codex may be writing to the file too. */
export function copyTitle(id: string, fromStore: string, toStore: string): void {
  const title = titleLineOf(fromStore, id)
  if (!title) return
  const there = titleLineOf(toStore, id)
  if (there && (there.updated_at ?? '') >= (title.updated_at ?? '')) return
  const afterCutLine = /[^\n]/.test(textIn(toStore).slice(-1)) ? '\n' : ''
  makePrivateFolder(toStore)
  const line = `${afterCutLine}${JSON.stringify(title)}\n`
  appendFileSync(titlesFile(toStore), line, { mode: 0o600, flush: true })
  syncFolder(toStore)
}
