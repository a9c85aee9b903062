// A pane's queue, opened: its prompts, and a box for the next. It floats, so the terminal keeps its size.
import './prompts.css'
import { X } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { askHost, callHost } from '../host/connection'
import { paneLabel } from '../host/selectors'
import { useHost } from '../host/store'
import { Button, RefusableButton } from '../ui/button'
import { PromptField } from '../ui/prompt-field'
import { returnFocus } from '../ui/return-focus'
import { useKeptFocus } from '../ui/use-kept-focus'
import { useRequest } from '../ui/use-request'
import { setComposing } from '../ui/view-store'
import { editDraftKey, promptDraftKey, removeDraft, setDraft, useDraft, useDrafts } from './drafts'
import { undoDrop, useDropped } from './dropping'
import { HoldButtons } from './hold-buttons'
import { QueueRow } from './queue-row'
import { promptRefusal } from './refusals'
import { TimeField, timeFieldValue, timeFromField } from './time-field'

function Prompts({ pane: { id, queue, offline } }: { pane: Pane }): ReactNode {
  const prefix = editDraftKey(id, '')
  const edited = useDrafts(
    useShallow((drafts) =>
      Object.keys(drafts).flatMap((key) =>
        key.startsWith(prefix) ? key.slice(prefix.length) : [],
      ),
    ),
  )
  const prompts = queue?.prompts ?? []
  const ids = prompts.map((prompt) => prompt.id)
  const shown = [...edited.filter((one) => !ids.includes(one)), ...ids]
  if (shown.length === 0) return null
  return (
    <fieldset className="queue-prompts" disabled={offline}>
      <ul className="rows" aria-label="Queued prompts">
        {shown.map((promptId) => (
          <QueueRow
            key={promptId}
            pane={id}
            promptId={promptId}
            prompt={prompts[ids.indexOf(promptId)]}
            index={ids.indexOf(promptId)}
            count={ids.length}
          />
        ))}
      </ul>
    </fieldset>
  )
}

function LastDropped({ paneId }: { paneId: PaneId }): ReactNode {
  const last = useDropped(({ dropped }) => dropped.findLast(({ pane }) => pane === paneId))
  if (!last) return null
  return (
    <div className="line">
      <p className="aside grow clip" role="status">
        Dropped: {last.prompt.text.slice(0, 200)}
      </p>
      <Button onClick={() => undoDrop(last)}>Undo</Button>
    </div>
  )
}

function Composer({ pane }: { pane: Pane }): ReactNode {
  const key = promptDraftKey(pane.id)
  const draft = useDraft(key)
  const paneRefusal = useHost((state) => promptRefusal(state, pane))
  const [time, setTime] = useState<string | null>(null)
  const { run, problem } = useRequest()
  const refusal = paneRefusal ?? (draft?.text.trim() ? null : 'Write a prompt first.')
  const queue = (): void => {
    if (refusal || !draft) return
    run(async () => {
      const { promptId, text } = draft
      const notBefore = time === null ? undefined : timeFromField(time)
      await askHost('pane.prompt', { pane: pane.id, promptId, text, notBefore })
      removeDraft(draft)
      setTime(null)
    })
  }
  return (
    <div className="stack composer">
      <PromptField
        isCompact
        label="Next prompt"
        text={draft?.text ?? ''}
        onText={(text) => setDraft(key, text)}
        onSubmit={queue}
      />
      {paneRefusal && <p className="prose tone-warning">{paneRefusal}</p>}
      {problem}
      <div className="buttons">
        <RefusableButton variant="primary" refusal={refusal} onClick={queue}>
          Queue
        </RefusableButton>
        {time !== null && <TimeField value={time} onValue={setTime} onSubmit={queue} />}
        <Button variant="quiet" onClick={() => setTime(time === null ? timeFieldValue() : null)}>
          {time === null ? 'At a time…' : 'No time'}
        </Button>
      </div>
    </div>
  )
}

function Contents({ pane }: { pane: Pane }): ReactNode {
  const label = useHost((state) => paneLabel(state, pane.id))
  const root = useRef<HTMLDivElement>(null)
  useKeptFocus(root, '.composer textarea')
  const { id, queue, offline } = pane
  return (
    <div className="queue-contents" ref={root}>
      <header className="line">
        <h2 className="grow clip">Queue for {label}</h2>
        <HoldButtons pane={pane} />
        {queue && !queue.isPaused && (
          <Button
            disabled={offline}
            onClick={() => callHost('queue.pause', { pane: id, isPaused: true })}
          >
            Pause queue
          </Button>
        )}
        <Popover.Close className="icon-button" aria-label="Close the queue">
          <X />
        </Popover.Close>
      </header>
      {queue?.hold && (
        <p className={queue.hold.needsUser ? 'prose tone-warning' : 'aside'} role="status">
          {queue.hold.message}
        </p>
      )}
      <Prompts pane={pane} />
      <LastDropped paneId={id} />
      <Composer pane={pane} />
    </div>
  )
}

interface QueuePanelProps {
  paneId: PaneId
  anchor: RefObject<HTMLElement | null>
}

export function QueuePanel({ paneId, anchor }: QueuePanelProps): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  // It is drawn only while its pane has the focus, and must not open again when the focus returns.
  useEffect(() => () => setComposing(null), [])
  if (!pane) return null
  return (
    <Popover.Root open onOpenChange={() => setComposing(null)}>
      <Popover.Anchor virtualRef={anchor as RefObject<HTMLElement>} />
      <Popover.Portal>
        <Popover.Content
          className="queue-panel"
          aria-label="Queue"
          side="top"
          align="start"
          alignOffset={8}
          sideOffset={6}
          collisionPadding={8}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            returnFocus()
          }}
        >
          <Contents pane={pane} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
