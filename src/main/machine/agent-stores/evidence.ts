// What an agent's own files show of a process that has no hooks. Runs in a helper process.
import type { AgentDescriptor } from '../../agents/descriptor'
import type { LocatedSession, OutsideProcess, TimedPrompt } from '../../agents/history-contract'

export interface Evidence {
  session: LocatedSession
  /** The store has a turn of the session. Asked only of a session that was not known. */
  hadTurn: boolean
  /** Oldest first. */
  prompts: TimedPrompt[]
  isIdle: boolean | null
  isClient: boolean
  worktree?: string
  wasLeft?: boolean
  /** The session continues the one that was known, as after a compression. */
  isSuccessor: boolean
}

/** @param since only later prompts are given */
export async function gatherEvidence(
  agent: AgentDescriptor,
  running: OutsideProcess,
  since: number,
): Promise<Evidence | null> {
  const first = await agent.inspect?.(running)
  if (!first || 'doubt' in first) return null
  const { session } = first
  const prompts = agent.recentPrompts?.(session).filter(({ at }) => at > since) ?? []
  // Again, so that "idle" is never from before a prompt.
  const latest = prompts.length > 0 ? await agent.inspect?.(running) : first
  if (!latest || 'doubt' in latest || latest.session.id !== session.id) return null
  const known = running.terminal?.known
  const isNew = session.id !== known
  const hadTurn = isNew && (await agent.findSession(session, running.env)).kind === 'found'
  // An id that the store does not bear out may be garbled. A real one will be, by its first prompt.
  if (known && isNew && !hadTurn && prompts.length === 0 && !latest.isClient) return null
  const earlier =
    hadTurn && known && (await agent.findSession({ ...session, id: known }, running.env))
  const isSuccessor = Boolean(
    earlier && earlier.kind === 'found' && earlier.session.id === session.id,
  )
  const { isIdle, isClient = false, worktree, wasLeft } = latest
  return { session, hadTurn, prompts, isIdle, isClient, worktree, wasLeft, isSuccessor }
}
