import { type ReactNode, useState } from 'react'
import { KEEP_WAITING_MINUTES, type StopProgress as Progress } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { useHostStore } from '../host/store'
import { PaneList } from '../panes/pane-list'
import { Button } from '../ui/button'
import { useNow } from '../ui/use-now'

function stopNow(): void {
  // The host may go before it answers, which is what was asked for.
  useHostStore
    .getState()
    .client?.call('host.stop', { timeoutSeconds: 0 })
    .catch(() => {})
}

function Card({ deadline, waitingFor }: Progress): ReactNode {
  const [start] = useState(Date.now)
  const now = useNow()
  const seconds = Math.max(0, Math.ceil((deadline - now) / 1000))
  const left = seconds > 90 ? `${Math.floor(seconds / 60)} min ${seconds % 60} s` : `${seconds} s`
  return (
    <section className="corner-card stack" aria-label="Stopping" data-area>
      <strong role="status">
        {waitingFor.length > 0
          ? `Waiting for ${countOf(waitingFor.length, 'agent')} to finish…`
          : 'Stopping…'}
      </strong>
      {waitingFor.length > 0 && (
        <>
          <PaneList paneIds={waitingFor} />
          <progress
            aria-label="Time waited"
            max={Math.max(1, deadline - start)}
            value={now - start}
          />
          <p className="prose">Stops in {left} at the latest, and cuts off what is unfinished.</p>
          <div className="buttons">
            <Button onClick={() => callHost('host.keepWaiting', {})}>
              Keep waiting {KEEP_WAITING_MINUTES} min
            </Button>
            <Button variant="danger" onClick={stopNow}>
              Stop now
            </Button>
          </div>
        </>
      )}
    </section>
  )
}

/** Not a dialog: the terminals stay usable while agents finish. */
export function StopProgress(): ReactNode {
  const stopping = useHostStore(({ client, state }) => client && state?.stopping)
  return stopping && <Card {...stopping} />
}
