// What becomes of keys that a viewer types while the pane's agent is not there to take them.

import { PROMPTS_PER_QUEUE } from '../../../../shared/protocol/queue-schemas'
import { findAgent } from '../../../agents/lookup'
import { promptProblem, tidyPrompt } from '../prompt-text'
import type { HeldKeysEvent } from './events'
import { EMPTY_LINE, editLine } from './held-line'
import { holdOf, holdOfRestore, whyUnable } from './hold'
import { isBlocked, isCovered, isDormant, isWaking } from './key-route'
import { QUEUE_HANDLERS } from './queue'
import { type ActiveAgent, type HeldKeys, isInService, type PaneState, waitsFor } from './state'
import type { Transition } from './transition'
import { afterKeys } from './typing'

type EventOf<Kind> = Extract<HeldKeysEvent, { kind: Kind }>

/** Someone who was typing as the wake failed may finish what they were saying. */
const STILL_TYPING_MS = 5000
/** A draft is pasted between two keys, since an agent may take a key just after it as part of it. */
const KEY_GAP_MS = 300
/** An agent whose screen is not understood may be asking something once it has been quiet this long… */
const QUIET_MS = 4000
/** …or this long after its start, however much it draws. */
const LONGEST_START_MS = 30_000

function hold(pane: Transition, patch: Partial<HeldKeys>): void {
  pane.set({ held: { ...pane.state.held, ...patch } })
}

/** Any other line, such as one of the agent's own commands, arrives as a draft. */
function canQueue(pane: PaneState, line: string): boolean {
  const { record, outcome, queue } = pane
  const agent = findAgent(record.launch?.agent ?? '')
  const isFollowed = agent !== undefined && !agent.reportsByCommand && !whyUnable(pane)
  const isSettled = !isBlocked(pane) && outcome.state !== 'mismatch'
  const hasRoom = queue.length < PROMPTS_PER_QUEUE
  return isFollowed && isSettled && hasRoom && !promptProblem(tidyPrompt(line))
}

export function openShell(pane: Transition): void {
  if (!isDormant(pane.state) || isWaking(pane.state)) return
  const { child, work, waiting } = pane.state
  pane.set({ openShell: 'asked-for' })
  hold(pane, { wantsAgent: false, refusal: null })
  if (!child && !work && waiting.length === 0)
    pane.set({ waiting: [{ operation: { kind: 'give-shell' }, ticket: null }] })
}

function retry(pane: Transition): void {
  pane.set({ waiting: [...pane.state.waiting, { operation: { kind: 'retry' }, ticket: null }] })
}

function keysHeld(pane: Transition, { keys, promptId }: EventOf<'keys-held'>): void {
  const { held } = pane.state
  const at = pane.now.clock
  const edit = editLine(held.line, keys, (line) => canQueue(pane.state, line))
  const isRefused = isCovered(pane.state) && isBlocked(pane.state)
  if (!isRefused || at - held.typedAt < STILL_TYPING_MS) {
    const hasChanged = edit.line.text !== held.line.text || edit.entered.length > 0
    hold(pane, { line: edit.line, ...(hasChanged && { typedAt: at }) })
    for (const [index, line] of edit.entered.entries()) {
      const prompt = { id: `${promptId}${index || ''}`, text: tidyPrompt(line), notBefore: null }
      // What the user says now comes first, also while older prompts are paused.
      QUEUE_HANDLERS['prompt-queued'](pane, { kind: 'prompt-queued', prompt, isFirst: true })
    }
  }
  if (edit.request === 'shell') openShell(pane)
  else if (isRefused && edit.request === 'retry') retry(pane)
  else if (!isRefused && edit.hasInput) hold(pane, { wantsAgent: true })
}

/** Call at the end of every step. */
export function wakeForKeys(pane: Transition): void {
  const { held, agent, child, work, waiting } = pane.state
  const isAgentLeaving = agent !== null && (!child || child.isBeingEnded)
  const isUndecided = isAgentLeaving || work || waiting.length > 0 || isWaking(pane.state)
  if (!held.wantsAgent || isUndecided || pane.state.leaving) return
  hold(pane, { wantsAgent: false })
  if (isInService(pane.state) && isCovered(pane.state) && waitsFor(pane.state)) retry(pane)
}

/** A line that the user ended with Enter goes before the draft that followed it. */
function waitsForPrompt(pane: PaneState, { status }: ActiveAgent): boolean {
  if (pane.pasted) return true
  const isDue = pane.queue.some(({ passesPause, notBefore }) => passesPause && notBefore === null)
  if (!isDue || holdOf(pane)?.needsUser) return false
  return status === 'idle' || pane.held.line.text !== ''
}

function handOver(pane: Transition, agent: ActiveAgent, takesPaste: boolean): void {
  const { line, typedAt } = pane.state.held
  const at = pane.now.clock
  if (line.paste || at - typedAt < KEY_GAP_MS) return
  const draft = line.text.replace(/\n+$/, '')
  const oneLine = draft.replace(/[\n\t]/g, ' ')
  pane.setAgent({ entry: 'reached', typing: afterKeys(agent.typing, oneLine, at) })
  hold(pane, { line: EMPTY_LINE })
  if (draft === '') return
  pane.set({ lastKeyAt: at })
  pane.emit({ kind: 'type-draft', text: takesPaste ? draft : oneLine, takesPaste })
}

function entrySeen(pane: Transition, seen: EventOf<'entry-seen'>): void {
  const { agent, child, outcome, held } = pane.state
  if (agent?.tokenHash !== seen.tokenHash || agent.entry === 'reached') return
  if (!child || child.isBeingEnded) return
  const { obstacle, lastOutputAt, takesPaste } = seen
  const at = pane.now.clock
  const enter = (entry: ActiveAgent['entry']): void => {
    const isSame = entry === 'loading' ? agent.entry === entry : agent.entry !== 'loading'
    if (entry === 'reached' || !isSame) pane.setAgent({ entry })
  }
  const hasDrawn = lastOutputAt > agent.startedAt
  const hasStarted = agent.status !== 'starting'
  const isAsking = obstacle === 'dialog' || agent.status === 'waiting'
  const isSettled = hasStarted && !holdOfRestore(pane.state, agent)
  const isStuck =
    (hasDrawn && at - lastOutputAt > QUIET_MS) || at - agent.startedAt > LONGEST_START_MS
  // A queued prompt also shows as a draft, until the agent has taken it and drawn that.
  const isUsersDraft = obstacle === 'draft' && !pane.state.pasted && agent.status !== 'working'

  // The user is at work in the agent, or it has another conversation: the text stays on offer.
  if (isUsersDraft && pane.state.lastKeyAt > agent.startedAt) enter('reached')
  else if (outcome.state === 'mismatch') enter('reached')
  else if (isAsking) enter({ dialogSince: at })
  else if (isSettled && waitsForPrompt(pane.state, agent)) enter('loading')
  else if (isSettled && obstacle === null && hasDrawn) handOver(pane, agent, takesPaste)
  else if (agent.status === 'working' && held.line.text === '') enter('reached')
  else if (!isStuck) enter('loading')
  else enter(hasStarted && held.line.text === '' ? 'reached' : { dialogSince: at })
}

export const HELD_KEYS_HANDLERS: {
  [Kind in HeldKeysEvent['kind']]: (pane: Transition, event: EventOf<Kind>) => void
} = {
  'keys-held': keysHeld,
  'entry-seen': entrySeen,
  'held-text-dropped': (pane) => hold(pane, { line: EMPTY_LINE }),
  'shell-opened': openShell,
}
