import type { ReactNode } from 'react'
import { callHost } from '../host/connection'
import { useHostStore } from '../host/store'
import { Button } from '../ui/button'
import { hostLabel } from './host-choice'

/** In the corner and not in the pane, which for a moment is on neither machine. */
export function MoveProgress(): ReactNode {
  const moves = useHostStore(({ state }) => state?.moves)
  return moves?.map(({ pane, to, label, fraction, canCancel }) => (
    <section
      key={pane}
      className="corner-card stack"
      aria-label={`Moving to ${hostLabel(to)}`}
      data-area
    >
      <strong className="clip">Moving to {hostLabel(to)}</strong>
      <progress aria-label="Done" value={fraction ?? undefined} />
      <div className="line">
        <p className="grow prose">{label}</p>
        {canCancel && <Button onClick={() => callHost('pane.cancelMove', { pane })}>Cancel</Button>}
      </div>
    </section>
  ))
}
