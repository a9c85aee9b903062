import type { ReactNode } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { PaneList } from './pane-list'

interface ConfirmCloseProps {
  what: string
  paneIds: PaneId[]
  close(): void
}

export function ConfirmCloseDialog({ what, paneIds, close }: ConfirmCloseProps): ReactNode {
  const who = paneIds.length === 1 ? 'An agent is' : `${paneIds.length} agents are`
  const confirm = (): void => {
    closeDialog()
    close()
  }
  return (
    <Modal
      title={`Close this ${what}?`}
      description={`${who} in the middle of a turn, which closing cuts short. Reopen closed pane brings a conversation back.`}
      buttons={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          <Button variant="danger" onClick={confirm}>
            Close {what}
          </Button>
        </>
      }
    >
      <PaneList paneIds={paneIds} />
    </Modal>
  )
}
