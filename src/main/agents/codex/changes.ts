// Codex keeps a database beside its transcripts, so sessions are changed through its own commands.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import type { Invocation } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { namesIn } from '../kit/files'
import { lastWords, runProgram } from '../kit/run-program'
import { askAppServer } from './app-server'
import { familyOf, linksOf, transcriptsIn } from './threads'

/** `codex delete` and `codex archive` change the thread's row; a file that is lost leaves it. */
export function wasDeleted({ store, id }: LocatedSession, { madeAt }: { madeAt: number }): boolean {
  const name = namesIn(store).findLast((entry) => /^state_\d+\.sqlite$/.test(entry))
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

export async function remove(
  { store, id }: LocatedSession,
  _: string[],
  agent: Invocation,
): Promise<void> {
  const files = transcriptsIn(store)
  const family = familyOf(files, id)
  const [fork] =
    [...files].find(
      ([other, file]) => other > id && !family.includes(other) && linksOf(file).base === id,
    ) ?? []
  if (fork) throw new Error(`its fork ${fork} still needs it. Delete that first.`)
  // Children first: Codex keeps a thread that another thread builds on.
  for (const member of family.reverse()) {
    const output = await runProgram(inStore(store, agent, ['delete', '--force', member]))
    if (output.status !== 0) throw new Error(lastWords(output))
  }
}

export async function rename(
  { store, id }: LocatedSession,
  name: string,
  agent: Invocation,
): Promise<void> {
  const request = { method: 'thread/name/set', params: { threadId: id, name } }
  await askAppServer(inStore(store, agent, []), request)
}
