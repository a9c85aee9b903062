import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { appendFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession, Reading, SessionHistory } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { entryOfPart, partsOf } from '../kit/gemini-family'
import { lastEntries } from '../kit/json-lines'
import { fieldsOf, stringOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import {
  copyWithin,
  endsItsLine,
  FileScan,
  fileFingerprint,
  readLines,
} from '../kit/transcript-files'
import { projectsIn, storeOf } from './store'

/** Qwen Code adds these to the user's message. */
const NOT_TYPED = /^\s*<(system-reminder|task-notification|qwen:[\w-]+)>/

const Link = z.object({ uuid: z.string(), cwd: z.string(), version: z.string().optional() })

function interpret(line: Record<string, unknown>): Reading | null {
  const { type } = line
  if (line.subtype === 'custom_title') {
    const { customTitle, titleSource } = fieldsOf(line.systemPayload)
    return { facts: { [titleSource === 'auto' ? 'title' : 'name']: stringOf(customTitle) } }
  }
  if (type !== 'user' && type !== 'assistant' && type !== 'tool_result') return null
  const role = type === 'tool_result' ? 'tool' : type
  const entries = partsOf(fieldsOf(line.message).parts)
    .flatMap((part) => entryOfPart(role, part) ?? [])
    .filter((entry) => entry.role !== 'user' || !NOT_TYPED.test(entry.text))
  return { entries, time: line.timestamp, facts: { cwd: stringOf(line.cwd) } }
}

function scan(store: string): FileScan {
  const found = new FileScan()
  for (const project of projectsIn(store)) {
    for (const name of found.namesIn(join(project, 'chats'))) {
      const id = name.replace(/\.jsonl$/, '')
      if (UUID.test(id)) found.add(join(project, 'chats', name), id)
    }
    for (const parentId of found.namesIn(join(project, 'subagents'))) {
      const folder = join(project, 'subagents', parentId)
      for (const child of found.namesIn(folder).filter((one) => one.endsWith('.jsonl')))
        found.add(join(folder, child), child.replace(/\.jsonl$/, ''), { facts: { parentId } })
    }
  }
  return found
}

/** The transcript, the files named after it, its subagents and its backups of edited files. */
function pathsOf({ store, id }: LocatedSession): string[] {
  if (!UUID.test(id)) return []
  const inProjects = projectsIn(store).flatMap((project) => {
    const chats = join(project, 'chats')
    if (!existsSync(join(chats, `${id}.jsonl`))) return []
    const named = namesIn(chats).filter((name) => name.startsWith(`${id}.`))
    return [...named.map((name) => join(chats, name)), join(project, 'subagents', id)]
  })
  return [...inProjects, join(store, 'file-history', id)]
}

/** The record that its `/rename` writes. A resume follows `parentUuid` back from the last record. */
async function rename(session: LocatedSession, customTitle: string): Promise<void> {
  const transcript = pathsOf(session).find((path) => path.endsWith(`${session.id}.jsonl`))
  const last = transcript && lastEntries(transcript, Link).at(-1)
  if (!transcript || !last) throw new Error('The end of its transcript could not be read.')
  const line = JSON.stringify({
    ...last,
    uuid: randomUUID(),
    parentUuid: last.uuid,
    sessionId: session.id,
    timestamp: new Date().toISOString(),
    type: 'system',
    subtype: 'custom_title',
    systemPayload: { customTitle, titleSource: 'manual' },
  })
  await appendFile(transcript, `${endsItsLine(transcript) ? '' : '\n'}${line}\n`)
}

export const history: SessionHistory = {
  stores: (env) => [join(homeOf(env), '.qwen'), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) => projectsIn(folder).some((project) => existsSync(join(project, 'chats'))),
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  copy: (session, toStore) => copyWithin(pathsOf(session), session.store, toStore),
  rename,
  // Qwen Code deletes a session only from inside its interface.
  async remove(session) {
    for (const path of pathsOf(session)) await rm(path, { recursive: true, force: true })
  },
}
