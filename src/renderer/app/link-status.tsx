import { CircleAlert, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { bridge } from '../host/bridge'
import { useHostStore } from '../host/store'
import { Button } from '../ui/button'

const WORDS = bridge.desktop
  ? {
      title: 'Reprise could not start',
      connecting: 'Starting the host…',
      lost: 'The headless host has stopped. This window reconnects as soon as it is back.',
      absent: 'The headless host has stopped. This window reconnects as soon as it is back.',
      reconnect: 'Start a host here',
    }
  : {
      title: 'Reprise is out of reach',
      connecting: 'Connecting…',
      lost: 'Offline. Nothing here is live, and nothing is sent, until Reprise can be reached again.',
      absent:
        'This page keeps trying. Check this device\'s connection, that the computer is awake, and that "reprise web status" says it is serving.',
      reconnect: 'Try now',
    }

/** Fills the window until a host has sent its state. */
export function StartupPage(): ReactNode {
  const link = useHostStore((store) => store.link)
  if (link.kind !== 'failed' && link.kind !== 'lost') {
    return (
      <main className="startup-page waiting" role="status">
        {WORDS.connecting}
      </main>
    )
  }
  return (
    <main className="startup-page" data-area>
      <CircleAlert className="tone-error" />
      <h1>{WORDS.title}</h1>
      <p className="prose" role="alert">
        {link.kind === 'failed' ? link.message : WORDS.absent}
      </p>
      <div className="buttons">
        <Button variant="primary" onClick={() => bridge.connect()}>
          Retry
        </Button>
        {bridge.desktop && <Button onClick={() => bridge.desktop?.quit()}>Quit</Button>}
      </div>
    </main>
  )
}

/** Shown over panes whose host has gone. */
export function LinkBanner(): ReactNode {
  const link = useHostStore((store) => store.link)
  if (link.kind === 'connected') return null
  return (
    <div className={link.kind === 'failed' ? 'banner error' : 'banner warning'} data-area>
      <Unplug />
      <p className="grow prose" role="alert">
        {link.kind === 'failed' ? link.message : WORDS[link.kind]}
      </p>
      {link.kind !== 'connecting' && (
        <Button variant="primary" onClick={() => bridge.connect()}>
          {link.kind === 'lost' ? WORDS.reconnect : 'Retry'}
        </Button>
      )}
    </div>
  )
}
