import { type ReactNode, useState } from 'react'
import { type SessionSummary, TRASH_DAYS } from '../../shared/protocol/history'
import { onHost } from '../host/per-host'
import { agentName } from '../host/selectors'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { deleteSession, renameSession } from './session-actions'

/** An agent's own command can take seconds, so the dialog stays until it is done. */
function useSlowAction(action: () => Promise<void>): [boolean, () => Promise<void>] {
  const [isBusy, setBusy] = useState(false)
  const run = async (): Promise<void> => {
    if (isBusy) return
    setBusy(true)
    await action()
    closeDialog()
  }
  return [isBusy, run]
}

export function RenameSessionDialog({ session }: { session: SessionSummary }): ReactNode {
  const agent = useHost((state) => agentName(state, session.agent))
  const [title, setTitle] = useState(session.title)
  const [isBusy, rename] = useSlowAction(() => renameSession(session, title))
  return (
    <Modal
      title="Rename session"
      description={`${agent} gets the new title too.`}
      ignoresEscape={isBusy}
      ignoresOutside={isBusy}
      buttons={
        <>
          <Button disabled={isBusy} onClick={closeDialog}>
            Cancel
          </Button>
          <Button variant="primary" disabled={isBusy || !title.trim()} onClick={rename}>
            {isBusy ? 'Renaming…' : 'Rename'}
          </Button>
        </>
      }
    >
      <input
        className="field"
        aria-label="Title"
        data-autofocus
        value={title}
        maxLength={200}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(event) => setTitle(event.target.value)}
        onKeyDown={({ key, nativeEvent }) =>
          key === 'Enter' && !nativeEvent.isComposing && title.trim() && rename()
        }
      />
    </Modal>
  )
}

export function DeleteSessionDialog({ session }: { session: SessionSummary }): ReactNode {
  const agent = useHost((state) => agentName(state, session.agent))
  const [isBusy, remove] = useSlowAction(() => deleteSession(session))
  return (
    <Modal
      title="Delete this session?"
      description={`“${session.title}” is removed from ${agent}${onHost(session.host)}. You can undo this for ${TRASH_DAYS} days.`}
      ignoresEscape={isBusy}
      ignoresOutside={isBusy}
      buttons={
        <>
          <Button data-autofocus disabled={isBusy} onClick={closeDialog}>
            Cancel
          </Button>
          <Button variant="danger" disabled={isBusy} onClick={remove}>
            {isBusy ? 'Deleting…' : 'Delete'}
          </Button>
        </>
      }
    />
  )
}
