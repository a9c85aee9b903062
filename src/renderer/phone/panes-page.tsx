import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { markOf } from '../../shared/protocol/needs'
import type { Workspace } from '../../shared/protocol/state'
import { folderWithHost, isReachable } from '../host/per-host'
import { agentName, allWorkspaces, paneIdsIn, panesWithIds, paneTitle } from '../host/selectors'
import { hostState, useHost, useMay } from '../host/store'
import { StatusMark, StatusWords } from '../panes/status-mark'
import { Button } from '../ui/button'
import { openDialog } from '../ui/view-store'
import { goToPane } from './route'

function WorkspacePanes({ workspace }: { workspace: Workspace }): ReactNode {
  const panes = useHost(useShallow((state) => panesWithIds(state, paneIdsIn(workspace.tabs))))
  const folder = useHost((state) => folderWithHost(state, workspace))
  const isInReach = useHost((state) => isReachable(state, workspace.host))
  const mayStart = useMay('everything') && isInReach
  return (
    <section aria-label={workspace.name}>
      <div className="line">
        <div className="grow">
          <h3 className="clip">{workspace.name}</h3>
          <p className="aside clip">{folder}</p>
        </div>
        {mayStart && (
          <Button onClick={() => openDialog({ kind: 'task', workspace })}>New task</Button>
        )}
      </div>
      <ul>
        {panes.map((pane) => (
          <li key={pane.id}>
            <button type="button" className="phone-row" onClick={() => goToPane(pane.id)}>
              <StatusMark status={markOf(pane)} />
              <span className="grow clip">{paneTitle(pane)}</span>
              <span className="aside">{agentName(hostState(), pane.agent)}</span>
              {pane.agent && <StatusWords status={markOf(pane)} />}
            </button>
          </li>
        ))}
      </ul>
    </section>
  )
}

export function PanesPage(): ReactNode {
  const workspaces = useHost(useShallow(allWorkspaces))
  return (
    <section className="cover" aria-label="Panes">
      <header>
        <h2>Panes</h2>
      </header>
      <div className="phone-body">
        {workspaces.map((workspace) => (
          <WorkspacePanes key={workspace.id} workspace={workspace} />
        ))}
        {workspaces.length === 0 && <p className="aside">No folder is open in Reprise.</p>}
      </div>
    </section>
  )
}
