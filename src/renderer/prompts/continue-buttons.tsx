// The way on from a turn that failed or hit a rate limit.
import { type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import { afterReset } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import { showError } from '../base/toast-store'
import { askHost } from '../host/connection'
import { Button } from '../ui/button'
import { clockTime } from '../ui/times'
import { useNow } from '../ui/use-now'

const TICK_MS = 5000

function continuesAt({ queue }: Pane): number | null {
  return queue?.prompts.find(({ purpose }) => purpose === 'continue')?.notBefore ?? null
}

export function LimitWords({ pane }: { pane: Pane }): ReactNode {
  const now = useNow(TICK_MS)
  const [resetsAt, goesOnAt] = [pane.lastTurn?.failure?.limit?.resetsAt, continuesAt(pane)]
  const reset = resetsAt
    ? `The limit ${resetsAt > now ? 'resets' : 'was reset'} at ${clockTime(resetsAt, now)}.`
    : 'The agent did not say when the limit resets.'
  return goesOnAt ? `${reset} Continues at ${clockTime(goesOnAt, now)}.` : reset
}

export function ContinueButtons({ pane }: { pane: Pane }): ReactNode {
  const now = useNow(TICK_MS)
  const [isBusy, setBusy] = useState(false)
  const resetsAt = pane.lastTurn?.failure?.limit?.resetsAt ?? 0
  const overAt = afterReset(resetsAt)
  const isLimited = overAt > now
  const goOn = async (notBefore?: number): Promise<void> => {
    setBusy(true)
    try {
      await askHost('pane.continue', { pane: pane.id, notBefore })
      // A turn that starts now clears the unread mark itself.
      if (notBefore) await askHost('pane.seen', { pane: pane.id })
    } catch (error) {
      showError(messageOf(error))
    }
    setBusy(false)
  }
  const disabled = isBusy || pane.offline
  return (
    <>
      {isLimited && continuesAt(pane) === null && (
        <Button variant="primary" disabled={disabled} onClick={() => goOn(overAt)}>
          Continue at {clockTime(overAt, now)}
        </Button>
      )}
      <Button variant={isLimited ? 'plain' : 'primary'} disabled={disabled} onClick={() => goOn()}>
        {isLimited ? 'Continue now' : 'Continue'}
      </Button>
    </>
  )
}
