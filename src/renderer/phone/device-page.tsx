import { type ReactNode, useEffect, useState } from 'react'
import { type OwnDevice, ROLE_WORDS } from '../../shared/protocol/web'
import { turnPushOff, turnPushOn, whyNoPush } from '../browser/notifications'
import { lookUpDevice, unpair } from '../browser/own-device'
import { useHostStore } from '../host/store'
import { Button } from '../ui/button'
import { useRequest } from '../ui/use-request'

export function DevicePage(): ReactNode {
  const [device, setDevice] = useState<OwnDevice | null>(null)
  const [isLeaving, setLeaving] = useState(false)
  const { run, isBusy, problem } = useRequest()
  const client = useHostStore((store) => store.client)
  useEffect(() => {
    // The banner tells of a host that is out of reach.
    if (client && !isBusy) lookUpDevice().then(setDevice, () => {})
  }, [client, isBusy])
  const refusal = whyNoPush()
  return (
    <section className="cover" aria-label="This device">
      <header>
        <h2>This device</h2>
      </header>
      {device && (
        <div className="phone-body">
          <div>
            <h3>{device.name}</h3>
            <p className="aside">Role: {ROLE_WORDS[device.role].toLowerCase()}</p>
          </div>
          <div className="line">
            <div className="grow">
              <h3>Notifications are {device.takesPush && !refusal ? 'on' : 'off'}</h3>
              <p className="aside">
                {refusal ?? 'They say that a pane needs you, and hold nothing of its conversation.'}
              </p>
            </div>
            {!refusal && (
              <Button
                disabled={isBusy}
                onClick={() => run(device.takesPush ? turnPushOff : turnPushOn)}
              >
                {device.takesPush ? 'Turn off' : 'Turn on'}
              </Button>
            )}
          </div>
          {problem}
          <div className="line">
            <p className="grow aside">
              {isLeaving && 'To get in again, you will need a new code from Reprise.'}
            </p>
            <Button variant="danger" onClick={() => (isLeaving ? run(unpair) : setLeaving(true))}>
              {isLeaving ? 'Unpair now' : 'Unpair…'}
            </Button>
          </div>
        </div>
      )}
    </section>
  )
}
