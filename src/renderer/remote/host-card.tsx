import { Check, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RemoteInfo } from '../../shared/protocol/remote'
import type { HostInfo } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { Button, RefusableButton } from '../ui/button'
import { LinkMark } from './link-mark'
import { LinkProgress } from './link-progress'
import { PortForwards } from './port-forwards'
import { SetupOptions } from './setup-options'

function Capabilities({ present, missing }: { present: string[]; missing: string[] }): ReactNode {
  return (
    <details open={missing.length > 0}>
      <summary>
        {present.length} present,{' '}
        <span className={missing.length > 0 ? 'tone-warning' : undefined}>
          {missing.length || 'none'} missing
        </span>
      </summary>
      <ul className="capabilities">
        {missing.map((capability) => (
          <li key={capability}>
            <X className="tone-warning" role="img" aria-label="Missing" />
            <code>{capability}</code>
          </li>
        ))}
        {present.map((capability) => (
          <li key={capability}>
            <Check className="tone-success" role="img" aria-label="Present" />
            <code>{capability}</code>
          </li>
        ))}
      </ul>
    </details>
  )
}

function Facts({ remote, info }: { remote: RemoteInfo; info: HostInfo }): ReactNode {
  const { state, roundTripMs, missingCapabilities } = remote
  const ownVersion = useHost((now) => now.info.version)
  const isMeasured = state === 'connected' && roundTripMs !== null
  return (
    <dl className="host-facts">
      <dt>Version</dt>
      <dd>
        {info.version} on {info.platform}{' '}
        {info.version !== ownVersion && (
          <span className="aside">(this machine has {ownVersion})</span>
        )}
      </dd>
      <dt>Round trip</dt>
      <dd>{isMeasured ? `${Math.max(1, Math.round(roundTripMs))} ms` : 'Not measured'}</dd>
      <dt>Capabilities</dt>
      <dd>
        <Capabilities present={info.capabilities} missing={missingCapabilities} />
      </dd>
      <dt>Ports</dt>
      <dd>
        <PortForwards remote={remote} />
      </dd>
      <dt>Setup</dt>
      <dd>
        <SetupOptions remote={remote} />
      </dd>
    </dl>
  )
}

function Actions({
  remote: { name: host, state, updateRefusal, idleWarning },
}: {
  remote: RemoteInfo
}): ReactNode {
  const [isRemoving, setRemoving] = useState(false)
  if (isRemoving) {
    return (
      <div className="line inset">
        <p className="grow prose" role="alert">
          Forget {host} and its workspaces here?{' '}
          {idleWarning ? 'Its agents stop when it shuts down.' : 'Its agents keep running there.'}
        </p>
        <Button autoFocus onClick={() => setRemoving(false)}>
          Keep
        </Button>
        <Button variant="danger" onClick={() => callHost('remote.remove', { host })}>
          Remove host
        </Button>
      </div>
    )
  }
  return (
    <div className="buttons">
      <Button onClick={() => callHost('remote.reconnect', { host })}>Reconnect</Button>
      <RefusableButton
        refusal={state === 'stopped' ? 'It is not connected.' : null}
        onClick={() => callHost('remote.disconnect', { host })}
      >
        Disconnect
      </RefusableButton>
      <RefusableButton
        refusal={updateRefusal}
        hint="Waits for working agents, restarts the host on this version, and restores its panes."
        onClick={() => callHost('remote.update', { host })}
      >
        Update host
      </RefusableButton>
      <span className="grow" />
      <Button variant="danger" onClick={() => setRemoving(true)}>
        Remove…
      </Button>
    </div>
  )
}

export function HostCard({ remote }: { remote: RemoteInfo }): ReactNode {
  const { name, destination, state, info } = remote
  return (
    <li className="host-card" aria-label={name}>
      <div className="line">
        <strong className="clip">{name}</strong>
        <span className="aside grow clip">{destination !== name && destination}</span>
        <LinkMark state={state} withWords />
      </div>
      <Actions remote={remote} />
      <LinkProgress remote={remote} />
      {info && <Facts remote={remote} info={info} />}
    </li>
  )
}
