import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { Environment, SessionRef, TurnSpan } from '../descriptor'
import { type Fields, fieldsOf, textOf } from '../kit/loose-json'
import { atHome } from '../kit/store-location'
import { lastLines, loggedFailure, loggedOutcome, timeOf } from '../kit/turn-log'
import { storeOf, transcriptsOf } from './store'
import { INTERRUPTION } from './transcript'

/** Claude Code queues a prompt as soon as its hooks have run. */
const QUEUED_WITHIN_MS = 1000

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

/** Whether the prompt that came at that time was typed in mid-turn, and so was queued. */
function wasQueued(transcripts: string[], promptedAt: number): boolean {
  const next = transcripts
    .flatMap(lastLines)
    .find(
      (line) =>
        timeOf(line) >= promptedAt && (line.operation === 'enqueue' || line.type === 'user'),
    )
  return next?.operation === 'enqueue' && timeOf(next) - promptedAt < QUEUED_WITHIN_MS
}

/** No hook fires after Esc, or after a refused tool. */
export function observeOutcome(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnOutcome | null {
  const store = session.store ?? storeOf(atHome(env))
  const transcripts = transcriptsOf({ id: session.id, store })
  // Nothing stopped such a turn. Its work goes on in the next, which has the outcome of the whole.
  const wasJoined = turn.nextStartedAt !== null && wasQueued(transcripts, turn.nextStartedAt)
  return loggedOutcome(transcripts, turn, outcomeOf) ?? (wasJoined ? 'finished' : null)
}

export function observeFailure(
  session: SessionRef,
  env: Environment,
  turn: TurnSpan,
): TurnFailure | undefined {
  const transcripts = transcriptsOf({
    id: session.id,
    store: session.store ?? storeOf(atHome(env)),
  })
  return loggedFailure(
    transcripts,
    turn,
    (line) => outcomeOf(line) === 'failed' && textOf(fieldsOf(line.message).content),
  )
}
