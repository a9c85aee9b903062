import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import type { Entry, Reading, SessionFacts, SessionHistory } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, unlessMissing, writeIfChanged } from '../kit/files'
import { lastEntries } from '../kit/json-lines'
import { type Fields, fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import { copyWithin, FileScan, fileFingerprint, readLines } from '../kit/transcript-files'
import {
  defaultStore,
  folderOf,
  logOf,
  MAIN_AGENT,
  readState,
  SESSION_ID,
  type State,
  storeOf,
} from './store'

const IndexLine = z.object({ sessionId: z.string(), deleted: z.boolean().optional() })

function toolCall(name: unknown, input: unknown): Entry {
  return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
}

/** Whole messages are the user's, except in sessions that were migrated from kimi-cli. */
function fromMessage({ role, content, origin, toolCalls }: Fields): Entry[] {
  const text = textOf(content)
  if (role === 'tool') return [{ role, text }]
  if (role === 'assistant')
    return [{ role, text }, ...listOf(toolCalls).map((call) => toolCall(call.name, call.arguments))]
  // Reminders and notices are filed as the user's too.
  const { kind = 'user', name, trigger } = fieldsOf(origin)
  const isPrompt = kind === 'user' || trigger === 'user-slash' || name === 'subagent'
  return role === 'user' && isPrompt ? [{ role, text }] : []
}

function fromLoopEvent({ type, part, name, args, result }: Fields): Entry[] {
  if (type === 'content.part') return [{ role: 'assistant', text: textOf([part]) }]
  if (type === 'tool.call') return [toolCall(name, args)]
  return type === 'tool.result' ? [{ role: 'tool', text: textOf(fieldsOf(result).output) }] : []
}

function interpret({ type, time, message, event, summary }: Fields): Reading | null {
  if (type === 'context.append_message') return { time, entries: fromMessage(fieldsOf(message)) }
  if (type === 'context.append_loop_event') return { time, entries: fromLoopEvent(fieldsOf(event)) }
  if (type !== 'context.apply_compaction') return null
  return { time, entries: [{ role: 'note', text: textOf(summary) }] }
}

function factsOf(state: State): SessionFacts {
  return {
    cwd: state.cwd ?? state.workDir,
    ...(state.isCustomTitle ? { name: state.title } : { title: state.title }),
    ...(state.archived && { unresumable: 'It is archived in Kimi Code.' }),
  }
}

function scan(store: string): FileScan {
  const found = new FileScan()
  const sessions = join(store, 'sessions')
  for (const workspace of namesIn(sessions).map((name) => join(sessions, name))) {
    for (const id of found.namesIn(workspace).filter((name) => SESSION_ID.test(name))) {
      const folder = join(workspace, id)
      const facts = factsOf(found.attempt(() => readState(folder)) ?? {})
      const child = { cwd: facts.cwd, parentId: id }
      for (const agent of found.namesIn(join(folder, 'agents'))) {
        if (agent === MAIN_AGENT) found.add(logOf(folder, agent), id, { facts })
        else found.add(logOf(folder, agent), `${id}.${agent}`, { facts: child })
      }
    }
  }
  return found
}

export const history: SessionHistory = {
  stores: (env) => [defaultStore(env), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) => namesIn(join(folder, 'sessions')).some((name) => name.startsWith('wd_')),
  scan,
  read: ({ file }, from) => readLines(file, from, interpret),
  fingerprint: fileFingerprint,
  // Kimi's index is only a hint: it finds a folder that is put back.
  copy({ store, id }, toStore) {
    const folder = folderOf(store, id)
    if (folder) copyWithin([folder], store, toStore)
  },
  wasDeleted({ store, id }) {
    const lines = unlessMissing(() => lastEntries(join(store, 'session_index.jsonl'), IndexLine))
    return lines?.findLast(({ sessionId }) => sessionId === id)?.deleted === true
  },
  // What its `/title` writes, and the mark that makes it refresh its list of sessions.
  async rename({ store, id }, title) {
    const folder = folderOf(store, id)
    const state = folder && readState(folder)
    if (!folder || !state) throw new Error(`Session ${id} is not in ${store}.`)
    const renamed = { ...state, title, titleKind: 'custom', isCustomTitle: true }
    writeIfChanged(join(folder, 'state.json'), JSON.stringify(renamed))
    writeIfChanged(join(store, 'sessions', '.index-dirty', `${id}.${Date.now()}`), '')
  },
  // Kimi Code has no command that deletes a session.
  async remove({ store, id }) {
    const folder = folderOf(store, id)
    if (folder) await rm(folder, { recursive: true })
  },
}
