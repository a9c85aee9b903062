import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { parseDocument } from 'yaml'
import type { Entry, LocatedSession, Reading, SessionHistory } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, readText, writeIfChanged } from '../kit/files'
import { type Fields, fieldsOf, jsonText, stringOf, textOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { copyWithin, FileScan, fileFingerprint, readLines } from '../kit/transcript-files'
import { defaultStore, logOf, sessionsIn, storeOf, workspaceFile, workspaceOf } from './store'

function entryOf(type: unknown, data: Fields): Entry | null {
  switch (type) {
    case 'user.message':
      // One with a source came from a skill, another agent or Copilot itself.
      return (data.source ?? 'user') === 'user'
        ? { role: 'user', text: textOf(data.content) }
        : null
    case 'assistant.message':
      return { role: 'assistant', text: textOf(data.content) }
    case 'tool.execution_start':
      return {
        role: 'tool',
        tool: stringOf(data.toolName) ?? 'tool',
        text: jsonText(data.arguments),
      }
    case 'tool.execution_complete':
      return {
        role: 'tool',
        text: textOf(fieldsOf(data.result).content ?? fieldsOf(data.error).message),
      }
    case 'session.compaction_complete':
      return { role: 'note', text: textOf(data.summaryContent) }
    default:
      return null
  }
}

/** A subagent's lines are in its parent's log. Its task and its answer show there as a tool's. */
function interpret({ type, data, timestamp: time, agentId }: Fields): Reading | null {
  if (agentId) return null
  if (type === 'session.start')
    return { time, facts: { cwd: stringOf(fieldsOf(fieldsOf(data).context).cwd) } }
  const entry = entryOf(type, fieldsOf(data))
  return entry && { time, entries: [entry] }
}

function scan(store: string): FileScan {
  const found = new FileScan()
  for (const id of namesIn(sessionsIn(store)).filter((name) => UUID.test(name))) {
    const { cwd, name, user_named } = workspaceOf(store, id)
    const naming = user_named === 'true' ? { name } : { title: name }
    found.add(logOf(store, id), id, { facts: { ...(cwd && { cwd }), ...(name && naming) } })
  }
  return found
}

function folderOf({ store, id }: LocatedSession): string {
  if (!UUID.test(id)) throw new Error(`"${id}" is not the id of a Copilot session.`)
  return join(sessionsIn(store), id)
}

export const history: SessionHistory = {
  stores: (env) => [defaultStore(env), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) => namesIn(sessionsIn(folder)).some((name) => UUID.test(name)),
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  copy(session, toStore) {
    const folder = folderOf(session)
    // A lock that was put back would pass for a live one.
    const names = namesIn(folder).filter((name) => !name.endsWith('.lock'))
    copyWithin(
      names.map((name) => join(folder, name)),
      session.store,
      toStore,
    )
  },
  // What its `/rename` writes.
  async rename({ store, id }, title) {
    const file = workspaceFile(store, id)
    const workspace = parseDocument(readText(file))
    workspace.set('name', title)
    workspace.set('user_named', true)
    writeIfChanged(file, workspace.toString({ lineWidth: 0 }))
  },
  // Copilot deletes sessions only from inside a conversation.
  remove: async (session) => rm(folderOf(session), { recursive: true, force: true }),
}
