// The steps that finish a task, one dialog each: commit, merge, update, push and pull request.
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { conflictPrompt, type Worktree } from '../../shared/protocol/git'
import { messageOf } from '../../shared/protocol/messages'
import { type Pane, randomId } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { showError, showInfo } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { askHost } from '../host/connection'
import { lookAgain } from '../host/repositories'
import { removeDraft, setDraft, useDraft } from '../prompts/drafts'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { PromptField } from '../ui/prompt-field'
import { useAnswer } from '../ui/use-answer'

export type Step = 'commit' | 'merge' | 'update' | 'push' | 'pull-request'

interface FinishDialogProps {
  step: Step
  at: { host: string; cwd: string }
  worktree: Worktree
  agent: Pane | undefined
  /** A merge or the like that a commit would end. */
  underWay: string | null | undefined
  close(): void
}

/** What stopped a step. Either leaves the repository as it was. */
type Trouble = { conflicts: string[] } | { words: string }

function wordsFor(
  step: Step,
  { branch, base, target }: Worktree,
): [title: string, description: string, button: string] {
  switch (step) {
    case 'commit':
      return [
        `Commit to ${branch ?? 'no branch'}`,
        'Every change goes in, new files too.',
        'Commit',
      ]
    case 'merge':
      return [
        `Merge ${branch} into ${target}`,
        'A conflict or a failing hook changes nothing. Nothing is pushed.',
        'Merge',
      ]
    case 'update':
      return [
        `Update ${branch} from ${base}`,
        `${base} is merged into this branch. A conflict changes nothing.`,
        'Update',
      ]
    case 'push':
      return [`Push ${branch}`, 'Only this branch is pushed, and never by force.', 'Push']
    case 'pull-request':
      return [
        `Open a pull request for ${branch}`,
        'The branch is pushed first. The first line is the title.',
        'Push and open',
      ]
  }
}

