// Shows what a move would lack, before anything is stopped.
import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '../../shared/protocol/messages'
import type { Params } from '../../shared/protocol/methods'
import { describeDestination, type MovePlan } from '../../shared/protocol/moves'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { showError, showInfo, showWarning } from '../base/toast-store'
import { askHost } from '../host/connection'
import { isReachable, shortFolder, whyUnavailable } from '../host/per-host'
import { hostNames, paneTitle } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { UpdateProgress } from '../remote/update-progress'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { Remarks } from '../ui/remarks'
import { useAnswer } from '../ui/use-answer'
import { useRequest } from '../ui/use-request'
import { closeDialog, openDialog } from '../ui/view-store'
import { CloneField, HostChoice, hostLabel } from './host-choice'

async function move(request: Params<'pane.moveTo'>, said: string[]): Promise<void> {
  try {
    const pane = await askHost('pane.moveTo', request)
    const unsaid = pane.warnings.filter((warning) => !said.includes(warning))
    const done = `"${paneTitle(pane)}" is on ${hostLabel(pane.host)} now.`
    if (unsaid.length > 0) showWarning([done, ...unsaid].join(' '))
    else showInfo(done)
  } catch (error) {
    showError(messageOf(error))
  }
}

/** The button that would lift the plan's refusal. */
function Fix({ plan: { fix }, pane, to }: { plan: MovePlan; pane: Pane; to: string }): ReactNode {
  const { isBusy, run, problem } = useRequest()
  if (!fix) return null
  if (fix === 'install-hooks') {
    const start = (): void => openDialog({ kind: 'move', paneId: pane.id, to })
    return (
      <div className="buttons">
        <Button
          onClick={() => openDialog({ kind: 'consent', host: to, agent: pane.agent ?? '', start })}
        >
          Install hooks…
        </Button>
      </div>
    )
  }
  const host = whyUnavailable(hostState(), pane.host, 'moves.v1') ? pane.host : to
  return (
    <>
      <div className="buttons">
        <Button disabled={isBusy} onClick={() => run(() => askHost('remote.update', { host }))}>
          Update host
        </Button>
      </div>
      <UpdateProgress host={host} />
      {problem}
    </>
  )
}

function Plan({
  pane,
  hosts,
  chosen,
}: {
  pane: Pane
  hosts: [string, ...string[]]
  chosen?: string
}): ReactNode {
  const [to, setTo] = useState(chosen ?? hosts[0])
  const [cwd, setCwd] = useState('')
  const [isApproved, setApproved] = useState(false)
  const links = useHost((state) => [pane.host, to].map((host) => isReachable(state, host)).join())
  const request = { pane: pane.id, to, cwd: cwd || undefined }
  const { value: plan, failure } = useAnswer('pane.planMove', request, undefined, links)
  const folder = useHost(
    (state) => plan?.folder && shortFolder(state, { host: to, cwd: plan.folder }),
  )
  const refusals = plan?.refusals ?? (failure ? [failure] : [])
  const looking = `Looking at ${hostLabel(to)}…`
  const start = (): void => {
    closeDialog()
    void move(
      { ...request, approve: (isApproved && plan?.command) || undefined },
      plan?.warnings ?? [],
    )
  }
  const isBusy = pane.status === 'working' || pane.status === 'waiting'
  return (
    <Modal
      wide
      title={`Move "${paneTitle(pane)}"`}
      description={`Its conversation, files and queue go along${isBusy ? ', once this turn has ended' : ''}. Nothing there is overwritten.`}
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <RefusableButton
            variant="primary"
            refusal={refusals[0] ?? (plan ? null : looking)}
            onClick={start}
          >
            Move to {hostLabel(to)}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        <div className="form-row">
          <HostChoice label="To" hosts={hosts} host={to} onChoose={setTo} />
          <CloneField folder={cwd} onChange={setCwd} />
        </div>
        {!plan && !failure && (
          <p className="aside" role="status">
            {looking}
          </p>
        )}
        {refusals.map((refusal) => (
          <p key={refusal} className="prose tone-error" role="alert">
            {refusal}
          </p>
        ))}
        {plan && <Fix plan={plan} pane={pane} to={to} />}
        {plan && (
          <Remarks
            message={folder ? `It goes to ${describeDestination(plan, folder)}.` : null}
            warnings={plan.warnings}
          />
        )}
        {plan?.needsApproval && (
          <label className="inset line">
            <input
              type="checkbox"
              checked={isApproved}
              onChange={({ target }) => setApproved(target.checked)}
            />
            <span className="stack">
              Start it with the flags that it has on {pane.host}
              <code className="as-typed">{plan.command}</code>
            </span>
          </label>
        )}
      </div>
    </Modal>
  )
}

export function MoveDialog({ paneId, to }: { paneId: PaneId; to?: string }): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  const [first, ...others] = useHost(
    useShallow((state) => hostNames(state).filter((host) => host !== pane?.host)),
  )
  if (pane && first) return <Plan pane={pane} hosts={[first, ...others]} chosen={to} />
  return (
    <Modal
      title="Move to another host"
      description={
        pane ? 'There is no other host yet. Connect to one first.' : 'That pane has gone.'
      }
      buttons={
        pane && (
          <Button variant="primary" data-autofocus onClick={() => openDialog({ kind: 'connect' })}>
            Connect to a host…
          </Button>
        )
      }
    />
  )
}
