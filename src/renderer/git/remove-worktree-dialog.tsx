import { type ReactNode, useState } from 'react'
import type { Workspace } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { lookAgain } from '../host/repositories'
import { useHost } from '../host/store'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { useAnswer } from '../ui/use-answer'
import { closeDialog } from '../ui/view-store'

const POLL_MS = 2000

function Lost({ heading, items }: { heading: string; items: string[] }): ReactNode {
  if (items.length === 0) return null
  return (
    <section className="inset stack">
      <h3>{heading}</h3>
      <code className="as-typed">{items.join('\n')}</code>
    </section>
  )
}

export function RemoveWorktreeDialog({
  place,
}: {
  place: Pick<Workspace, 'host' | 'cwd' | 'name'>
}): ReactNode {
  const { host, cwd, name } = place
  const folder = useHost((state) => folderWithHost(state, place))
  const [isBusy, setBusy] = useState(false)
  const { value: loss, failure } = useAnswer(
    'git.loss',
    { host, cwd },
    isBusy ? undefined : POLL_MS,
  )
  const [chosen, setChosen] = useState<boolean | null>(null)
  const { branch = null, uncommitted = [], ignored = [], unmerged = [] } = loss ?? {}
  // Commits that are nowhere else stay, unless the user says otherwise.
  const keepBranch = branch !== null && (chosen ?? unmerged.length > 0)
  const commits = keepBranch ? [] : unmerged
  const losesWork = uncommitted.length + commits.length > 0

  const remove = async (): Promise<void> => {
    setBusy(true)
    const result = await callHost('task.remove', {
      host,
      cwd,
      digest: loss?.digest ?? '',
      keepBranch,
    })
    setBusy(false)
    if (result === null) return
    closeDialog()
    lookAgain()
  }
  return (
    <Modal
      wide
      title={`Remove the worktree of ${name}?`}
      description={`${folder} is deleted, and its panes are closed. Their conversations stay in History.`}
      buttons={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          <RefusableButton
            variant="danger"
            disabled={isBusy}
            refusal={loss ? null : (failure ?? 'Looking…')}
            onClick={remove}
          >
            {losesWork ? 'Discard this work and remove' : 'Remove worktree'}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        {failure && !isBusy && <p className="prose tone-error">{failure}</p>}
        {loss && !losesWork && (
          <p className="tone-success">No commit or uncommitted work would be lost.</p>
        )}
        <Lost
          heading={`${countOf(uncommitted.length, 'file')} with uncommitted work would be lost`}
          items={uncommitted}
        />
        <Lost
          heading={`${countOf(commits.length, 'commit')} on no other branch would be lost`}
          items={commits}
        />
        <Lost heading="These, which Git ignores, go too" items={ignored} />
        {branch && (
          <label className="line">
            <input
              type="checkbox"
              checked={keepBranch}
              onChange={(event) => setChosen(event.target.checked)}
            />
            Keep the branch {branch}
            {unmerged.length > 0 && `, with its ${countOf(unmerged.length, 'unmerged commit')}`}
          </label>
        )}
      </div>
    </Modal>
  )
}
