import type { ReactNode } from 'react'
import { remoteNamed } from '../host/per-host'
import { useHost } from '../host/store'
import { Modal } from '../ui/modal'
import { PortForwards } from './port-forwards'

export function PortsDialog({ host }: { host: string }): ReactNode {
  const remote = useHost((state) => remoteNamed(state, host))
  return (
    <Modal
      title={`Forward a port from ${host}`}
      description={
        remote
          ? 'The server on that port opens in your browser. Only this machine can reach it.'
          : 'It is not among the known hosts.'
      }
    >
      {remote && <PortForwards remote={remote} takesFocus />}
    </Modal>
  )
}
