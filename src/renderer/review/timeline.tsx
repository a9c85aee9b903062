// A pane's turns, the latest first, each with what it changed and a way back to it.
import { History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { nameSkipped, type TimelineTurn } from '../../shared/protocol/git'
import { type PaneId, randomId } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { showInfo } from '../base/toast-store'
import { LineCounts } from '../git/standing'
import { callHost } from '../host/connection'
import { RefusableButton } from '../ui/button'
import { clockTime } from '../ui/times'

interface TimelineProps {
  pane: PaneId
  turns: TimelineTurn[]
  shown: number | undefined
  canRewind: boolean
  show(turn: number): void
}

function Changed({ checkpoint }: TimelineTurn): ReactNode {
  if (!checkpoint) return 'No checkpoint'
  if (checkpoint.files === 0) return 'No change'
  return (
    <>
      {countOf(checkpoint.files, 'file')} <LineCounts files={[{ lines: checkpoint }]} />
    </>
  )
}

export function Timeline({ pane, turns, shown, canRewind, show }: TimelineProps): ReactNode {
  const [rewinding, setRewinding] = useState<number | null>(null)
  const rewind = async (turn: number): Promise<void> => {
    setRewinding(turn)
    const opened = await callHost('pane.rewind', { pane, turn, id: randomId('p') })
    setRewinding(null)
    if (opened) showInfo(`Turn ${turn} is open on the branch ${opened.rewound.branch}.`)
  }
  if (turns.length === 0)
    return <p className="review-side diff-note aside">No turn has ended yet.</p>
  return (
    <ol className="review-side timeline" aria-label="Turns">
      {turns.toReversed().map((one) => {
        const { turn, prompt, outcome, at, checkpoint, problem, caveat } = one
        return (
          <li key={turn} aria-current={turn === shown}>
            <button type="button" title={prompt ?? undefined} onClick={() => show(turn)}>
              <span className="clip">
                <strong>{turn}</strong> {prompt ?? 'Begun by the agent'}
              </span>
              <span className="aside line">
                {clockTime(at, Date.now())}
                {outcome !== 'finished' && (
                  <span className={outcome === 'failed' ? 'tone-error' : 'tone-warning'}>
                    {outcome}
                  </span>
                )}
                <span>
                  <Changed {...one} />
                </span>
              </span>
            </button>
            {turn === shown && caveat && <p className="prose aside">{caveat}</p>}
            {turn === shown && checkpoint && checkpoint.skipped.length > 0 && (
              <p className="prose aside">Left out: {nameSkipped(checkpoint.skipped)}</p>
            )}
            {turn === shown && canRewind && (
              <RefusableButton
                refusal={problem}
                hint="Opens this moment in a new worktree. Nothing here changes."
                disabled={rewinding !== null}
                onClick={() => rewind(turn)}
              >
                <History />{' '}
                {rewinding === turn ? 'Rewinding…' : `Rewind to the end of turn ${turn}`}
              </RefusableButton>
            )}
          </li>
        )
      })}
    </ol>
  )
}
