// Typing into a pane on a client's behalf.
import { setTimeout as delay } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import { pollUntil } from '../../base/async'
import { undoSuspend } from './job-control'
import type { LivePane } from './live-pane'

/** Agents' editors take an Enter that arrives together with text as part of a paste. */
const ENTER_GAP_MS = 400
const ECHO_LIMIT_MS = 3000
const START_LIMIT_MS = 60_000

const CONTINUE_PROMPT = 'You were interrupted. Continue from where you left off.'

export async function sendText(pane: LivePane, text: string, enter: boolean): Promise<void> {
  // A pane between two processes is about to have one.
  if (!pane.child) await pane.hold(() => {})
  if (!pane.child) {
    const fix = `Start it with "reprise pane retry ${pane.id}".`
    throw new HostError('failed', `Nothing is running in that pane yet. ${fix}`)
  }
  const sentAt = performance.now()
  pane.dispatch({ kind: 'keys', text: enter ? `${text}\r` : text })
  void undoSuspend(pane, Buffer.from(text))
  if (enter && text.includes('\n')) await pane.terminal.paste(text)
  else pane.terminal.type(text)
  if (!enter) return
  const { child, agent, untrackedRunning } = pane.state
  const isAtPrompt = child?.role === 'shell' && !agent && !untrackedRunning
  if (text && !isAtPrompt) {
    await pollUntil(() => pane.lastOutputAt > sentAt, ECHO_LIMIT_MS)
    await delay(ENTER_GAP_MS)
  }
  pane.terminal.type('\r')
}

/** Asks an agent that was cut off in mid-turn to go on. */
export async function continueTurn(pane: LivePane): Promise<void> {
  await pollUntil(() => pane.agent?.status !== 'starting', START_LIMIT_MS)
  if (!pane.record.cutOff) return
  if (pane.agent?.status !== 'idle' || pane.state.outcome.state === 'mismatch') {
    throw new HostError('failed', 'The agent is not waiting for a prompt. Look at its pane first.')
  }
  pane.dispatch({ kind: 'turn-continued' })
  await sendText(pane, CONTINUE_PROMPT, true)
}
