// How a pane's queue changes: by the user's hand, as a prompt is sent, and as turns end.
import type { PauseReason } from '../../../../shared/protocol/queue-schemas'
import type { AgentEvent } from '../../../agents/descriptor'
import { ROUNDING_MS } from '../../../agents/kit/times'
import { isSameText } from '../../../base/same-text'
import type { Queue, StoredPrompt } from '../../store/prompts'
import type { StoredTurn } from '../../store/turns'
import { forgetLastTurn } from './attention'
import type { QueueEvent } from './events'
import { holdOf, nextPrompt } from './hold'
import { beginTurn, cutOffTurn, lastEndedTurn, letGo, missingOf } from './ledger'
import type { PaneState } from './state'
import type { Transition } from './transition'
import { KEPT_OF_LINE, NOTHING_TYPED } from './typing'

type EventOf<Kind> = Extract<QueueEvent, { kind: Kind }>

const LIFTED_BY_FINISHED_TURN: PauseReason[] = ['failed', 'cut-off', 'interrupted']

/** From the paste until the agent's report, the prompt is out of the user's hands. */
export function isBeingSent({ pasted }: PaneState, prompt: StoredPrompt): boolean {
  return !prompt.doubt && (pasted?.promptId === prompt.id || prompt.entered !== undefined)
}

function change(pane: Transition, id: string, patch: Partial<StoredPrompt>): void {
  pane.saveQueue(pane.state.queue.map((one) => (one.id === id ? { ...one, ...patch } : one)))
}

function remove(pane: Transition, isGone: (prompt: StoredPrompt) => boolean): void {
  const { queue, record } = pane.state
  const left = queue.filter((prompt) => !isGone(prompt))
  pane.saveQueue(left)
  if (left.length === 0 && record.queuePause) pane.save({ queuePause: undefined })
}

/** Only the prompts that come after it get a new rank, so that few are stored again. */
function insert(queue: Queue, prompt: StoredPrompt, index: number): Queue {
  let least = 0
  return queue.toSpliced(index, 0, { ...prompt, rank: -1 }).map((one) => {
    const ranked = one.rank < least ? { ...one, rank: least } : one
    least = ranked.rank + 1
    return ranked
  })
}

/** An empty queue is never paused: what the user sends next is sent knowingly. */
export function pauseQueue(pane: Transition, reason: PauseReason): void {
  const { queue, record } = pane.state
  if (queue.length === 0) return
  pane.saveQueue(queue.map((one) => (one.passesPause ? { ...one, passesPause: false } : one)))
  const stays = record.queuePause && !LIFTED_BY_FINISHED_TURN.includes(record.queuePause)
  if (!stays) pane.save({ queuePause: reason })
}

function add(pane: Transition, { prompt, isFirst }: EventOf<'prompt-queued'>): void {
  const { queue, turns } = pane.state
  if (queue.some(({ id }) => id === prompt.id)) return
  if (turns.some(({ promptId }) => promptId === prompt.id)) return
  const index = isFirst ? queue.findLastIndex(({ passesPause }) => passesPause) + 1 : queue.length
  const stored = { ...prompt, rank: 0, at: pane.now.date, passesPause: isFirst }
  pane.saveQueue(insert(queue, stored, index))
}

function edit(pane: Transition, { id, patch, index }: EventOf<'prompt-edited'>): void {
  const { queue } = pane.state
  const prompt = queue.find((one) => one.id === id)
  if (!prompt || isBeingSent(pane.state, prompt)) return
  const others = queue.filter((one) => one !== prompt)
  if (index === undefined) change(pane, id, patch)
  else pane.saveQueue(insert(others, { ...prompt, ...patch }, index))
}

/** No report of the prompt is awaited any longer. */
function stopSending(pane: Transition, id: string): void {
  const { pasted, agent } = pane.state
  if (pasted?.promptId !== id) return
  pane.set({ pasted: null })
  if (agent) pane.setAgent({ typing: { ...agent.typing, promptedAt: null } })
}

function delivered(pane: Transition, { id, purpose, resends }: StoredPrompt): void {
  stopSending(pane, id)
  remove(pane, (prompt) => prompt.id === id)
  if (purpose === 'continue') pane.save({ cutOff: false })
  const madeUpFor = missingOf(pane.state).filter(({ number }) => number === resends)
  letGo(pane, madeUpFor)
}

/** A store can show an earlier prompt only after this one has been entered. */
function isFromBefore({ entered }: StoredPrompt, promptedAt: number | undefined): boolean {
  if (!entered || promptedAt === undefined) return false
  const mayBeRounded = promptedAt % ROUNDING_MS === 0
  return mayBeRounded ? promptedAt + ROUNDING_MS <= entered.at : promptedAt < entered.at
}

