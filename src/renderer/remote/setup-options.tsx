import { type ReactNode, useState } from 'react'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { callHost } from '../host/connection'
import { Remarks } from '../ui/remarks'

interface OptionProps {
  label: string
  isOn: boolean
  /** Why it cannot be changed. */
  refusal: string | null
  change(isOn: boolean): Promise<unknown>
}

function Option({ label, isOn, refusal, change }: OptionProps): ReactNode {
  const [wanted, setWanted] = useState<boolean | null>(null)
  const toggle = async (): Promise<void> => {
    if (wanted !== null) return
    setWanted(!isOn)
    await change(!isOn)
    setWanted(null)
  }
  return (
    <label className="setup-option">
      <input
        type="checkbox"
        checked={wanted ?? isOn}
        disabled={refusal !== null}
        onChange={toggle}
      />
      <span>
        {label} <span className="aside setup-remark">{wanted === null ? refusal : 'Working…'}</span>
      </span>
    </label>
  )
}

/** Changes on the remote that are the user's to make. Each takes effect at once, and can be undone. */
export function SetupOptions({
  remote: { name: host, state, setup, idleWarning },
}: {
  remote: RemoteInfo
}): ReactNode {
  const unknown = setup ? null : 'The host has not said how it is set up.'
  const refusal = state === 'connected' ? unknown : 'Connect first.'
  const noService =
    setup?.service === 'unsupported'
      ? 'Needs systemd or launchd user services, which this host lacks.'
      : null
  return (
    <fieldset className="setup-options stack" aria-label={`Set up ${host}`}>
      <Option
        label="Put the reprise command on its PATH"
        isOn={setup?.command ?? false}
        refusal={refusal}
        change={(command) => callHost('host.setUp', { host, command })}
      />
      <Option
        label="Restore its agents at boot, with nobody connected"
        isOn={setup?.service === 'installed'}
        refusal={noService ?? refusal}
        change={(service) => callHost('host.setUp', { host, service })}
      />
      <Remarks
        message={null}
        warnings={[...(idleWarning ? [idleWarning] : []), ...(setup?.warnings ?? [])]}
      />
    </fieldset>
  )
}
