// How much of a pane's conversation a resume would bring back, and what the user is told of that.

import type { SessionKey } from '../../../shared/protocol/history'
import { localTime } from '../../base/local-time'
import { cleanTitle } from '../../base/titles'
import type { SessionCopies } from '../agent-stores/copies'
import type { Review } from '../agent-stores/kept-copy'
import type { Ledger, StoredTurn } from '../store/turns'
import { missingTurns, turnsOfSession, unmarkedTurns } from './owed-turns'

const PROMPTS_NAMED = 3

export interface TurnFacts extends Omit<Review, 'reached' | 'count' | 'prompts'> {
  key: SessionKey
  /** The store lacks the session altogether. */
  isGone: boolean
  missing: StoredTurn[]
}

export async function gatherTurnFacts(
  kept: SessionCopies,
  key: SessionKey,
  ledger: Ledger,
  isGone: boolean,
): Promise<TurnFacts> {
  const marks = turnsOfSession(ledger, key.id).flatMap(({ mark }) => mark ?? [])
  const unmarkedSince = unmarkedTurns(ledger, key.id)[0]?.startedAt ?? null
  const review = await kept.review(key, { isGone, marks, unmarkedSince })
  return { ...review, key, isGone, missing: missingTurns(ledger, key.id, review) }
}

/** Whether the turn had ended, so that a resume without it is only partial. */
export function hadEnded({ endedAt, wasCutOff }: StoredTurn): boolean {
  return endedAt !== null && !wasCutOff
}

/** As in `turn 4 (“Add a test”)`. */
export function nameTurns(turns: StoredTurn[]): string {
  const named = turns.slice(0, PROMPTS_NAMED).map(({ number, prompt }) => {
    const title = cleanTitle(prompt)
    return title ? `turn ${number} (“${title}”)` : `turn ${number}`
  })
  const others = turns.length - named.length
  return new Intl.ListFormat('en-GB').format(others > 0 ? [...named, `${others} more`] : named)
}

export function needsRepair({ standing, endsLoosely }: TurnFacts): boolean {
  return standing === 'behind' || standing === 'diverged' || endsLoosely
}

export function turnWarnings(agentName: string, facts: TurnFacts, isForecast = false): string[] {
  const { standing, isGone, asideFolder, copiedAt, hasOtherLine, missing } = facts
  const copy = `Reprise's copy from ${localTime(copiedAt ?? 0)}`
  const [had, is, are] = isForecast ? ['has', 'would be', 'would be'] : ['had', 'is', 'are']
  if (isGone)
    return [`The session ${had} gone from ${agentName}'s store, so ${copy} ${is} put back.`]
  if (standing === 'behind') {
    return [
      `${agentName}'s store ${had} lost part of this conversation, so it ${is} mended from ${copy}. ` +
        `The damaged files ${are} set aside in ${asideFolder}`,
    ]
  }
  if (standing !== 'diverged' && !(hasOtherLine && missing.length > 0)) return []
  return [
    `${agentName}'s store and Reprise's copy have diverged: each has turns that the other lacks. ` +
      `The pane goes on from the store, and the copy is kept in ${asideFolder}`,
  ]
}
