// Shows what a repository's layout would run, before any of it runs.
import type { ReactNode } from 'react'
import type { Workspace } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { withVisibleControls } from '../base/visible-controls'
import { askHost } from '../host/connection'
import { shortFolder } from '../host/per-host'
import { agentName } from '../host/selectors'
import { hostState } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { useAnswer } from '../ui/use-answer'
import { useRequest } from '../ui/use-request'
import { closeDialog } from '../ui/view-store'

export function LayoutDialog({
  workspace: { id: workspaceId, host, cwd, name },
}: {
  workspace: Workspace
}): ReactNode {
  const { run, isBusy, problem } = useRequest()
  const { value: plan, failure } = useAnswer('git.layout', { host, cwd }, undefined, isBusy)
  const { panes = [], approved, digest } = plan ?? {}
  const open = async (): Promise<void> => {
    const problems = await askHost('workspace.openLayout', { workspaceId, approve: digest })
    closeDialog()
    for (const one of problems) showError(one)
  }
  const none = plan ? 'This repository has no "layout" in a .reprise.json.' : 'Looking…'
  return (
    <Modal
      title={`Open the layout of ${name}?`}
      description={
        panes.length > 0
          ? `Its .reprise.json describes these panes.${approved ? '' : ' They run as you, so approve them only if you trust the repository.'}`
          : (failure ?? none)
      }
      buttons={
        <>
          <Button onClick={closeDialog}>Not now</Button>
          {panes.length > 0 && (
            <Button variant="primary" disabled={isBusy} onClick={() => run(open)}>
              {approved ? 'Open' : 'Approve and open'}
            </Button>
          )}
        </>
      }
    >
      <ul className="rows">
        {panes.map(({ agent = null, line, cwd: folder, problem: fault }, index) => (
          <li key={index} className="layout-row">
            {line ? (
              <code className="as-typed">{withVisibleControls(line)}</code>
            ) : (
              agentName(hostState(), agent)
            )}
            <p className="aside">in {shortFolder(hostState(), { host, cwd: folder })}</p>
            {fault && <p className="layout-fault">It will not start. {fault}</p>}
          </li>
        ))}
      </ul>
      {problem}
    </Modal>
  )
}
