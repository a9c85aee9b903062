import type { TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf, textOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { loggedOutcome } from '../kit/turn-log'
import { storeOf, transcriptsOf } from './store'

const INTERRUPTION = '[Request interrupted by user'

function outcomeOf({
  type,
  message,
  isSidechain,
  isApiErrorMessage,
}: Fields): TurnOutcome | null | undefined {
  if (isSidechain) return undefined
  if (type === 'assistant') return isApiErrorMessage ? 'failed' : null
  const isInterruption =
    type === 'user' && textOf(fieldsOf(message).content).startsWith(INTERRUPTION)
  return isInterruption ? 'interrupted' : undefined
}

/** No hook fires after Esc, or after a refused tool. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const store = session.store ?? storeOf(atHome(env))
  return loggedOutcome(transcriptsOf({ id: session.id, store }), turn, outcomeOf)
}
