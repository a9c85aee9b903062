// Chooses the host that keeps this machine's conversations too.
import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { showInfo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { isReachable, whyUnavailable } from '../host/per-host'
import { hostNames, workspacesOn } from '../host/selectors'
import { useHost } from '../host/store'
import { UpdateProgress } from '../remote/update-progress'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { Remarks } from '../ui/remarks'
import { useRequest } from '../ui/use-request'
import { closeDialog, openDialog } from '../ui/view-store'
import { HostChoice } from './host-choice'
import { KeptCopies } from './kept-copies'
import { Freshness } from './standby-status'

/** Null stands for every workspace, those to come included. */
function WorkspaceChoice({
  only,
  onChange,
}: {
  only: string[] | null
  onChange(only: string[] | null): void
}): ReactNode {
  const workspaces = useHost(useShallow((state) => workspacesOn(state, LOCAL_HOST)))
  return (
    <fieldset className="stack" aria-label="Workspaces">
      <label className="line">
        <input type="checkbox" checked={!only} onChange={() => onChange(only ? null : [])} />
        Every workspace
      </label>
      {only &&
        workspaces.map(({ id, name, cwd }) => (
          <label key={id} className="line" title={cwd}>
            <input
              type="checkbox"
              checked={only.includes(cwd)}
              onChange={({ target }) =>
                onChange(target.checked ? [...only, cwd] : only.filter((one) => one !== cwd))
              }
            />
            <span className="clip">{name}</span>
          </label>
        ))}
    </fieldset>
  )
}

async function turnOff(): Promise<void> {
  const pending = await askHost('standby.off', {})
  showInfo(
    pending.length > 0
      ? `Standby is off. The copies on ${pending.join(', ')} go when it is next in reach.`
      : 'Standby is off, and its copies are removed.',
  )
}

export function StandbyDialog(): ReactNode {
  const standby = useHost((state) => state.standby)
  const hosts = useHost(useShallow(hostNames))
  const remotes = hosts.filter((host) => host !== LOCAL_HOST)
  const [to, setTo] = useState(standby?.host ?? remotes[0] ?? '')
  const [only, setOnly] = useState(standby?.only ?? null)
  const tooOld = useHost((state) => whyUnavailable(state, to, 'moves.v1'))
  const isInReach = useHost((state) => isReachable(state, to))
  const { isBusy, run, problem } = useRequest()
  const isUnchanged = standby?.host === to && String(standby.only) === String(only)
  const refusalNow = (): string | null => {
    if (isUnchanged) return 'Nothing has changed.'
    if (only?.length === 0) return 'Choose a workspace.'
    return isInReach ? tooOld : `${to} is not connected.`
  }
  return (
    <Modal
      wide
      title="Standby"
      description="After each turn, a host of yours gets the conversation and its files. If this machine is lost, you carry on from there. Sign-ins and ignored files stay here."
      buttons={
        <>
          {standby && (
            <Button variant="danger" disabled={isBusy} onClick={() => run(turnOff)}>
              Turn off, and remove the copies
            </Button>
          )}
          <Button onClick={closeDialog}>Done</Button>
          {to ? (
            <RefusableButton
              variant="primary"
              refusal={refusalNow()}
              onClick={() => run(() => askHost('standby.set', { to, only: only ?? undefined }))}
            >
              {standby ? 'Change' : 'Turn on'}
            </RefusableButton>
          ) : (
            <Button variant="primary" onClick={() => openDialog({ kind: 'connect' })}>
              Connect to a host…
            </Button>
          )}
        </>
      }
    >
      <div className="form">
        {standby && (
          <div className="inset stack">
            <p className="line">
              <Freshness standby={standby} />
            </p>
            <Remarks message={null} warnings={standby.problems} />
          </div>
        )}
        {to && <HostChoice label="Keep copies on" hosts={remotes} host={to} onChoose={setTo} />}
        {to && <WorkspaceChoice only={only} onChange={setOnly} />}
        {tooOld && (
          <div className="line">
            <p className="grow prose tone-error">{tooOld}</p>
            <Button
              disabled={isBusy}
              onClick={() => run(() => askHost('remote.update', { host: to }))}
            >
              Update host
            </Button>
          </div>
        )}
        <UpdateProgress host={to} />
        {problem}
        {hosts.map((host) => (
          <KeptCopies key={host} host={host} />
        ))}
      </div>
    </Modal>
  )
}
