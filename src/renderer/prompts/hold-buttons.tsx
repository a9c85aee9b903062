import type { ReactNode } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { Button, RefusableButton } from '../ui/button'
import { dropPrompt } from './dropping'

/** What frees a queue that waits for the user. Other holds are dealt with in the terminal. */
export function HoldButtons({ pane: { id: pane, queue, offline } }: { pane: Pane }): ReactNode {
  const inDoubt = queue?.prompts.find(({ state }) => state === 'in-doubt')
  if (inDoubt) {
    return (
      <>
        <Button
          disabled={offline}
          onClick={() => callHost('queue.sendAgain', { pane, promptId: inDoubt.id })}
        >
          Send again
        </Button>
        <Button disabled={offline} onClick={() => dropPrompt(pane, inDoubt.id)}>
          Drop
        </Button>
      </>
    )
  }
  if (queue?.hold?.reason === 'unseen') {
    return (
      <RefusableButton
        refusal={null}
        hint="Types the prompt now. Look first that the agent shows its empty input."
        disabled={offline}
        onClick={() => callHost('queue.sendAnyway', { pane })}
      >
        Send anyway
      </RefusableButton>
    )
  }
  return (
    queue?.isPaused && (
      <Button disabled={offline} onClick={() => callHost('queue.pause', { pane, isPaused: false })}>
        Resume queue
      </Button>
    )
  )
}
