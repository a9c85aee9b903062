import { CircleAlert, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { bridge } from '../host/bridge'
import { useHostStore } from '../host/store'
import { Button } from '../ui/button'

/** Fills the window until a host has sent its state. */
export function StartupPage(): ReactNode {
  const link = useHostStore((store) => store.link)
  if (link.kind !== 'failed' && link.kind !== 'lost') {
    return (
      <main className="startup-page waiting" role="status">
        Starting…
      </main>
    )
  }
  return (
    <main className="startup-page" data-area>
      <CircleAlert className="tone-error" />
      <h1>Reprise could not start</h1>
      <p className="prose" role="alert">
        {link.kind === 'failed' ? link.message : 'Its host stopped while the window was opening.'}
      </p>
      <div className="buttons">
        <Button variant="primary" onClick={() => bridge.connect()}>
          Retry
        </Button>
        <Button onClick={() => bridge.quit()}>Quit</Button>
      </div>
    </main>
  )
}

/** Shown over panes whose host has gone. */
export function LinkBanner(): ReactNode {
  const link = useHostStore((store) => store.link)
  if (link.kind === 'connected') return null
  const messages = {
    connecting: 'Starting the host…',
    lost: 'The headless host has stopped. This window reconnects as soon as it is back.',
  }
  return (
    <div className={link.kind === 'failed' ? 'banner error' : 'banner warning'} data-area>
      <Unplug />
      <p className="grow prose" role="alert">
        {link.kind === 'failed' ? link.message : messages[link.kind]}
      </p>
      {link.kind !== 'connecting' && (
        <Button variant="primary" onClick={() => bridge.connect()}>
          {link.kind === 'lost' ? 'Start a host here' : 'Retry'}
        </Button>
      )}
    </div>
  )
}
