// When a turn that hit a rate limit is continued. Pure.
import { afterReset } from '../../../../shared/protocol/needs'
import type { StoredPrompt } from '../../store/prompts'
import type { Ledger } from '../../store/turns'
import { isBeingSent } from './queue'
import type { PaneState } from './state'

const MINUTE_MS = 60_000
/** The provider's clock may be a little behind this machine's. */
const MARGIN_MS = 5000
/** The pause after a second limit in a row. It doubles with each further one. */
const PAUSE_MS = { first: MINUTE_MS, longest: 60 * MINUTE_MS }
/** Turning the setting on does not continue a turn whose limit was over longer ago than this. */
const STALE_AFTER_MS = 5 * MINUTE_MS

function pauseAfter(turns: Ledger): number {
  const inARow = turns.length - 1 - turns.findLastIndex(({ failure }) => !failure?.limit)
  return inARow < 2 ? 0 : Math.min(PAUSE_MS.first * 2 ** (inARow - 2), PAUSE_MS.longest)
}

/** When to continue the pane's last turn. Null unless it hit a limit, and has had no Continue. */
export function timeToContinue({ turns, record, agent }: PaneState, now: number): number | null {
  const last = turns.at(-1)
  const resetsAt = last?.failure?.limit?.resetsAt
  if (!last?.endedAt || !resetsAt || last.outcome !== 'failed' || last.continueId) return null
  const isBusy = agent?.status === 'working' || agent?.status === 'waiting'
  if (last.sessionId !== record.session?.id || record.queuePause === 'user' || isBusy) return null
  const time = Math.max(afterReset(resetsAt), last.endedAt + pauseAfter(turns) + MARGIN_MS)
  return now - time > STALE_AFTER_MS ? null : time
}

/** A Continue whose turn has been followed by another, of the user's or the agent's own. */
export function needlessContinue(pane: PaneState): StoredPrompt | undefined {
  const prompt = pane.queue.find(({ purpose }) => purpose === 'continue')
  if (!prompt || prompt.doubt || isBeingSent(pane, prompt)) return undefined
  const turn = pane.turns.findLast(({ continueId }) => continueId === prompt.id)
  return turn && turn !== pane.turns.at(-1) ? prompt : undefined
}
