import type { ReactNode } from 'react'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog, openDialog } from '../ui/view-store'
import { HostCard } from './host-card'

export function HostsDialog(): ReactNode {
  const remotes = useHost((state) => state.remotes)
  const exception = remotes.some(({ idleWarning }) => idleWarning) ? ', except where noted' : ''
  return (
    <Modal
      title="Hosts"
      description={
        remotes.length > 0
          ? `Agents on these machines keep running when you disconnect or quit${exception}.`
          : 'Each machine that you connect to over SSH is listed here.'
      }
      wide
      buttons={
        <>
          <Button onClick={() => openDialog({ kind: 'connect' })}>Connect over SSH…</Button>
          <Button data-autofocus onClick={closeDialog}>
            Done
          </Button>
        </>
      }
    >
      {remotes.length > 0 && (
        <ul className="rows">
          {remotes.map((remote) => (
            <HostCard key={remote.name} remote={remote} />
          ))}
        </ul>
      )}
    </Modal>
  )
}