export function FinishDialog({
  step,
  at,
  worktree,
  agent,
  underWay,
  close,
}: FinishDialogProps): ReactNode {
  const [tries, setTries] = useState(0)
  const { value: plan, failure } = useAnswer('git.planFinish', at, undefined, tries)
  const [isBusy, setBusy] = useState(false)
  const [trouble, setTrouble] = useState<Trouble | null>(null)
  const [isSquash, setSquash] = useState(false)
  const isOpen = useRef(true)
  useEffect(() => {
    isOpen.current = true
    return () => {
      isOpen.current = false
    }
  }, [])

  const { uncommitted = 0, subjects = [], remote, hasGh } = plan ?? {}
  const draftKey = `message:${at.host}:${at.cwd}`
  const draft = useDraft(draftKey)
  const describesAll = isSquash || step === 'pull-request'
  const suggested =
    describesAll && subjects.length > 0
      ? subjects.join('\n\n')
      : agent?.sessionId
        ? agent.title
        : ''
  const message = draft?.text ?? suggested
  // A merge that was resolved by keeping this side changes no file, and still needs its commit.
  const hasWork = uncommitted > 0 || Boolean(underWay)
  // What is pushed is the commits, so a push leaves other work alone.
  const commitsFirst = hasWork && step !== 'push'
  const takesMessage = commitsFirst || describesAll || step === 'commit'

  const refusalNow = (): string | null => {
    if (!plan) return failure ?? 'Looking at the repository…'
    if (step === 'commit' && !hasWork) return 'There is nothing to commit.'
    if ((step === 'push' || step === 'pull-request') && !remote)
      return 'This repository has no remote to push to.'
    if (step === 'pull-request' && !hasGh) return "GitHub's command, gh, is not installed there."
    return takesMessage && !message.trim() ? 'Write a message.' : null
  }

  /** @returns what to say of it, or the conflicts that stopped it */
  const perform = async (): Promise<string | string[]> => {
    if (commitsFirst) {
      await askHost('git.commit', { ...at, message })
      // Its words are used up, even if the next step fails.
      if (draft && !describesAll) removeDraft(draft)
    }
    if (step === 'commit')
      return `Committed ${underWay ? `the ${underWay}` : countOf(uncommitted, 'file')}.`
    if (step === 'push') return `Pushed to ${await askHost('git.push', at)}.`
    if (step === 'pull-request') {
      const [title = '', ...body] = message.trim().split('\n')
      const address = await askHost('git.pullRequest', {
        ...at,
        title,
        body: body.join('\n').trim(),
      })
      await bridge.openLink(address)
      return `The pull request is at ${address}`
    }
    const { branch, conflicts, isChanged } = await (step === 'update'
      ? askHost('git.update', at)
      : askHost('git.merge', { ...at, squash: isSquash, message: isSquash ? message : undefined }))
    if (conflicts.length > 0) return conflicts
    if (!isChanged) return 'There was nothing to merge.'
    return step === 'update' ? `Updated from ${branch}.` : `Merged into ${branch}.`
  }

  const handOver = async (): Promise<string> => {
    const queue = (text: string): Promise<unknown> =>
      askHost('pane.prompt', { pane: agent?.id ?? '', promptId: randomId('q'), text })
    if (trouble && 'words' in trouble) {
      await queue(
        `I tried to finish your work, and git refused. Fix the cause, and do not bypass any hook.\n\n${trouble.words}`,
      )
      return 'The agent has been asked to fix it.'
    }
    // A task from a remote's branch is merged into the local one, and has met the conflict there.
    const from = step === 'merge' ? (worktree.target ?? undefined) : undefined
    const merging = await askHost('git.update', { ...at, from, keepsConflicts: true })
    if (merging.conflicts.length === 0) return `Updated from ${merging.branch}, with no conflict.`
    await queue(conflictPrompt(merging)).catch(async (error: unknown) => {
      await askHost('git.abortMerge', at)
      throw error
    })
    return 'The agent has been asked to resolve the conflicts.'
  }

  const run = async (work: typeof perform): Promise<void> => {
    if (isBusy) return
    setBusy(true)
    try {
      const outcome = await work()
      if (typeof outcome !== 'string') {
        if (!isOpen.current)
          showError(`Nothing was merged. These files conflict: ${outcome.join(', ')}`)
        return setTrouble({ conflicts: outcome })
      }
      if (draft && work === perform && describesAll) removeDraft(draft)
      showInfo(outcome)
      if (isOpen.current) close()
    } catch (error) {
      if (!isOpen.current) showError(messageOf(error))
      setTrouble({ words: messageOf(error) })
    } finally {
      setBusy(false)
      setTries(tries + 1)
      lookAgain()
    }
  }
  const submit = (): void => void (refusalNow() === null && run(perform))

  const [title, description, button] = wordsFor(step, worktree)
  const canHandOver =
    agent && trouble && ('conflicts' in trouble || trouble.words.startsWith('git commit'))
  return (
    <Modal
      wide
      ignoresOutside
      {...{ title, description }}
      onClose={close}
      buttons={
        <>
          <Button onClick={close}>{isBusy ? 'Hide' : 'Cancel'}</Button>
          {canHandOver && (
            <Button disabled={isBusy} onClick={() => run(handOver)}>
              Hand to the agent
            </Button>
          )}
          <RefusableButton
            variant="primary"
            refusal={refusalNow()}
            disabled={isBusy}
            onClick={submit}
          >
            {isBusy
              ? 'Running git…'
              : commitsFirst && step !== 'commit'
                ? `Commit and ${button.toLowerCase()}`
                : button}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        {step === 'merge' && (
          <label className="line">
            <input
              type="checkbox"
              checked={isSquash}
              onChange={({ target }) => setSquash(target.checked)}
            />
            Squash into one commit
          </label>
        )}
        {takesMessage && (
          <PromptField
            takesFocus
            label="Message"
            text={message}
            onText={(text) => setDraft(draftKey, text)}
            onSubmit={submit}
          />
        )}
        {plan && (
          <p className="aside">
            {uncommitted > 0 && `${countOf(uncommitted, 'file')} with uncommitted changes. `}
            {worktree.base && `${countOf(subjects.length, 'commit')} since ${worktree.base}.`}
          </p>
        )}
        {commitsFirst && (agent?.status === 'working' || agent?.status === 'waiting') && (
          <p className="tone-warning">The agent is in mid-turn, so its work may be half done.</p>
        )}
        {trouble && (
          <section className="inset stack" role="alert">
            {'conflicts' in trouble && (
              <h3 className="tone-warning">These files conflict, so nothing was merged</h3>
            )}
            <code className="as-typed git-words">
              {'words' in trouble ? trouble.words : trouble.conflicts.join('\n')}
            </code>
          </section>
        )}
      </div>
    </Modal>
  )
}
