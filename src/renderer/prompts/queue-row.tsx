import { ArrowDown, ArrowUp, Clock, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import type { QueuedPrompt } from '../../shared/protocol/queue-schemas'
import { askHost } from '../host/connection'
import { Button, IconButton } from '../ui/button'
import { PromptField } from '../ui/prompt-field'
import { clockTime } from '../ui/times'
import { useRequest } from '../ui/use-request'
import { type Draft, editDraftKey, removeDraft, setDraft, useDraft } from './drafts'
import { dropPrompt, wholePrompt } from './dropping'
import { TimeField, timeFieldValue, timeFromField } from './time-field'

type ShownPrompt = QueuedPrompt & { isCut: boolean }

interface EditorProps {
  pane: PaneId
  promptId: string
  draft: Draft
  /** The prompt left the queue while it was being edited. */
  isGone: boolean
}

function Editor({ pane, promptId, draft, isGone }: EditorProps): ReactNode {
  const { run, problem } = useRequest()
  const { text } = draft
  const save = (): void =>
    run(async () => {
      if (isGone) await askHost('pane.prompt', { pane, promptId: draft.promptId, text })
      else await askHost('queue.edit', { pane, promptId, text })
      removeDraft(draft)
    })
  return (
    <>
      <PromptField
        isCompact
        takesFocus
        label="Edit the prompt"
        text={text}
        onText={(typed) => setDraft(draft.key, typed)}
        // Enter was meant to save a change, not to send the agent a second prompt.
        onSubmit={() => isGone || save()}
      />
      {isGone ? (
        <p className="prose tone-warning" role="alert">
          This prompt was sent or dropped before your change was saved.
        </p>
      ) : null}
      {problem}
      <div className="buttons">
        <Button variant="primary" onClick={save}>
          {isGone ? 'Queue as a new prompt' : 'Save'}
        </Button>
        <Button onClick={() => removeDraft(draft)}>Discard change</Button>
      </div>
    </>
  )
}

interface RowProps {
  pane: PaneId
  promptId: string
  /** Undefined once it has left the queue. */
  prompt: ShownPrompt | undefined
  index: number
  count: number
}

function Queued({ pane, prompt, index, count }: RowProps & { prompt: ShownPrompt }): ReactNode {
  const { id: promptId, text, isCut, state, notBefore } = prompt
  const [time, setTime] = useState<string | null>(null)
  const { run, problem } = useRequest()
  const edit = (): void =>
    run(async () =>
      setDraft(editDraftKey(pane, promptId), (await wholePrompt(pane, promptId)).prompt.text),
    )
  const moveTo = (to: number): void => {
    if (to >= 0 && to < count) run(() => askHost('queue.edit', { pane, promptId, index: to }))
  }
  const saveTime = (value: string | null): void =>
    run(async () => {
      const chosen = value === null ? null : timeFromField(value)
      await askHost('queue.edit', { pane, promptId, notBefore: chosen })
      setTime(null)
    })
  return (
    <>
      <div className="queue-row">
        <p className="queue-text grow as-typed">{isCut ? `${text}…` : text}</p>
        {notBefore !== null && (
          <span className="chip accent">{clockTime(notBefore, Date.now())}</span>
        )}
        {state === 'sending' && <span className="chip accent">Sending</span>}
        {state === 'in-doubt' && <span className="chip warning">In doubt</span>}
        {state === 'queued' && (
          <div className="queue-tools">
            <IconButton icon={Pencil} label="Edit" onClick={edit} />
            <IconButton
              icon={ArrowUp}
              label="Move up"
              aria-disabled={index === 0}
              onClick={() => moveTo(index - 1)}
            />
            <IconButton
              icon={ArrowDown}
              label="Move down"
              aria-disabled={index === count - 1}
              onClick={() => moveTo(index + 1)}
            />
            <IconButton
              icon={Clock}
              label="Set a time"
              aria-expanded={time !== null}
              onClick={() => setTime(time === null ? timeFieldValue(notBefore ?? undefined) : null)}
            />
            <IconButton icon={Trash2} label="Drop" onClick={() => dropPrompt(pane, promptId)} />
          </div>
        )}
      </div>
      {time !== null && state === 'queued' && (
        <div className="buttons">
          <TimeField value={time} onValue={setTime} onSubmit={() => saveTime(time)} />
          <Button onClick={() => saveTime(time)}>Set time</Button>
          {notBefore !== null && <Button onClick={() => saveTime(null)}>Remove time</Button>}
        </div>
      )}
      {problem}
    </>
  )
}

export function QueueRow(props: RowProps): ReactNode {
  const { pane, promptId, prompt } = props
  const draft = useDraft(editDraftKey(pane, promptId))
  return (
    <li className="stack">
      {draft ? (
        <Editor pane={pane} promptId={promptId} draft={draft} isGone={!prompt} />
      ) : (
        prompt && <Queued {...props} prompt={prompt} />
      )}
    </li>
  )
}
