// Transcripts are `projects/<folder>/<id>.jsonl`, with subagents' under `<id>/subagents` beside it.

import { existsSync } from 'node:fs'
import { appendFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Entry, LocatedSession, Reading, SessionHistory } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import {
  copyWithin,
  endsItsLine,
  FileScan,
  fileFingerprint,
  readLines,
} from '../kit/transcript-files'
import { defaultStore, storeOf } from './store'

const NOT_TYPED =
  /^\s*<(command-(name|message)|local-command-\w+|system-reminder|task-notification|bash-std\w+)>/

function interpret(line: Record<string, unknown>): Reading | null {
  const { type } = line
  if (type === 'custom-title') return { facts: { name: stringOf(line.customTitle) } }
  if (type === 'ai-title') return { facts: { title: stringOf(line.aiTitle) } }
  if ((type !== 'user' && type !== 'assistant') || line.isMeta) return null
  const { content } = fieldsOf(line.message)
  const entries: Entry[] = line.isCompactSummary
    ? [{ role: 'note', text: textOf(content) }]
    : entriesOfBlocks(type, content, NOT_TYPED)
  return { entries, time: line.timestamp, facts: { cwd: stringOf(line.cwd) } }
}

function scan(store: string): FileScan {
  const found = new FileScan()
  const projects = join(store, 'projects')
  for (const project of namesIn(projects).map((name) => join(projects, name))) {
    for (const name of found.namesIn(project)) {
      const id = name.replace(/\.jsonl$/, '')
      if (!UUID.test(id)) continue
      if (id !== name) {
        found.add(join(project, name), id)
        continue
      }
      const folder = join(project, id, 'subagents')
      for (const child of found.namesIn(folder).filter((one) => one.endsWith('.jsonl')))
        found.add(join(folder, child), child.replace(/\.jsonl$/, ''), { facts: { parentId: id } })
    }
  }
  return found
}

function pathsOf({ store, id }: LocatedSession): string[] {
  const projects = join(store, 'projects')
  return namesIn(projects)
    .flatMap((project) => [join(projects, project, `${id}.jsonl`), join(projects, project, id)])
    .filter((path) => UUID.test(id) && existsSync(path))
}

export const history: SessionHistory = {
  stores: (env) => [defaultStore(env), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) =>
    namesIn(join(folder, 'projects')).some((name) => /^(-|[A-Za-z]--)/.test(name)),
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  copy: (session, toStore) => copyWithin(pathsOf(session), session.store, toStore),
  // The line that its `/rename` writes.
  async rename(session, customTitle) {
    const line = JSON.stringify({ type: 'custom-title', customTitle, sessionId: session.id })
    for (const path of pathsOf(session).filter((one) => one.endsWith('.jsonl')))
      await appendFile(path, `${endsItsLine(path) ? '' : '\n'}${line}\n`)
  },
  // Claude Code has no command that deletes one session.
  async remove(session) {
    for (const path of pathsOf(session)) await rm(path, { recursive: true })
  },
}
