import { type ReactNode, useState } from 'react'
import { showInfo } from '../base/toast-store'
import { callHost } from '../host/connection'
import { agentsOn, onHost } from '../host/per-host'
import { agentName } from '../host/selectors'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'

interface ConsentProps {
  host: string
  agent: string
  start?(): void
}

export function ConsentDialog({ host, agent, start }: ConsentProps): ReactNode {
  const name = useHost((state) => agentName(state, agent))
  const change = useHost((state) => agentsOn(state, host).find(({ id }) => id === agent)?.consent)
  const [isInstalling, setInstalling] = useState(false)

  const proceed = (): void => {
    closeDialog()
    start?.()
  }
  const allow = async (): Promise<void> => {
    setInstalling(true)
    const failed = (await callHost('hooks.install', { host, agent })) === null
    setInstalling(false)
    if (failed) return
    if (!start) showInfo(`${name} is protected from its next start.`)
    proceed()
  }

  return (
    <Modal
      title={`Let Reprise follow ${name} sessions${onHost(host)}?`}
      description={`Without this, a conversation cannot come back after a restart. You can withdraw it at any time under Agents in the menu.`}
      buttons={
        <>
          {start && (
            <Button variant="quiet" disabled={isInstalling} onClick={proceed}>
              Start unprotected
            </Button>
          )}
          <Button disabled={isInstalling} onClick={closeDialog}>
            Cancel
          </Button>
          <Button variant="primary" data-autofocus disabled={isInstalling} onClick={allow}>
            {start ? 'Allow and start' : 'Allow'}
          </Button>
        </>
      }
    >
      {change && <p className="inset prose">{change}</p>}
    </Modal>
  )
}
