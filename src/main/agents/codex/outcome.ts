import type { TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { loggedEnding } from '../kit/turn-log'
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
