// Waits for what comes of a queued prompt.
import { HostError } from '../../../shared/protocol/messages'
import type { Result } from '../../../shared/protocol/methods'
import type { LivePane } from '../pane/live-pane'
import { holdOf } from '../pane/state/hold'
import { WRITTEN_WITHIN_MS } from '../pane/state/ledger'
import type { PaneState } from '../pane/state/state'
import type { FactSources } from '../plan/sources'
import type { StoredTurn } from '../store/turns'
import { findInStore } from './store-lookup'

type Awaited = Result<'pane.awaitPrompt'>

/** An agent that is drawing, or waking, can seem for a moment to need the user. */
const HELD_FOR_MS = 3000

function turnOf({ turns }: PaneState, id: string): StoredTurn | undefined {
  return turns.findLast(({ promptId }) => promptId === id)
}

function whatEnded({ outcome, wasCutOff, failure }: StoredTurn): string | null {
  if (outcome === 'finished') return null
  if (outcome === 'failed') return `The turn failed. ${failure?.message ?? ''}`.trim()
  return wasCutOff
    ? 'The agent was cut off in the middle of the turn.'
    : 'The turn was interrupted.'
}

/** Null while the prompt is on its way, or its turn goes on. */
function outcomeOf(pane: PaneState, id: string): Omit<Awaited, 'text'> | null {
  const taken = turnOf(pane, id)
  const turn = taken?.number ?? null
  if (taken?.endedAt && taken.outcome)
    return { turn, outcome: taken.outcome, message: whatEnded(taken) }
  const prompt = pane.queue.find((one) => one.id === id)
  if (!taken && !prompt)
    return { turn, outcome: 'dropped', message: 'The prompt is no longer in the queue.' }
  if (prompt?.notBefore) return null
  if (pane.agent?.status === 'waiting' && !taken?.endedAt) {
    const queued = prompt ? ' The prompt is still queued.' : ''
    const message = `${pane.agent.descriptor.name} is asking a question.${queued}`
    return { turn, outcome: 'waiting', message }
  }
  const hold = prompt && holdOf(pane)
  if (!hold?.needsUser) return null
  return { turn, outcome: 'held', message: `The prompt is still queued. ${hold.message}` }
}

async function answerOf(
  sources: FactSources,
  pane: LivePane,
  promptId: string,
): Promise<string | null> {
  const turn = turnOf(pane.state, promptId)
  if (!turn?.endedAt || turn.outcome !== 'finished' || turn.isAnswerless) return null
  const reported = pane.state.answers.find(({ number }) => number === turn.number)
  if (reported) return reported.text
  // A turn gets its mark once the store shows its answer.
  const untilWritten = turn.endedAt + WRITTEN_WITHIN_MS - Date.now()
  await pane.until(() => turnOf(pane.state, promptId)?.mark !== null, untilWritten)
  const { launch, session } = pane.record
  const place = { launch, session: session && { ...session, id: turn.sessionId } }
  const query = { text: turn.prompt ?? '', since: turn.enteredAt ?? turn.startedAt }
  return (await findInStore(sources, place, query)).answer
}

/** An agent can tell of its error after it has gone idle, and until then the turn looks interrupted. */
async function allowForLateError(pane: LivePane, promptId: string): Promise<void> {
  const { outcome, endedAt, wasCutOff } = turnOf(pane.state, promptId) ?? {}
  if (outcome !== 'interrupted' || !endedAt || wasCutOff) return
  const isCorrected = (): boolean => turnOf(pane.state, promptId)?.outcome !== 'interrupted'
  await pane.until(isCorrected, endedAt + WRITTEN_WITHIN_MS - Date.now())
}

export async function awaitPrompt(
  sources: FactSources,
  pane: LivePane,
  id: string,
  limitMs: number,
): Promise<Awaited> {
  const deadline = performance.now() + limitMs
  const now = (): ReturnType<typeof outcomeOf> => outcomeOf(pane.state, id)
  const isClosed = (): boolean => pane.state.life === 'closed'
  for (;;) {
    await pane.until(() => now() !== null || isClosed(), deadline - performance.now())
    if (isClosed()) throw new HostError('not-found', `Pane ${pane.id} was closed.`)
    const hasPassed = (): boolean => now()?.outcome !== 'held'
    if (!hasPassed() && (await pane.until(hasPassed, HELD_FOR_MS))) continue
    await allowForLateError(pane, id)
    const ended = now()
    if (ended) return { ...ended, text: await answerOf(sources, pane, id) }
    if (performance.now() < deadline) continue
    const turn = turnOf(pane.state, id)?.number ?? null
    const message = turn ? 'The turn is still going on.' : 'The prompt is still queued.'
    return { turn, outcome: 'timeout', text: null, message }
  }
}
