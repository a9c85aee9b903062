import type { ReactNode } from 'react'
import type { LinkState } from '../../shared/protocol/remote'
import { callHost } from '../host/connection'
import { remoteNamed } from '../host/per-host'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { openDialog } from '../ui/view-store'
import { LinkMark } from './link-mark'
import { NextTry, SignInWait } from './link-progress'

const HEADLINES: Record<LinkState, (host: string) => string> = {
  connecting: (host) => `Connecting to ${host}…`,
  connected: (host) => `Catching up with ${host}…`,
  stalled: (host) => `${host} is not answering.`,
  updating: (host) => `Updating Reprise on ${host}…`,
  offline: (host) => `${host} is offline.`,
  stopped: (host) => `Disconnected from ${host}.`,
}

/** Floats over the pane's last screen, so that the terminal keeps its size. */
export function OfflineNote({ host }: { host: string }): ReactNode {
  const state = useHost((now) => remoteNamed(now, host)?.state ?? 'stopped')
  const retryAt = useHost((now) => remoteNamed(now, host)?.retryAt)
  // A link that is not tried again waits for the user, who has to see why.
  const reason = useHost((now) => state === 'stopped' && remoteNamed(now, host)?.message)
  const words = useHost((now) => remoteNamed(now, host)?.progress?.waiting?.words)
  return (
    <aside className="offline-note" aria-label="Offline" data-area>
      <LinkMark state={state} />
      <p className="grow">
        <span role="status">{HEADLINES[state](host)}</span>{' '}
        <span className="aside">Keys are not sent.</span>{' '}
        {state === 'offline' && retryAt && <NextTry at={retryAt} />}
        {reason && <span className="offline-reason">{reason.split('\n')[0]}</span>}
      </p>
      <div className="buttons">
        {words !== undefined && (
          <Button onClick={() => callHost('remote.disconnect', { host })}>Cancel</Button>
        )}
        {state !== 'updating' && words === undefined && (
          <Button onClick={() => callHost('remote.reconnect', { host })}>Reconnect</Button>
        )}
        <Button variant="quiet" onClick={() => openDialog({ kind: 'hosts' })}>
          Details
        </Button>
      </div>
      {words !== undefined && <SignInWait words={words} />}
    </aside>
  )
}
