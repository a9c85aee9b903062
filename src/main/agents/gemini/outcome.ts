import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import type { Fields } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { loggedFailure, loggedOutcome } from '../kit/turn-log'
import { everyChatNamedAfter, storeOf } from './store'

function outcomeOf({ type, content }: Fields): TurnOutcome | null | undefined {
  if (type === 'error') return 'failed'
  if (type === 'info' && content === 'Request cancelled.') return 'interrupted'
  return type === 'gemini' && content ? null : undefined
}

/** AfterAgent fires after an error as after an answer, and no hook follows Esc or a refused tool. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const store = session.store ?? storeOf(atHome(env))
  return loggedOutcome(everyChatNamedAfter({ id: session.id, store }), turn, outcomeOf)
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const logs = everyChatNamedAfter({ id: session.id, store: session.store ?? storeOf(atHome(env)) })
  return loggedFailure(logs, turn, ({ type, content }) => type === 'error' && content)
}
