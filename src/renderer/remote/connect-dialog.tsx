import { type ReactNode, useEffect, useState } from 'react'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { askHost, callHost } from '../host/connection'
import { remoteNamed } from '../host/per-host'
import { hostState, useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { DestinationDialog } from './destination-dialog'
import { RemoteFolderDialog } from './folder-dialog'
import { LinkMark } from './link-mark'
import { LinkProgress } from './link-progress'
import { SetupOptions } from './setup-options'

function ConnectingDialog({ remote, onBack }: { remote: RemoteInfo; onBack(): void }): ReactNode {
  const { name: host, destination, state } = remote
  const hasFailed = state === 'offline' || state === 'stopped'
  const cancel = (): void => {
    if (remote.progress?.waiting) void callHost('remote.disconnect', { host })
    closeDialog()
  }
  return (
    <Modal
      title={hasFailed ? `Could not connect to ${host}` : `Connecting to ${host}`}
      description={
        hasFailed
          ? 'Try again, or go back to pick another host.'
          : "The first connection installs Reprise's host in your home folder there. It needs no root."
      }
      ignoresOutside
      buttons={
        <>
          <Button variant="quiet" onClick={onBack}>
            Back
          </Button>
          <Button onClick={cancel}>Cancel</Button>
          {hasFailed && (
            <Button
              variant="primary"
              autoFocus
              data-autofocus
              onClick={() => callHost('remote.reconnect', { host })}
            >
              Retry
            </Button>
          )}
        </>
      }
    >
      <div className="stack connecting">
        <div className="line">
          <code className="grow">{destination}</code>
          <LinkMark state={state} withWords />
        </div>
        <LinkProgress remote={remote} />
      </div>
    </Modal>
  )
}

/** Forgets a remote that was added for this attempt, if the attempt ends without a handshake. */
function forgetIfAbandoned(host: string): () => void {
  const forget = (): void => {
    if (remoteNamed(hostState(), host)?.info !== null) return
    // It can only fail because the remote, or the host, has gone already.
    askHost('remote.remove', { host }).catch(() => {})
  }
  addEventListener('pagehide', forget)
  return () => {
    removeEventListener('pagehide', forget)
    forget()
  }
}

interface AttemptProps {
  host: string
  isNew: boolean
  onBack(): void
}

function Attempt({ host, isNew, onBack }: AttemptProps): ReactNode {
  const remote = useHost((state) => remoteNamed(state, host))
  // A link that then drops for a moment must not throw the user out of the folder they are in.
  const [hasConnected, setConnected] = useState(false)
  if (remote?.state === 'connected' && !hasConnected) setConnected(true)
  useEffect(() => {
    if (isNew) return forgetIfAbandoned(host)
    const state = remoteNamed(hostState(), host)?.state
    if (state === 'stopped' || state === 'offline') void callHost('remote.reconnect', { host })
    return undefined
  }, [host, isNew])

  if (!remote)
    return <Modal title={`Connecting to ${host}`} description="It is not among the known hosts." />
  if (!hasConnected) return <ConnectingDialog remote={remote} onBack={onBack} />
  return (
    <RemoteFolderDialog host={host} choose={(cwd) => callHost('workspace.open', { host, cwd })}>
      <SetupOptions remote={remote} />
    </RemoteFolderDialog>
  )
}

/** Picks a host, connects to it, and opens a folder there. */
export function ConnectDialog({ host }: { host?: string }): ReactNode {
  const [target, setTarget] = useState(host ? { host, isNew: false } : null)
  const [typed, setTyped] = useState('')
  if (target) return <Attempt {...target} onBack={() => setTarget(null)} />
  return (
    <DestinationDialog
      initialText={typed}
      onChosen={(chosen, isNew, text) => {
        setTyped(text)
        setTarget({ host: chosen, isNew })
      }}
    />
  )
}