/** Call once the event's turn is in the ledger. */
export function promptReported(pane: Transition, { prompt: text, promptedAt }: AgentEvent): void {
  forgetLastTurn(pane)
  const { queue, pasted, lastKeyAt, agent, turns } = pane.state
  const turn = turns.at(-1)
  const isReported = (prompt: StoredPrompt): boolean => {
    const isPasted = pasted?.promptId === prompt.id
    if (!prompt.entered && !prompt.doubt && !isPasted) return false
    if (isFromBefore(prompt, promptedAt)) return false
    if (text !== undefined && isSameText(text, prompt.text)) return true
    // An agent may reword a prompt, as by expanding a file's name. A turn with no prompt may be the
    // agent's own doing, so there the store decides, if there is one.
    const isOurs = isPasted && prompt.entered !== undefined && lastKeyAt < pasted.at
    return isOurs && (text !== undefined || !agent?.descriptor.keeping)
  }
  const prompt = queue.find(isReported)
  // The user has gone on in their own words.
  if (!prompt && text !== undefined)
    remove(pane, (one) => one.purpose === 'continue' && !isBeingSent(pane.state, one))
  if (!prompt || !turn) return
  pane.saveTurn({ ...turn, promptId: prompt.id, enteredAt: prompt.entered?.at })
  delivered(pane, prompt)
}

/** The store has the prompt, though no report told of its turn. */
function foundInStore(pane: Transition, { id }: EventOf<'prompt-found'>): void {
  const { queue, agent, turns } = pane.state
  const prompt = queue.find((one) => one.id === id)
  if (!prompt?.entered) return
  const { at, run, session } = prompt.entered
  const reported = turns.find((turn) => turn.startedAt >= at)
  if (!reported && session && run !== agent?.tokenHash) {
    beginTurn(pane, session.id, prompt.text, at)
    cutOffTurn(pane)
    pane.save({ cutOff: true })
  }
  const turn = pane.state.turns.find(({ startedAt }) => startedAt >= at)
  if (turn) pane.saveTurn({ ...turn, promptId: id, enteredAt: at })
  delivered(pane, prompt)
}

function pauseAfter({ outcome, wasCutOff }: StoredTurn): PauseReason | null {
  if (wasCutOff) return 'cut-off'
  return outcome === 'failed' || outcome === 'interrupted' ? outcome : null
}

/** Call at the end of every step. A turn that did not finish pauses the queue. */
export function followTurns(pane: Transition, before: PaneState): void {
  const { turns, queue, record } = pane.state
  if (turns === before.turns || queue.length === 0) return
  const [turn, was] = [lastEndedTurn(pane.state), lastEndedTurn(before)]
  if (!turn?.outcome || (turn.number === was?.number && turn.outcome === was.outcome)) return
  const reason = pauseAfter(turn)
  if (reason) pauseQueue(pane, reason)
  else if (record.queuePause && LIFTED_BY_FINISHED_TURN.includes(record.queuePause))
    pane.save({ queuePause: undefined })
}

/** An agent that sends no hook until its first prompt has started once it shows an empty input. */
function inputDrawn(pane: Transition): void {
  const { agent } = pane.state
  pane.setAgent({ hasShownInput: true, isOnlyQuiet: false })
  if (agent?.status === 'starting' && agent.descriptor.confirmsBy === 'prompt')
    pane.setAgent({ status: 'idle' })
}

function pasting(pane: Transition, { id }: EventOf<'prompt-pasting'>): void {
  const { agent, pasted } = pane.state
  if (!agent || pasted || holdOf(pane.state) || nextPrompt(pane.state)?.id !== id) return
  pane.set({ pasted: { promptId: id, run: agent.tokenHash, at: pane.now.clock } })
}

function entering(pane: Transition, { id }: EventOf<'prompt-entering'>): void {
  const { agent, pasted, queue, record } = pane.state
  const prompt = queue.find((one) => one.id === id)
  if (!agent || !prompt || pasted?.promptId !== id) return
  change(pane, id, { entered: { at: pane.now.date, run: pasted.run, session: record.session } })
}

export const QUEUE_HANDLERS: {
  [Kind in QueueEvent['kind']]: (pane: Transition, event: EventOf<Kind>) => void
} = {
  'prompt-queued': add,
  'prompt-edited': edit,
  'prompts-dropped': (pane, { id }) =>
    remove(pane, (one) => (id ?? one.id) === one.id && !isBeingSent(pane.state, one)),
  'queue-paused'(pane, { isPaused }) {
    if (isPaused) pauseQueue(pane, 'user')
    else if (pane.state.record.queuePause) pane.save({ queuePause: undefined })
  },
  'input-seen': (pane, { obstacle }) => pane.setAgent({ obstacle }),
  'input-drawn': inputDrawn,
  'input-vouched-for': (pane) =>
    pane.setAgent({ obstacle: null, isOnlyQuiet: false, hasShownInput: false }),
  'prompt-pasting': pasting,
  'prompt-entering': entering,
  'prompt-entered'(pane, { text }) {
    const { agent } = pane.state
    const at = pane.now.clock
    pane.set({ entered: { line: text.slice(0, KEPT_OF_LINE), at } })
    if (agent) pane.setAgent({ typing: { ...NOTHING_TYPED, promptedAt: at } })
  },
  'prompt-found': foundInStore,
  'prompt-unsent'(pane, { id }) {
    stopSending(pane, id)
    change(pane, id, { entered: undefined, doubt: undefined })
  },
  'prompt-in-doubt'(pane, { id, doubt }) {
    stopSending(pane, id)
    change(pane, id, { doubt })
  },
}
