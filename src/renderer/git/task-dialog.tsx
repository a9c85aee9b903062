import { type ReactNode, useState } from 'react'
import { branchFor } from '../../shared/protocol/git'
import { messageOf } from '../../shared/protocol/messages'
import { randomId } from '../../shared/protocol/pane'
import type { Workspace } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { askHost } from '../host/connection'
import { agentsOn, needsConsent, onHost } from '../host/per-host'
import { hostState, useHost } from '../host/store'
import { expectedSize, launchChoices } from '../panes/create-pane'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { PromptField } from '../ui/prompt-field'
import { useAnswer } from '../ui/use-answer'
import { closeDialog, isDialogShown, openDialog } from '../ui/view-store'

const LAST_CHOICE_KEY = 'task-agent'

interface TaskDraft {
  prompt: string
  /** Each is null until the user changes it. */
  branch: string | null
  choice: string | null
  setUp: boolean | null
  failure: string | null
}

/** A task that could not start is kept, so that its prompt is not lost. */
let unfinished: TaskDraft | null = null

export function TaskDialog({ workspace }: { workspace: Workspace }): ReactNode {
  const { host, cwd } = workspace
  const agents = useHost((state) => agentsOn(state, host))
  const { value: plan, failure } = useAnswer('git.planTask', { host, cwd })
  const [draft, setDraft] = useState<TaskDraft>(
    unfinished ?? {
      prompt: '',
      branch: null,
      choice: localStorage.getItem(LAST_CHOICE_KEY),
      setUp: null,
      failure: null,
    },
  )
  const change = (patch: Partial<TaskDraft>): void => setDraft({ ...draft, ...patch })
  const choices = launchChoices(agents)
  const choice = choices.find(({ label }) => label === draft.choice) ?? choices[0]
  const { prompt } = draft
  const branch = draft.branch ?? branchFor(prompt)
  const setUp = draft.setUp ?? plan?.setUp?.approved ?? false

  const refusalNow = (): string | null => {
    if (!plan) return failure ?? 'Looking at the repository…'
    if (!choice) return `No agent is installed${onHost(host)}.`
    if (!branch) return 'Write a prompt, or name the branch.'
    const takesPrompt = agents.some(
      ({ id, takesFirstPrompt }) => id === choice.agent && takesFirstPrompt,
    )
    return prompt.trim() && !takesPrompt
      ? `${choice.label} cannot be given a prompt as it starts.`
      : null
  }
  const refusal = refusalNow()

  const submit = (): void => {
    if (refusal || !choice) return
    const { agent, launcher, label } = choice
    const request = {
      host,
      cwd,
      branch,
      agent,
      launcher,
      setUp,
      prompt: prompt.trim(),
      approve: plan?.setUp?.command,
      reuse: draft.failure !== null,
    }
    const start = async (): Promise<void> => {
      unfinished = null
      try {
        await askHost('task.start', { ...request, paneId: randomId('p'), size: expectedSize({}) })
      } catch (error) {
        unfinished = { ...draft, failure: messageOf(error) }
        if (isDialogShown())
          showError(`${branch} did not start. ${messageOf(error)} New task has its prompt.`)
        else openDialog({ kind: 'task', workspace })
      }
    }
    localStorage.setItem(LAST_CHOICE_KEY, label)
    closeDialog()
    unfinished = draft
    if (needsConsent(hostState(), host, agent)) openDialog({ kind: 'consent', host, agent, start })
    else void start()
  }
  const cancel = (): void => {
    unfinished = null
    closeDialog()
  }
  const problem = failure ?? draft.failure
  return (
    <Modal
      wide
      ignoresOutside
      onClose={cancel}
      title={`New task in ${workspace.name}${onHost(host)}`}
      description={`An agent gets a worktree and a branch of its own${plan ? `, from the last commit of ${plan.base}` : ''}.`}
      buttons={
        <>
          <Button onClick={cancel}>Cancel</Button>
          <RefusableButton variant="primary" refusal={refusal} onClick={submit}>
            Start task
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        <PromptField
          label="Prompt"
          text={prompt}
          onText={(text) => change({ prompt: text })}
          onSubmit={submit}
        />
        <div className="form-pair">
          <label className="stack">
            <span>Branch</span>
            <input
              className="field"
              placeholder="Named after the prompt"
              value={branch}
              onChange={(event) => change({ branch: event.target.value })}
              onKeyDown={({ key }) => key === 'Enter' && submit()}
            />
          </label>
          <label className="stack">
            <span>Agent</span>
            <select
              className="field"
              value={choice?.label}
              onChange={(event) => change({ choice: event.target.value })}
            >
              {choices.map(({ label }) => (
                <option key={label}>{label}</option>
              ))}
            </select>
          </label>
        </div>
        {plan?.setUp && (
          <label className="inset line">
            <input
              type="checkbox"
              checked={setUp}
              onChange={(event) => change({ setUp: event.target.checked })}
            />
            <span className="stack">
              {plan.setUp.approved
                ? "Run the repository's set-up command first"
                : "Approve the repository's set-up command, and run it first"}
              <code className="as-typed">{plan.setUp.command}</code>
            </span>
          </label>
        )}
        {problem && (
          <p className="prose tone-error" role="alert">
            {problem}
          </p>
        )}
      </div>
    </Modal>
  )
}
