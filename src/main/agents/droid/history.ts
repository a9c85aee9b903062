import { rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { LocatedSession, Reading, SessionFacts, SessionHistory } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { copyWithin, FileScan, fileFingerprint, readLines } from '../kit/transcript-files'
import { headerOf, SIDE_CHATS, storeOf, transcriptsOf } from './store'

const NOT_TYPED = /^\s*<system-(reminder|notification)>/

/** `parent` is also set for a fork and after `/compact`, which are conversations of their own. */
function factsOf(header: Record<string, unknown>, isSideChat: boolean): SessionFacts {
  const title = stringOf(header.title)
  const parentId = stringOf(isSideChat ? header.parent : header.callingSessionId)
  return {
    cwd: stringOf(header.cwd),
    ...(header.isSessionTitleManuallySet === true ? { name: title } : { title }),
    ...(parentId && { parentId }),
  }
}

function interpret(line: Record<string, unknown>, isSideChat: boolean): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'session_start') return { facts: factsOf(line, isSideChat) }
  if (type === 'compaction_state')
    return { entries: [{ role: 'note', text: textOf(line.summaryText) }], time }
  const { role, content, visibility } = fieldsOf(line.message)
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return null
  // The first are hook runs and notices, the second context for the model.
  if (visibility === 'user_only' || visibility === 'llm_only') return null
  return { entries: entriesOfBlocks(role, content, NOT_TYPED), time }
}

function idOf(name: string): string | null {
  const id = basename(name, '.jsonl')
  return name.endsWith('.jsonl') && UUID.test(id) ? id : null
}

function scan(store: string): FileScan {
  const found = new FileScan()
  const sessions = join(store, 'sessions')
  for (const folder of ['.', ...namesIn(sessions)].map((name) => join(sessions, name))) {
    for (const name of found.namesIn(folder)) {
      const id = idOf(name)
      if (id) found.add(join(folder, name), id)
    }
  }
  return found
}

/** Its transcript and settings, and those of its subagents, which lie beside it. */
function pathsOf({ store, id }: LocatedSession): string[] {
  return transcriptsOf(store, id).flatMap((transcript) => {
    const folder = dirname(transcript)
    const names = namesIn(folder)
    const callers = names.flatMap((name) => {
      const child = idOf(name)
      return child ? [{ child, caller: headerOf(join(folder, name))?.callingSessionId }] : []
    })
    const family = new Set([id])
    for (const member of family) {
      for (const { child, caller } of callers) if (caller === member) family.add(child)
    }
    return names
      .filter((name) => /\.(jsonl|settings\.json(\.bak)?)$/.test(name))
      .filter((name) => family.has(name.slice(0, name.indexOf('.'))))
      .map((name) => join(folder, name))
  })
}

export const history: SessionHistory = {
  stores: (env) => [join(homeOf(env), '.factory'), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) => basename(folder) === '.factory' && namesIn(folder).includes('sessions'),
  scan,
  read({ file }, from) {
    const isSideChat = basename(dirname(file)) === SIDE_CHATS
    return readLines(file, from, (line) => interpret(line, isSideChat))
  },
  fingerprint: fileFingerprint,
  copy: (session, toStore) => copyWithin(pathsOf(session), session.store, toStore),
  // Droid has no command that deletes a session.
  async remove(session) {
    for (const path of pathsOf(session)) await rm(path, { force: true })
  },
}
