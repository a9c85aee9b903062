import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '../../shared/protocol/messages'
import { type Pane, type PaneId, randomId } from '../../shared/protocol/pane'
import { showError, showWarning } from '../base/toast-store'
import { askHost } from '../host/connection'
import { agentsOn, needsConsent, onHost } from '../host/per-host'
import { hostNames, paneTitle } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { launchChoices } from '../panes/create-pane'
import { removeDraft, setDraft, useDraft } from '../prompts/drafts'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { useAnswer } from '../ui/use-answer'
import { useRequest } from '../ui/use-request'
import { closeDialog, openDialog } from '../ui/view-store'
import { CloneField, HostChoice } from './host-choice'

function Handover({ pane, chosen }: { pane: Pane; chosen?: string }): ReactNode {
  const hosts = useHost(useShallow(hostNames))
  const [to, setTo] = useState(chosen ?? pane.host)
  const [cwd, setCwd] = useState('')
  const [label, setLabel] = useState<string | null>(null)
  const agents = useHost((state) => agentsOn(state, to))
  const choices = launchChoices(agents.filter(({ takesFirstPrompt }) => takesFirstPrompt))
  const choice =
    choices.find((one) => one.label === label) ??
    choices.find(({ agent }) => agent !== pane.agent) ??
    choices[0]
  const { value: drafted, failure } = useAnswer(
    'pane.brief',
    { pane: pane.id },
    undefined,
    pane.turnsEnded,
  )
  const draftKey = `handover:${pane.id}`
  const edited = useDraft(draftKey)
  const brief = edited?.text ?? drafted ?? ''
  const { isBusy, run, problem } = useRequest()

  const refusalNow = (): string | null => {
    if (isBusy) return 'Handing over…'
    if (pane.status === 'working' || pane.status === 'waiting')
      return 'The agent is in the middle of a turn.'
    if (!choice) return `No agent is installed${onHost(to)}.`
    if (drafted === undefined) return failure ?? 'Reading the conversation…'
    return brief.trim() ? null : 'Write a brief.'
  }
  const handOver = async (): Promise<void> => {
    if (!choice) return
    const { agent, launcher } = choice
    const send = async (): Promise<void> => {
      const { warnings } = await askHost('pane.handover', {
        pane: pane.id,
        id: randomId('p'),
        to,
        cwd: (to !== pane.host && cwd) || undefined,
        agent,
        launcher,
        brief,
      })
      if (edited) removeDraft(edited)
      if (warnings.length > 0) showWarning(['The work is handed over.', ...warnings].join(' '))
    }
    if (!needsConsent(hostState(), to, agent)) return send().then(closeDialog)
    const start = (): void => void send().catch((error) => showError(messageOf(error)))
    openDialog({ kind: 'consent', host: to, agent, start })
  }
  return (
    <Modal
      wide
      ignoresOutside
      title={`Hand "${paneTitle(pane)}" over`}
      description="Another agent starts a new conversation from this brief, and can read the whole of this one in a file. This pane stays open."
      buttons={
        <>
          {edited && (
            <Button variant="quiet" onClick={() => removeDraft(edited)}>
              Draft it again
            </Button>
          )}
          <Button onClick={closeDialog}>Cancel</Button>
          <RefusableButton variant="primary" refusal={refusalNow()} onClick={() => run(handOver)}>
            {isBusy ? 'Handing over…' : 'Hand over'}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        <div className="form-row">
          <label className="stack">
            <span>Agent</span>
            <select
              className="field"
              value={choice?.label}
              onChange={({ target }) => setLabel(target.value)}
            >
              {choices.map((one) => (
                <option key={one.label}>{one.label}</option>
              ))}
            </select>
          </label>
          {hosts.length > 1 && <HostChoice label="On" hosts={hosts} host={to} onChoose={setTo} />}
          {to !== pane.host && <CloneField folder={cwd} onChange={setCwd} />}
        </div>
        <label className="stack">
          <span>Brief</span>
          <textarea
            className="field tall"
            data-autofocus
            value={brief}
            onChange={({ target }) => setDraft(draftKey, target.value)}
          />
        </label>
        {failure && (
          <p className="prose tone-error" role="alert">
            {failure}
          </p>
        )}
        {problem}
      </div>
    </Modal>
  )
}

export function HandoverDialog({ paneId, to }: { paneId: PaneId; to?: string }): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  return pane ? (
    <Handover pane={pane} chosen={to} />
  ) : (
    <Modal title="Hand over" description="That pane has gone." />
  )
}
