import type { ReactNode } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { showInfo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { paneLabel } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { promptDraftKey, removeDraft, setDraft, useDraft } from '../prompts/drafts'
import { promptRefusal } from '../prompts/refusals'
import { Button } from '../ui/button'
import { PromptField } from '../ui/prompt-field'
import { useRequest } from '../ui/use-request'

export function ReplyBox({ pane }: { pane: Pane }): ReactNode {
  const key = promptDraftKey(pane.id)
  const draft = useDraft(key)
  const refusal = useHost((state) => promptRefusal(state, pane))
  const { run, problem } = useRequest()
  const send = (): void => {
    if (!draft?.text.trim() || refusal) return
    run(async () => {
      const { promptId, text } = draft
      const reply = { pane: pane.id, promptId, text, isReply: true }
      const { hold } = await askHost('pane.prompt', reply)
      removeDraft(draft)
      showInfo(`Reply queued for ${paneLabel(hostState(), pane.id)}. ${hold?.message ?? ''}`.trim())
      await askHost('pane.seen', { pane: pane.id })
    })
  }
  // The entry itself says that a host is out of reach.
  const reason = refusal && !pane.offline && <p className="aside">{refusal}</p>
  if (refusal && !draft?.text) return reason
  return (
    <>
      <div className="reply-box">
        <PromptField
          isCompact
          label="Reply"
          text={draft?.text ?? ''}
          onText={(text) => setDraft(key, text)}
          onSubmit={send}
        />
        {draft?.text.trim() && (
          <Button variant="primary" disabled={refusal !== null} onClick={send}>
            Send
          </Button>
        )}
      </div>
      {reason}
      {problem}
    </>
  )
}
