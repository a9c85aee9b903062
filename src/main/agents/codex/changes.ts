// Codex keeps a database beside its transcripts, so sessions are changed through its own commands.
import type { Invocation } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { causeIn, runProgram } from '../kit/run-program'
import { askAppServer } from './app-server'
import { RolloutFinder, rolloutsByDay } from './rollouts'
import { familyOf, forkOf } from './threads'

function inStore(store: string, agent: Invocation, args: string[]): Invocation {
  return { ...agent, args, env: { ...agent.env, CODEX_HOME: store } }
}

export async function remove(
  { store, id }: LocatedSession,
  _: string[],
  agent: Invocation,
): Promise<void> {
  const finder = new RolloutFinder(store)
  const fork = forkOf(finder, id)
  if (fork) throw new Error(`its fork ${fork} still needs it. Delete that first.`)
  const copied = familyOf(finder, id)
  const family = new Set(copied.map(({ thread }) => thread))
  // Codex would delete this file too, and the trash has only the files that are read.
  const hidden = [...rolloutsByDay(store, 'sessions'), ...rolloutsByDay(store, 'archived_sessions')]
    .flat()
    .find(({ thread, file }) => family.has(thread) && !copied.some((one) => one.file === file))
  if (hidden)
    throw new Error(
      `${hidden.file} is a second file of one transcript, and could not be brought back. ` +
        `Move it out of ${store} first.`,
    )
  // Children first: Codex keeps a thread that another thread builds on.
  for (const member of [...family].reverse()) {
    const output = await runProgram(inStore(store, agent, ['delete', '--force', member]))
    if (output.status !== 0) throw new Error(causeIn(output))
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
