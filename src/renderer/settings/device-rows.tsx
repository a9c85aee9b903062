// Serving the workspace to browsers, pairing a device, and the list of those that are paired.
import { lazy, type ReactNode, Suspense, useState } from 'react'
import type { Result } from '../../shared/protocol/methods'
import { DEVICE_ROLES, type DeviceRole } from '../../shared/protocol/roles'
import { type Device, ROLE_WORDS } from '../../shared/protocol/web'
import { askHost } from '../host/connection'
import { Button } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'
import { clockTime, duration } from '../ui/times'
import { useAnswer } from '../ui/use-answer'
import { useNow } from '../ui/use-now'
import { useRequest } from '../ui/use-request'
import { Words } from './fields'

const QrCode = lazy(async () => ({ default: (await import('./qr-code')).QrCode }))

const LOOK_EVERY_MS = 1000

type Run = (request: () => Promise<unknown>) => void

function Offer({
  offer: { url, code, expiresAt, isLoopback },
}: {
  offer: Result<'web.pair'>
}): ReactNode {
  const left = expiresAt - useNow(1000)
  if (left <= 0) return <p className="setting-problem aside">That code has expired.</p>
  return (
    <div className="pairing-offer">
      <Suspense>
        <QrCode text={url} />
      </Suspense>
      <div className="stack grow">
        <p className="prose">
          Scan this, or open the link on the device. It works once, for the next {duration(left)}.
        </p>
        <code className="as-typed">{url}</code>
        <p className="prose">
          Or type the code there: <code>{code}</code>
        </p>
        {isLoopback && (
          <p className="prose tone-warning">
            Only this machine can open that address. For a phone, give the address of your tunnel
            above.
          </p>
        )}
        <div className="buttons">
          <Button onClick={() => copyAndSay(url, 'Link')}>Copy link</Button>
        </div>
      </div>
    </div>
  )
}

function PairRow({ run }: { run: Run }): ReactNode {
  const [role, setRole] = useState<DeviceRole>('everything')
  const [offer, setOffer] = useState<Result<'web.pair'> | null>(null)
  const choose = (chosen: DeviceRole): void => {
    setRole(chosen)
    setOffer(null)
  }
  return (
    <li>
      <div className="setting">
        <Words
          label="Pair a device"
          hint={
            role === 'watch'
              ? 'It can read every pane and conversation.'
              : 'It can have programs run here, as you.'
          }
        />
        <select
          className="field"
          aria-label="Role"
          value={role}
          onChange={({ target }) => choose(target.value as DeviceRole)}
        >
          {DEVICE_ROLES.map((one) => (
            <option key={one} value={one}>
              {ROLE_WORDS[one]}
            </option>
          ))}
        </select>
        <Button
          variant="primary"
          onClick={() => run(() => askHost('web.pair', { role }).then(setOffer))}
        >
          Pair
        </Button>
      </div>
      {offer && <Offer offer={offer} />}
    </li>
  )
}

function DeviceRow({ device, run }: { device: Device; run: Run }): ReactNode {
  const { id, name, role, isConnected, lastSeenAt, takesPush, pushProblem } = device
  const seen = isConnected ? 'connected now' : `last seen ${clockTime(lastSeenAt, Date.now())}`
  return (
    <li aria-label={name}>
      <div className="setting">
        <Words
          label={name}
          hint={[ROLE_WORDS[role], seen, takesPush && 'gets notifications']
            .filter(Boolean)
            .join(' · ')}
        />
        <Button variant="danger" onClick={() => run(() => askHost('web.revoke', { device: id }))}>
          Revoke
        </Button>
      </div>
      {pushProblem && (
        <p className="setting-problem prose tone-warning">
          Its last notification was not delivered. {pushProblem}
        </p>
      )}
    </li>
  )
}

interface OptionRowProps {
  label: string
  hint: string
  value: string
  placeholder?: string
  onChange(typed: string): void
}

function OptionRow({ label, hint, value, placeholder, onChange }: OptionRowProps): ReactNode {
  const save = (typed: string): void => {
    if (typed.trim() !== value) onChange(typed.trim())
  }
  return (
    <li>
      <label className="setting">
        <Words label={label} hint={hint} />
        <input
          key={value}
          className="field"
          placeholder={placeholder}
          defaultValue={value}
          onBlur={({ target }) => save(target.value)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && save(currentTarget.value)}
        />
      </label>
    </li>
  )
}

async function serveOn(port: string): Promise<void> {
  if (!/^\d{1,5}$/.test(port)) throw new Error(`"${port}" is not the number of a port.`)
  await askHost('web.start', { port: Number(port) })
}

export function DeviceRows(): ReactNode {
  const { run, isBusy, problem } = useRequest()
  const { value: status, failure } = useAnswer('web.status', {}, LOOK_EVERY_MS, isBusy)
  if (!status)
    return (
      <li>
        <p className="setting aside">{failure ?? 'Looking…'}</p>
      </li>
    )
  const { isOn, url, options, devices } = status
  const lastPairedAt = Math.max(0, ...devices.map(({ pairedAt }) => pairedAt))
  return (
    <>
      <li>
        <label className="setting">
          <Words
            label="Serve browsers and phones"
            hint={
              url
                ? `On ${options.listen}, port ${options.port}. Only paired devices get in.`
                : 'Only paired devices get in.'
            }
          />
          <input
            type="checkbox"
            checked={isOn}
            onChange={() => run(() => askHost(isOn ? 'web.stop' : 'web.start', {}))}
          />
        </label>
        {status.problem && <p className="setting-problem prose tone-error">{status.problem}</p>}
        {problem && <div className="setting-problem">{problem}</div>}
      </li>
      {(isOn || problem) && (
        <OptionRow
          label="Port"
          hint="A browser is paired for one address, port included."
          value={String(options.port)}
          onChange={(port) => run(() => serveOn(port))}
        />
      )}
      {isOn && (
        <OptionRow
          label="Address from outside"
          hint="Of your tunnel or proxy, such as Tailscale Serve."
          placeholder="https://…"
          value={options.url ?? ''}
          onChange={(typed) => run(() => askHost('web.start', { url: typed || null }))}
        />
      )}
      {/* The key puts away a code that has been used, or whose address no longer holds. */}
      {url && <PairRow key={`${url} ${lastPairedAt}`} run={run} />}
      {devices.map((device) => (
        <DeviceRow key={device.id} device={device} run={run} />
      ))}
    </>
  )
}
