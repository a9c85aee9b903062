import { type ReactNode, useState } from 'react'
import { branchFor } from '../../shared/protocol/git'
import { messageOf } from '../../shared/protocol/messages'
import { randomId } from '../../shared/protocol/pane'
import type { Workspace } from '../../shared/protocol/state'
import { isPhonePage } from '../base/page-kind'
import { showError } from '../base/toast-store'
import { askHost } from '../host/connection'
import { agentsOn, needsConsent, onHost } from '../host/per-host'
import { allPanes } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { expectedSize, launchChoices, showPane } from '../panes/create-pane'
import { removeDraft, setDraft, useDraft, useDrafts } from '../prompts/drafts'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { PromptField } from '../ui/prompt-field'
import { useAnswer } from '../ui/use-answer'
import { closeDialog, isDialogShown, openDialog } from '../ui/view-store'

const LAST_CHOICE_KEY = 'task-agent'

interface TaskDraft {
  /** Each is null until the user changes it. */
  branch: string | null
  base: string | null
  choice: string | null
  setUp: boolean | null
  failure: string | null
}

/** The choices of each workspace's task that has not started. Its prompt is among the drafts. */
const unfinished = new Map<string, TaskDraft>()

/** A name that the user has not chosen must not lead to a branch that is there already. */
function unusedName(name: string, taken: string[]): string {
  let unused = name
  for (let count = 2; name && taken.includes(unused); count++) unused = `${name}-${count}`
  return unused
}

export function TaskDialog({ workspace }: { workspace: Workspace }): ReactNode {
  const { host, cwd } = workspace
  const agents = useHost((state) => agentsOn(state, host))
  const { value: plan, failure } = useAnswer('git.planTask', { host, cwd })
  const draftKey = `task:${host}:${cwd}`
  const typed = useDraft(draftKey)
  const [draft, setChoices] = useState<TaskDraft>(
    unfinished.get(draftKey) ?? {
      branch: null,
      base: null,
      choice: localStorage.getItem(LAST_CHOICE_KEY),
      setUp: null,
      failure: null,
    },
  )
  const change = (patch: Partial<TaskDraft>): void => {
    unfinished.set(draftKey, { ...draft, ...patch })
    setChoices({ ...draft, ...patch })
  }
  const choices = launchChoices(agents)
  const choice = choices.find(({ label }) => label === draft.choice) ?? choices[0]
  const prompt = typed?.text ?? ''
  const { local = [], remote = [] } = plan?.branches ?? {}
  const existing = [...new Set([...local, ...remote.map((name) => name.replace(/^[^/]+\//, ''))])]
  const branch = draft.branch ?? unusedName(branchFor(prompt), existing)
  const isExisting = existing.includes(branch)
  const base = draft.base ?? plan?.base ?? ''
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
      // A host that lists no branches cannot be told of one either.
      ...(plan?.branches && { base: draft.base ?? undefined, isExisting }),
      agent,
      launcher,
      setUp,
      prompt: prompt.trim(),
      approve: plan?.setUp?.command,
      reuse: draft.failure !== null,
    }
    const start = async (): Promise<void> => {
      unfinished.delete(draftKey)
      // It may take minutes, in which another task can be written.
      if (typed) removeDraft(typed)
      try {
        const [paneId, isFirst] = [randomId('p'), allPanes(hostState()).length === 0]
        await askHost('task.start', { ...request, paneId, size: expectedSize({}) })
        // A phone follows a new pane by its focus, which it cannot tell from others' for the first.
        if (isFirst && isPhonePage()) await showPane(paneId)
      } catch (error) {
        unfinished.set(draftKey, { ...draft, branch, failure: messageOf(error) })
        const later = useDrafts.getState()[draftKey]?.text
        setDraft(draftKey, later ? `${prompt}\n\n${later}` : prompt)
        if (isDialogShown())
          showError(`${branch} did not start. ${messageOf(error)} New task has its prompt.`)
        else openDialog({ kind: 'task', workspace })
      }
    }
    localStorage.setItem(LAST_CHOICE_KEY, label)
    closeDialog()
    if (needsConsent(hostState(), host, agent)) openDialog({ kind: 'consent', host, agent, start })
    else void start()
  }
  const problem = failure ?? draft.failure
  return (
    <Modal
      wide
      ignoresOutside
      title={`New task in ${workspace.name}${onHost(host)}`}
      description={
        isExisting
          ? `An agent gets a worktree of its own, and goes on with the branch ${branch}.`
          : `An agent gets a worktree and a branch of its own${base && `, from the last commit of ${base}`}.`
      }
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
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
          onText={(text) => setDraft(draftKey, text)}
          onSubmit={submit}
        />
        <div className="form-row">
          <label className="stack">
            <span>Branch</span>
            <input
              className="field"
              placeholder="Named after the prompt"
              list="existing-branches"
              value={branch}
              onChange={(event) => change({ branch: event.target.value })}
              onKeyDown={({ key }) => key === 'Enter' && submit()}
            />
            <datalist id="existing-branches">
              {existing.map((name) => (
                <option key={name} value={name} />
              ))}
            </datalist>
          </label>
          {plan?.branches && (
            <label className="stack">
              <span>Base</span>
              <select
                className="field"
                value={base}
                onChange={(event) => change({ base: event.target.value })}
              >
                {[...new Set([plan.base, ...local, ...remote])].map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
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
