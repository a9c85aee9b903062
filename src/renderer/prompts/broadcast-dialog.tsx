import './prompts.css'
import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '../../shared/protocol/messages'
import { markOf } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { askHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { activeTab, allPanes, paneIdsIn, paneLabel } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { StatusMark } from '../panes/status-mark'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { PromptField } from '../ui/prompt-field'
import { useRequest } from '../ui/use-request'
import { closeDialog } from '../ui/view-store'
import { BROADCAST_DRAFT, type Draft, removeDraft, setDraft, useDraft } from './drafts'
import { promptRefusal } from './refusals'

interface Outcome {
  tone: 'success' | 'warning' | 'error'
  words: string
  /** Absent for a prompt that was refused. */
  promptId?: string
}

/** A prompt can be held some time after it was queued, as by a draft that Reprise then sees. */
function asItStands({ queue }: Pane, outcome: Outcome): Outcome {
  const hold = queue?.prompts.some(({ id }) => id === outcome.promptId) ? queue.hold : null
  if (!hold) return outcome
  return { tone: hold.needsUser ? 'warning' : 'success', words: `Queued. ${hold.message}` }
}

async function queueIn(pane: PaneId, { promptId, text }: Draft): Promise<Outcome> {
  try {
    await askHost('pane.prompt', { pane, promptId, text })
    return { tone: 'success', words: 'Queued.', promptId }
  } catch (error) {
    return { tone: 'error', words: messageOf(error) }
  }
}

interface RowProps {
  pane: Pane
  isChosen: boolean
  outcome: Outcome | undefined
  onChoose(isChosen: boolean): void
}

function Row({ pane, isChosen, outcome, onChoose }: RowProps): ReactNode {
  const refusal = promptRefusal(hostState(), pane)
  const shown = outcome && asItStands(pane, outcome)
  return (
    <li className="broadcast-row">
      <label className="line">
        <input
          type="checkbox"
          disabled={refusal !== null}
          checked={isChosen}
          onChange={({ target }) => onChoose(target.checked)}
        />
        <span className="clip grow">{paneLabel(hostState(), pane.id)}</span>
        <span className="aside clip">{refusal ?? folderWithHost(hostState(), pane)}</span>
        <StatusMark status={markOf(pane)} />
      </label>
      {shown && (
        <p className={`prose tone-${shown.tone}`} role="status">
          {shown.words}
        </p>
      )}
    </li>
  )
}

export function BroadcastDialog(): ReactNode {
  const panes = useHost(useShallow(allPanes))
  const draft = useDraft(BROADCAST_DRAFT)
  const [outcomes, setOutcomes] = useState<Record<PaneId, Outcome>>({})
  const { run, isBusy } = useRequest()
  const [chosen, setChosen] = useState(() => {
    const state = hostState()
    const tab = activeTab(state)
    return paneIdsIn(tab ? [tab] : []).filter((id) => state.panes[id]?.agent)
  })
  const targets = panes.filter(
    (pane) => chosen.includes(pane.id) && !promptRefusal(hostState(), pane),
  )
  const refusal = !draft?.text.trim()
    ? 'Write a prompt first.'
    : targets.length === 0
      ? 'Choose a pane.'
      : null
  const send = (): void => {
    if (refusal || !draft) return
    run(async () => {
      setOutcomes({})
      const all = await Promise.all(
        targets.map(async ({ id }) => {
          const outcome = await queueIn(id, draft)
          setOutcomes((others) => ({ ...others, [id]: outcome }))
          return { id, ...outcome }
        }),
      )
      const refused = all.filter(({ tone }) => tone === 'error').map(({ id }) => id)
      // The text stays for another try, with only the panes that lack it still chosen.
      if (refused.length > 0) setChosen(refused)
      else removeDraft(draft)
    })
  }
  return (
    <Modal
      wide
      title="Send to several panes"
      description="The prompt joins each agent's queue, and is typed when that agent is ready for it."
      buttons={
        <>
          <Button onClick={closeDialog}>Close</Button>
          <RefusableButton variant="primary" refusal={isBusy ? 'Sending…' : refusal} onClick={send}>
            Send to {countOf(targets.length, 'pane')}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        <PromptField
          label="Prompt"
          text={draft?.text ?? ''}
          onText={(text) => setDraft(BROADCAST_DRAFT, text)}
          onSubmit={send}
        />
        <ul className="rows">
          {panes.map((pane) => (
            <Row
              key={pane.id}
              pane={pane}
              isChosen={targets.includes(pane)}
              outcome={outcomes[pane.id]}
              onChoose={(isChosen) =>
                setChosen(isChosen ? [...chosen, pane.id] : chosen.filter((id) => id !== pane.id))
              }
            />
          ))}
        </ul>
      </div>
    </Modal>
  )
}
