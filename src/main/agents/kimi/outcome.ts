// A subagent's Stop, StopFailure and Interrupt look like its parent's, so the logs say whose turn ended.
import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { AgentStatus, Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { lastLines, loggedEnding, loggedFailure, timeOf } from '../kit/turn-log'
import { logsOf, storeOf } from './store'

/** Kimi does not wait for most hooks, so one that says `working` can come this long after the end. */
const LATE_HOOK_MS = 3000

function locate({ id, store }: SessionRef, env: Environment): ReturnType<typeof logsOf> {
  return logsOf({ id, store: store ?? storeOf(atHome(env)) })
}

/** When the log's last turn ended. Null while that turn is under way. */
function endOfLastTurn(log: string): number | null {
  const last = lastLines(log).findLast(
    ({ type }) => type === 'turn.prompt' || type === 'turn.ended',
  )
  return last?.type === 'turn.ended' ? timeOf(last) : null
}

export function observeStatus(
  session: SessionRef,
  env: Environment,
  since: number,
): AgentStatus | null {
  const logs = locate(session, env)
  if (!logs || endOfLastTurn(logs.main) === null) return null
  // A subagent in the background makes the pane `working` too, until its own turn ends.
  const endedAt = Math.max(...logs.all.map((log) => endOfLastTurn(log) ?? 0))
  // An end before the hook can also be that of the turn before, with the new prompt not yet logged.
  const wasHookLate = since - endedAt < LATE_HOOK_MS && Date.now() - since > LATE_HOOK_MS
  return endedAt >= since || wasHookLate ? 'idle' : null
}

function outcomeOf({ type, reason }: Fields): TurnOutcome | undefined {
  if (type !== 'turn.ended') return undefined
  if (reason === 'completed') return 'finished'
  return reason === 'cancelled' ? 'interrupted' : 'failed'
}

export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const logs = locate(session, env)
  return logs && loggedEnding(logs.main, turn, outcomeOf)
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const logs = [locate(session, env)?.main ?? []].flat()
  return loggedFailure(
    logs,
    turn,
    (line) => outcomeOf(line) === 'failed' && fieldsOf(line.error).message,
  )
}
