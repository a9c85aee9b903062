import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { loggedFailure, loggedOutcome } from '../kit/turn-log'
import { storeOf, transcriptsIn } from './store'

/** Qwen Code logs an answer without a tool call only once all of it has come. */
function isLastAnswer({ type, message }: Fields): boolean {
  const { parts } = fieldsOf(message)
  return (
    type === 'assistant' &&
    Array.isArray(parts) &&
    !parts.some((part) => fieldsOf(part).functionCall)
  )
}

function outcomeOf(line: Fields): TurnOutcome | null | undefined {
  const { type, systemPayload } = line
  if (isLastAnswer(line)) return 'finished'
  // Nothing is logged for Esc.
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
