import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { loggedFailure, loggedOutcome } from '../kit/turn-log'
import { storeOf, transcriptsIn } from './store'

function outcomeOf({ type, systemPayload }: Fields): TurnOutcome | null | undefined {
  // Qwen Code logs nothing for Esc. A turn that ran to its end would have had a Stop.
  if (type === 'user' || type === 'assistant' || type === 'tool_result') return 'interrupted'
  const event = fieldsOf(fieldsOf(systemPayload).uiEvent)
  return event['event.name'] === 'qwen-code.api_error' ? 'failed' : undefined
}

/** Asked when neither Stop nor StopFailure has come. StopFailure can trail the end of its turn. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const store = session.store ?? storeOf(atHome(env))
  return loggedOutcome(transcriptsIn({ id: session.id, store }), turn, outcomeOf)
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const logs = transcriptsIn({ id: session.id, store: session.store ?? storeOf(atHome(env)) })
  return loggedFailure(
    logs,
    turn,
    ({ systemPayload }) => fieldsOf(fieldsOf(systemPayload).uiEvent).error_message,
  )
}
