import { ExternalLink, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { Button, IconButton, RefusableButton } from '../ui/button'

const MAX_PORT = 65_535

function openInBrowser(port: number): void {
  bridge.desktop
    ?.openLocalPort(port)
    .catch((error) => showError(`No browser opened http://localhost:${port}. ${messageOf(error)}`))
}

interface PortForwardsProps {
  remote: RemoteInfo
  takesFocus?: boolean
}

export function PortForwards({ remote, takesFocus }: PortForwardsProps): ReactNode {
  const { name: host, state, forwards } = remote
  const [text, setText] = useState('')
  const port = /^\d+$/.test(text.trim()) ? Number(text) : 0
  const badPort = port >= 1 && port <= MAX_PORT ? null : `Type a port from 1 to ${MAX_PORT}.`
  const refusal = state === 'connected' ? badPort : 'Connect first.'

  const forward = async (): Promise<void> => {
    if (refusal) return showError(refusal)
    const made = await callHost('remote.forward', { host, port })
    if (!made) return
    setText('')
    openInBrowser(made.localPort)
  }
  return (
    <div className="stack">
      {forwards.map(({ remotePort, localPort }) => (
        <div key={remotePort} className="port-line">
          <code>{remotePort} →</code>
          <Button variant="quiet" onClick={() => openInBrowser(localPort)}>
            localhost:{localPort} <ExternalLink />
          </Button>
          <IconButton
            icon={X}
            label={`Stop forwarding ${remotePort}`}
            onClick={() => callHost('remote.unforward', { host, port: remotePort })}
          />
        </div>
      ))}
      <div className="port-line">
        <input
          className="field"
          inputMode="numeric"
          aria-label={`Port on ${host}`}
          placeholder="Port"
          data-autofocus={takesFocus}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && forward()}
        />
        <RefusableButton refusal={refusal} onClick={forward}>
          Forward and open
        </RefusableButton>
      </div>
    </div>
  )
}
