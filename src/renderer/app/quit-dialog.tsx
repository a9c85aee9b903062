import { type ReactNode, useState } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { savingProblem } from '../../shared/protocol/saving'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import type { QuitChoice } from '../../shared/window/bridge'
import { countOf } from '../base/text'
import { bridge } from '../host/bridge'
import { allPanes } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { PaneList } from '../panes/pane-list'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'

function choose(choice: QuitChoice): void {
  closeDialog()
  void bridge.chooseQuit(choice)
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

function WorkingQuitDialog(): ReactNode {
  const [paneIds] = useState(() =>
    localPanes(hostState()).flatMap(({ id, status }) => (status === 'working' ? id : [])),
  )
  const atRisk = useHost(
    (state) => localPanes(state).filter((pane) => !pane.readiness.ready).length,
  )
  const note = useHost(remoteNote)
  const afterStop =
    atRisk === 0 ? 'every pane comes back' : `${countOf(atRisk, 'pane')} will not come back`
  return (
    <Modal
      title="Quit while agents are working?"
      description={`Keep running closes only the window. If you stop, ${afterStop} at the next start.${note}`}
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
      <PaneList paneIds={paneIds} />
    </Modal>
  )
}
