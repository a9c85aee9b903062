import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { failureFrom } from '../kit/failures'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { linesOf, loggedEnding, timeOf } from '../kit/turn-log'
import { findTranscript, storeOf } from './store'

function outcomeOf({ type, payload }: Fields): TurnOutcome | undefined {
  const event = type === 'event_msg' ? fieldsOf(payload) : {}
  if (event.type === 'turn_aborted') return 'interrupted'
  if (event.type !== 'task_complete') return undefined
  return event.error ? 'failed' : 'finished'
}

/** No hook fires after an error from the model. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const store = session.store ?? storeOf(atHome(env))
  const transcript = findTranscript(store, session.id)
  return transcript ? loggedEnding(transcript, turn, outcomeOf) : null
}

/** When the last of the windows that are used up resets. The error's own words drop the seconds and the zone. */
function resetIn(lines: Fields[]): number | undefined {
  const limits = lines.map(({ payload }) => fieldsOf(payload).rate_limits).findLast(Boolean)
  const { primary, secondary } = fieldsOf(limits)
  const resets = [primary, secondary]
    .map(fieldsOf)
    .filter(({ used_percent, resets_at }) => Number(used_percent) >= 100 && resets_at)
    .map(({ resets_at }) => Number(resets_at) * 1000)
  return resets.length > 0 ? Math.max(...resets) : undefined
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const transcript = findTranscript(session.store ?? storeOf(atHome(env)), session.id)
  const lines = transcript ? linesOf([transcript], turn) : []
  const end = lines.findLast((line) => outcomeOf(line) === 'failed')
  if (!end) return undefined
  const { message, codex_error_info: kind } = fieldsOf(fieldsOf(end.payload).error)
  const ofPlan = kind === 'usage_limit_exceeded' && { isLimit: true, resetsAt: resetIn(lines) }
  return failureFrom(message, { at: timeOf(end), zone: env.TZ, ...ofPlan })
}
