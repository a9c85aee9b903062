// Where a viewer's keys go, and what viewers are told of that. Pure.

import type { Pane } from '../../../../shared/protocol/pane'
import { agentName } from '../../../agents/lookup'
import { plainKey } from './held-line'
import { isInService, type PaneState, type Request, waitsFor } from './state'

/** A dialog takes keys once it has been on screen long enough to be seen… */
const DIALOG_SEEN_MS = 500
/** …and the user has stopped typing what was meant for the agent's input. */
const TYPING_PAUSE_MS = 1500
/** Every change to a pane goes to every client, so a long text is sent in short. */
const CHARACTERS_SHOWN = 500

const SHELL_HINT = 'Ctrl+Z opens its shell.'

/** An operation that will start the pane's agent is under way, or waits its turn. */
export function isWaking(pane: PaneState): boolean {
  const wakes = ({ operation }: Request): boolean =>
    ['restore', 'retry', 'start-fresh'].includes(operation.kind)
  const { work, waiting } = pane
  return waitsFor(pane) === 'turn' || (work !== null && wakes(work)) || waiting.some(wakes)
}

/** The pane has a conversation, and no agent: what runs in it is a shell, or nothing. */
export function isDormant({ agent, record, quitInDoubt }: PaneState): boolean {
  return !agent && record.launch?.kind === 'conversation' && quitInDoubt === null
}

/** The pane's shell is out of sight, and out of the reach of viewers' keys. */
export function isCovered(pane: PaneState): boolean {
  return isDormant(pane) && (pane.openShell === null || isWaking(pane))
}

export function isBlocked(pane: PaneState): boolean {
  return pane.outcome.state === 'blocked' && !isWaking(pane)
}

/** Whether these keys are kept from the pane's process. It is asked for every key, so it is quick. */
export function holdsKeys(pane: PaneState, keys: Uint8Array, now: number): boolean {
  const { agent, child, held } = pane
  if (!agent) return isCovered(pane)
  if (!child) return agent.endReason === null
  if (child.isBeingEnded) return true
  const { entry } = agent
  if (entry === 'reached') return false
  if (held.line.paste) return true
  // Esc must be able to interrupt a turn, while a draft waits behind a second prompt.
  if (entry === 'loading')
    return agent.status !== 'working' || plainKey(Buffer.from(keys).toString()) !== '\x1b'
  return now - entry.dialogSince < DIALOG_SEEN_MS || now - held.typedAt < TYPING_PAUSE_MS
}

/** Why keys are not going to an agent, and the way on. Null while they do and nothing is held. */
function remarkOnKeys(pane: PaneState): Omit<NonNullable<Pane['keys']>, 'text' | 'isCut'> | null {
  const { agent, record, held } = pane
  const name = agent?.descriptor.name ?? agentName(record.launch?.agent ?? '')
  const isWaitedFor = held.line.text !== '' || pane.queue.some(({ passesPause }) => passesPause)
  const starting = `Waiting for ${name}. What you type is held for it.`
  if (isCovered(pane)) {
    if (!isInService(pane)) return { route: 'refused', message: 'Reprise is stopping.' }
    if (isWaking(pane)) return { route: 'held', message: starting }
    if (pane.leaving && !isBlocked(pane))
      return { route: 'wakes', message: `${name} is moving. What you type is held for it.` }
    if (isBlocked(pane)) {
      const message = `${name} has not come back, so this pane takes no keys. Ctrl+R tries again. ${SHELL_HINT}`
      return { route: 'refused', message }
    }
    const state = held.refusal ? `${name} was not woken: ${held.refusal}` : `Type to wake ${name}.`
    return { route: 'wakes', message: `${state} ${SHELL_HINT}` }
  }
  if (isDormant(pane)) {
    const wayBack = pane.openShell === 'asked-for' ? ' "exit" goes back.' : ''
    return { route: 'shell', message: `Keys go to the pane's shell, not to ${name}.${wayBack}` }
  }
  if (agent?.entry === 'loading' && isWaitedFor) return { route: 'held', message: starting }
  if (held.line.text === '') return null
  if (!agent || agent.entry === 'reached')
    return { route: 'passed', message: 'What you typed could not be handed to the agent.' }
  const message = `${name} is not at its input, and may be asking something. Pause, and your keys go to it. Your text is held.`
  return { route: 'passed', message }
}

export function keysView(pane: PaneState): Pane['keys'] {
  const remark = remarkOnKeys(pane)
  const { text } = pane.held.line
  const shown = text.slice(-CHARACTERS_SHOWN).toWellFormed()
  return remark && { ...remark, text: shown, isCut: text.length > CHARACTERS_SHOWN }
}

/** What viewers see in place of the shell's prompt. Null while they see the pane as it is. */
export function coverNoteOf(pane: PaneState): string | null {
  return isCovered(pane) ? (remarkOnKeys(pane)?.message ?? null) : null
}
