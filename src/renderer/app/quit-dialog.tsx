import { type ReactNode, useState } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { savingProblem } from '../../shared/protocol/saving'
import { type HostState, LOCAL_HOST, STOP_TIMEOUT_SECONDS } from '../../shared/protocol/state'
import type { QuitChoice } from '../../shared/window/bridge'
import { countOf } from '../base/text'
import { bridge } from '../host/bridge'
import { allPanes } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { PaneList } from '../panes/pane-list'
import { PaneLink } from '../restore/pane-link'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { Remarks } from '../ui/remarks'
import { closeDialog } from '../ui/view-store'

function choose(choice: QuitChoice): void {
  closeDialog()
  void bridge.desktop?.chooseQuit(choice)
}

function localPanes(state: HostState): Pane[] {
  return allPanes(state).filter(({ host }) => host === LOCAL_HOST)
}

function remoteNote(state: HostState): string {
  const hosts = new Set(allPanes(state).map(({ host }) => host))
  hosts.delete(LOCAL_HOST)
  const mayStop = state.remotes.filter(({ name, idleWarning }) => idleWarning && hosts.has(name))
  for (const { name } of mayStop) hosts.delete(name)
  const warnings = mayStop.map(({ name, idleWarning }) => ` ${name}: ${idleWarning}`).join('')
  if (hosts.size === 0) return warnings
  return ` Panes on ${new Intl.ListFormat('en').format(hosts)} keep running either way.${warnings}`
}

function UnsavedQuitDialog({ problem }: { problem: string }): ReactNode {
  return (
    <Modal
      title="Quit with changes that are not saved?"
      description={problem}
      buttons={
        <>
          <Button variant="danger" onClick={() => choose('stop-when-idle')}>
            Quit anyway
          </Button>
          <Button variant="primary" data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
        </>
      }
    />
  )
}

export function QuitDialog(): ReactNode {
  const [problem] = useState(() => savingProblem(hostState().notices))
  return problem ? <UnsavedQuitDialog problem={problem} /> : <WorkingQuitDialog />
}

function AtRisk({ panes }: { panes: Pane[] }): ReactNode {
  if (panes.length === 0) return null
  const heading = `If you stop, ${countOf(panes.length, 'pane')} will not come back`
  return (
    <section className="stack" aria-label="At risk">
      <strong>{heading}</strong>
      <ul className="rows">
        {panes.map((pane) => (
          <li key={pane.id} className="stack">
            <div className="line">
              <PaneLink pane={pane} />
              <span className="chip warning">At risk</span>
            </div>
            <Remarks message={pane.readiness.message} warnings={[]} />
          </li>
        ))}
      </ul>
    </section>
  )
}

function queueNote(panes: Pane[]): string {
  const count = panes.reduce((sum, { queue }) => sum + (queue?.prompts.length ?? 0), 0)
  if (count === 0) return ''
  return ` A stop keeps ${countOf(count, 'queued prompt')} for the next start, and sends none meanwhile.`
}

function Asking({ panes }: { panes: Pane[] }): ReactNode {
  const paneIds = panes.flatMap(({ id, status }) => (status === 'waiting' ? id : []))
  if (paneIds.length === 0) return null
  return (
    <section className="stack" aria-label="Asking">
      <strong>Waiting for your answer</strong>
      <PaneList paneIds={paneIds} />
      <p className="prose">A stop does not wait for your answer, and cuts the turn off.</p>
    </section>
  )
}

function WorkingQuitDialog(): ReactNode {
  const [paneIds] = useState(() =>
    localPanes(hostState()).flatMap(({ id, status }) => (status === 'working' ? id : [])),
  )
  const panes = localPanes(useHost((state) => state))
  const atRisk = panes.filter(({ readiness }) => !readiness.ready)
  const note = useHost(remoteNote)
  const allSafe =
    atRisk.length === 0 ? ' If you stop, every pane comes back at the next start.' : ''
  return (
    <Modal
      title="Quit while agents are working?"
      description={`Keep running closes only the window.${allSafe}${note}`}
      buttons={
        <>
          <Button onClick={() => choose('keep-running')}>Keep running</Button>
          <Button variant="danger" onClick={() => choose('stop-now')}>
            Stop now
          </Button>
          <Button variant="primary" data-autofocus onClick={() => choose('stop-when-idle')}>
            Stop when idle
          </Button>
        </>
      }
    >
      <div className="form">
        <AtRisk panes={atRisk} />
        <Asking panes={panes} />
        {paneIds.length > 0 && (
          <section className="stack" aria-label="Working">
            <strong>Working now</strong>
            <PaneList paneIds={paneIds} />
            <p className="prose">
              Stop when idle cuts off a turn that has not ended in {STOP_TIMEOUT_SECONDS} s, unless
              you then choose to keep waiting.{queueNote(panes)}
            </p>
          </section>
        )}
      </div>
    </Modal>
  )
}
