// Transcripts are `projects/<folder>/<id>.jsonl`, with subagents' under `<id>/subagents` beside it.

import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, pathsIn } from '../kit/files'
import { hasEntry, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore, type SessionFiles } from '../kit/jsonl-store'
import { UUID } from '../kit/session-ids'
import { type Place, type StoreVariables, storeNamedBy } from '../kit/store-location'
import { appendLine } from '../kit/transcript-files'
import { tookBack } from './rewrites'
import { addEarlySubagent, addSubagents, earlySubagentsOf, SUBAGENT_NAME } from './subagents'
import { usageIn } from './tokens'
import { interpret, isContext } from './transcript'

const PROJECT_INDEX = 'sessions-index.json'

const Message = z.object({ type: z.enum(['user', 'assistant']), message: z.object({}) })
const Title = z.union([
  z.object({ type: z.literal('custom-title'), customTitle: z.string() }),
  z.object({ type: z.literal('ai-title'), aiTitle: z.string() }),
])

export function storeOf(place: Place): string {
  return storeNamedBy('CLAUDE_CONFIG_DIR', '.claude', place)
}

/** Naming the default store is not harmless: it moves `.claude.json`, and the sign-in with it. */
export function storeVariables(store: string, place: Place): StoreVariables {
  // Claude Code names its Keychain item after this text, so the user's spelling stays.
  const spelled = place.env.CLAUDE_CONFIG_DIR
  if (spelled && store === storeOf(place)) return { env: { CLAUDE_CONFIG_DIR: spelled } }
  if (store !== resolve(homeOf(place.env), '.claude')) return { env: { CLAUDE_CONFIG_DIR: store } }
  return store === storeOf(place) ? { env: {} } : { env: {}, unset: ['CLAUDE_CONFIG_DIR'] }
}

function projectsIn(store: string): string[] {
  return pathsIn(join(store, 'projects'))
}

/** A transcript is filed under the folder that it started in, which may not be the pane's. */
export function transcriptsOf({ store, id }: LocatedSession): string[] {
  return projectsIn(store).map((project) => join(project, `${id}.jsonl`))
}

/** The transcript, its folder of subagents and tool output, backups of edited files, and tasks. */
function filesOf(session: LocatedSession): SessionFiles {
  const { store, id } = session
  const transcripts = transcriptsOf(session).filter(existsSync)
  const folders = projectsIn(store).map((project) => join(project, id))
  return {
    own: [
      ...transcripts,
      ...folders.filter(existsSync),
      ...transcripts.flatMap((transcript) => earlySubagentsOf(dirname(transcript), id)),
      join(store, 'file-history', id),
      join(store, 'tasks', id),
    ],
    shared: transcripts.map((transcript) => join(dirname(transcript), 'memory')),
    transcripts: transcripts.map((file) => ({ file })),
  }
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  storeOf,
  isStore: (folder) =>
    namesIn(join(folder, 'projects')).some((name) => /^(-|[A-Za-z]--)/.test(name)),
  list(store, scan) {
    for (const project of projectsIn(store)) {
      for (const name of scan.namesIn(project)) {
        const id = name.replace(/\.jsonl$/, '')
        const path = join(project, name)
        if (UUID.test(name)) addSubagents(path, scan)
        else if (UUID.test(id)) scan.add(path, id)
        else if (SUBAGENT_NAME.test(name)) addEarlySubagent(path, scan)
        else if (name !== PROJECT_INDEX) scan.passOver(path)
      }
    }
  },
  interpret,
  transcriptsOf,
  // A file with only bookkeeping lines gives "No conversation found".
  isResumable: (transcript) => hasEntry(transcript, Message),
  titleOf(transcript) {
    const titles = lastEntries(transcript, Title)
    const custom = titles.findLast((title) => title.type === 'custom-title')
    return custom?.customTitle || titles.findLast((title) => title.type === 'ai-title')?.aiTitle
  },
  searched: ({ store }) => join(store, 'projects'),
  // Reprise deletes these files itself, since Claude Code has no command that deletes one session.
  filesOf,
  isContext,
  tookBack,
  // Writes the line that `/rename` writes.
  async rename(session, customTitle) {
    for (const transcript of transcriptsOf(session).filter(existsSync))
      await appendLine(transcript, { type: 'custom-title', customTitle, sessionId: session.id })
  },
})
