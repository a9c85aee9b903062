// Under a review: its comments on their way to the agent, and the steps that finish the task.
import { Ellipsis } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { GitChanges } from '../../shared/protocol/git'
import type { Pane } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { POLL_MS } from '../git/git-line'
import { Standing } from '../git/standing'
import { callHost } from '../host/connection'
import { lookAgain, useRepositories } from '../host/repositories'
import { useDrafts } from '../prompts/drafts'
import { Button, IconButton, RefusableButton } from '../ui/button'
import { ButtonMenu, type MenuEntry } from '../ui/menu'
import { useAnswer } from '../ui/use-answer'
import { openDialog } from '../ui/view-store'
import { FinishDialog, type Step } from './finish-dialog'
import { draftKeyOf, type Notes } from './use-notes'

interface FinishBarProps {
  at: { host: string; cwd: string }
  changes: GitChanges
  notes: Notes
  agent: Pane | undefined
  isShown: boolean
  /** The connection may commit, merge and remove. */
  canChange: boolean
}

export function FinishBar({
  at,
  changes,
  notes,
  agent,
  isShown,
  canChange,
}: FinishBarProps): ReactNode {
  const [step, setStep] = useState<Step | null>(null)
  const actions = useRepositories((known) => known.actions)
  const { value: all } = useAnswer(
    'git.worktrees',
    at,
    isShown ? 2 * POLL_MS.active : undefined,
    actions,
  )
  const written = useDrafts(
    (drafts) => notes.comments.filter((one) => (drafts[draftKeyOf(one)] ?? one).text.trim()).length,
  )
  const { branch, isWorktree, underWay } = changes
  const worktree = all?.find((one) => one.branch === branch)
  const { base, target, merged } = worktree ?? {}

  const remove = (): void =>
    openDialog({ kind: 'remove-worktree', place: { ...at, name: branch ?? 'this task' } })
  const noBranch = branch ? undefined : 'No branch'
  const entries = (): MenuEntry[] => [
    {
      label: base ? `Update from ${base}…` : 'Update from the base…',
      disabled: base ? undefined : 'No base',
      run: () => setStep('update'),
    },
    { label: 'Push…', disabled: noBranch, run: () => setStep('push') },
    { label: 'Open a pull request…', disabled: noBranch, run: () => setStep('pull-request') },
    ...(merged && target
      ? [{ label: `Merge into ${target} again…`, run: () => setStep('merge') }]
      : []),
    ...(underWay === 'merge'
      ? [{ label: 'Abort the merge', run: () => callHost('git.abortMerge', at).then(lookAgain) }]
      : []),
    ...(isWorktree ? ['separator' as const, { label: 'Remove worktree…', run: remove }] : []),
  ]
  return (
    <footer className="finish-bar">
      {underWay && <p className="under-way tone-warning">A {underWay} is under way</p>}
      {written > 0 && (
        <RefusableButton
          variant="primary"
          refusal={agent ? null : 'No agent works in this folder.'}
          onClick={() => notes.send(agent?.id ?? '')}
        >
          Send {countOf(written, 'comment')}
        </RefusableButton>
      )}
      <span className="line aside grow">{!underWay && <Standing worktree={worktree} />}</span>
      {canChange && worktree && (
        <>
          <Button onClick={() => setStep('commit')}>Commit…</Button>
          {target && !merged && <Button onClick={() => setStep('merge')}>Merge…</Button>}
          {merged && isWorktree && <Button onClick={remove}>Remove worktree…</Button>}
          <ButtonMenu entries={entries}>
            <IconButton icon={Ellipsis} label="More ways to finish" />
          </ButtonMenu>
        </>
      )}
      {step && worktree && (
        <FinishDialog {...{ step, at, worktree, agent, underWay }} close={() => setStep(null)} />
      )}
    </footer>
  )
}
