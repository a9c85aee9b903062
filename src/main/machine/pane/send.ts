// Types raw keys into a pane on a client's behalf. Prompts go through the pane's queue instead.

import { setTimeout as delay } from 'node:timers/promises'
import { HostError } from '../../../shared/protocol/messages'
import { pollUntil } from '../../base/async'
import { undoSuspend } from './job-control'
import type { LivePane } from './live-pane'
import { whyUnable } from './state/hold'

/** Agents' editors take an Enter that arrives together with text as part of a paste. */
export const ENTER_GAP_MS = 400
const ECHO_LIMIT_MS = 3000
const ECHO_TAIL_LENGTH = 8
const LABELLED_FROM = 140
/** A first prompt may wait for the agent's tools to start. */
const TURN_START_LIMIT_MS = 10_000

/**
 * An agent that is busy drawing something else has output, but has not read the text yet.
 * @returns a test of whether the end of `text` has since appeared. Null for a long text, or one
 * of several lines, which agents show as a label.
 */
export async function watchForEcho(
  pane: LivePane,
  text: string,
): Promise<(() => Promise<boolean>) | null> {
  const tail = text.trim().split(/\s/).at(-1)?.slice(-ECHO_TAIL_LENGTH)
  if (!tail || text.length > LABELLED_FROM || text.includes('\n') || /\p{Cc}/u.test(tail))
    return null
  const count = async (): Promise<number> =>
    (await pane.terminal.read(pane.terminal.size.rows)).split(tail).length
  const before = await count()
  return async () => (await count()) > before
}

async function typeText(pane: LivePane, text: string, enter: boolean): Promise<void> {
  // A pane between two processes is about to have one.
  if (!pane.child) await pane.hold(() => {})
  if (!pane.child) {
    const fix = `Start it with "reprise pane retry ${pane.id}".`
    throw new HostError('failed', `Nothing is running in that pane yet. ${fix}`)
  }
  const isShown = enter && pane.agent?.status === 'idle' ? await watchForEcho(pane, text) : null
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
    if (isShown) await pollUntil(isShown, ECHO_LIMIT_MS)
    await delay(ENTER_GAP_MS)
  }
  pane.terminal.type('\r')
}

/** Where the keys send a prompt, it settles once the turn has begun, so `idle` can then be waited for. */
export async function sendText(pane: LivePane, text: string, enter: boolean): Promise<void> {
  const earlier = pane.agent?.typing.promptedAt
  await pane.typist.run(() => typeText(pane, text, enter))
  const hasBegun = (): boolean => {
    const { agent } = pane
    if (agent?.status !== 'idle' || whyUnable(pane.state)) return true
    return agent.typing.promptedAt === null || agent.typing.promptedAt === earlier
  }
  await pane.until(hasBegun, TURN_START_LIMIT_MS)
}
