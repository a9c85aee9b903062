// Codex keeps a database beside its transcripts, so sessions are changed through its own commands.
import type { Invocation } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { lastWords, runProgram } from '../kit/run-program'
import { askAppServer } from './app-server'
import { RolloutFinder } from './rollouts'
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
  const family = new Set(familyOf(finder, id).map(({ thread }) => thread))
  // Children first: Codex keeps a thread that another thread builds on.
  for (const member of [...family].reverse()) {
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
