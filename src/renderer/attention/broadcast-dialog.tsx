import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { markOf } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { activeTab, allPanes, paneIdsIn, paneLabel } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { StatusMark } from '../panes/status-mark'
import { Button, RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { PromptField } from '../ui/prompt-field'
import { closeDialog } from '../ui/view-store'

function refusalOf({ offline, status }: Pane): string | null {
  if (offline) return 'Offline'
  // The text would answer its question, or be run by the shell that stands in for it.
  if (status === 'waiting') return 'Waiting for an answer'
  return status === 'asleep' ? 'Asleep' : null
}

export function BroadcastDialog(): ReactNode {
  const panes = useHost(useShallow(allPanes))
  const [text, setText] = useState('')
  const [chosen, setChosen] = useState(() => {
    const state = hostState()
    const tab = activeTab(state)
    return paneIdsIn(tab ? [tab] : []).filter((id) => state.panes[id]?.agent)
  })
  const targets = panes.filter((pane) => chosen.includes(pane.id) && !refusalOf(pane))
  const refusal = !text.trim()
    ? 'Write a prompt first.'
    : targets.length === 0
      ? 'Choose a pane.'
      : null
  const send = (): void => {
    if (refusal) return
    closeDialog()
    for (const { id } of targets) void callHost('pane.send', { pane: id, text, enter: true })
  }
  return (
    <Modal
      wide
      ignoresOutside
      title="Send to several panes"
      description="It is typed into each and submitted. A shell runs it as a command."
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <RefusableButton variant="primary" refusal={refusal} onClick={send}>
            Send to {countOf(targets.length, 'pane')}
          </RefusableButton>
        </>
      }
    >
      <div className="form">
        <PromptField label="Prompt" text={text} onText={setText} onSubmit={send} />
        <ul className="rows">
          {panes.map((pane) => (
            <li key={pane.id}>
              <label className="line">
                <input
                  type="checkbox"
                  disabled={refusalOf(pane) !== null}
                  checked={targets.includes(pane)}
                  onChange={({ target }) =>
                    setChosen(
                      target.checked ? [...chosen, pane.id] : chosen.filter((id) => id !== pane.id),
                    )
                  }
                />
                <span className="clip grow">{paneLabel(hostState(), pane.id)}</span>
                <span className="aside clip">
                  {refusalOf(pane) ?? folderWithHost(hostState(), pane)}
                </span>
                <StatusMark status={markOf(pane)} />
              </label>
            </li>
          ))}
        </ul>
      </div>
    </Modal>
  )
}
