// No hook tells of an answered question, or of a turn that the user or an error ended. The log does.
import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { AgentStatus, Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { lastLines, loggedFailure, loggedOutcome, timeOf } from '../kit/turn-log'
import { logOf, storeHolding } from './store'

/** A question that is not about permission is a tool's, and ends with it. */
const ANSWERS: unknown[] = ['permission.completed', 'tool.execution_complete']

function locate(session: SessionRef, env: Environment): string {
  return logOf(storeHolding(session, env), session.id)
}

/** A line with an `agentId` is a subagent's. */
function outcomeOf({ type, agentId }: Fields): TurnOutcome | null | undefined {
  if (agentId) return undefined
  if (type === 'abort') return 'interrupted'
  if (type === 'session.error') return 'failed'
  return type === 'assistant.message' ? null : undefined
}

function statusAfter(before: AgentStatus | null, line: Fields): AgentStatus | null {
  // A refusal ends both the question and the turn, and Copilot logs the two in either order.
  if (ANSWERS.includes(line.type)) return before === 'idle' ? 'idle' : 'working'
  if (line.type === 'user.message' && !line.agentId) return 'working'
  return outcomeOf(line) ? 'idle' : before
}

/** Copilot asks about all of an answer's tools at once, and then shows their dialogs one by one. */
function hasOpenQuestion(lines: Fields[]): boolean {
  const open = new Set<unknown>()
  for (const line of lines) {
    const { requestId } = fieldsOf(line.data)
    if (line.type === 'permission.requested') open.add(requestId)
    else if (line.type === 'permission.completed') open.delete(requestId)
    // A question that a crash cut off is never completed.
    else if (line.type === 'session.resume' || outcomeOf(line)) open.clear()
  }
  return open.size > 0
}

export function observeStatus(
  session: SessionRef,
  env: Environment,
  since: number,
): AgentStatus | null {
  const lines = lastLines(locate(session, env))
  if (hasOpenQuestion(lines)) return 'waiting'
  const recent = lines.filter((line) => timeOf(line) >= since)
  // Esc Esc takes a prompt back: Copilot cuts the turn from the log, the end of the last hook
  // included, and then logs its usage.
  const wasTakenBack = recent[0]?.type === 'session.usage_checkpoint'
  return recent.reduce(statusAfter, null) ?? (wasTakenBack ? 'idle' : null)
}

export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  return loggedOutcome([locate(session, env)], turn, outcomeOf)
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const logs = [locate(session, env)]
  return loggedFailure(
    logs,
    turn,
    (line) => outcomeOf(line) === 'failed' && fieldsOf(line.data).message,
  )
}
