import type { ReactNode } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { showInfo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { paneLabel } from '../host/selectors'
import { hostState, useHost, useHostStore } from '../host/store'
import { promptDraftKey, removeDraft, setDraft, useDraft } from '../prompts/drafts'
import { promptRefusal } from '../prompts/refusals'
import { Button } from '../ui/button'
import { PromptField } from '../ui/prompt-field'
import { useRequest } from '../ui/use-request'

/** A draft keeps its id until it is changed, and the host queues an id once. */
const UNCONFIRMED =
  'The connection was lost before Reprise confirmed this reply. Send it again as it is: it cannot arrive twice.'

/** @param showsQueue the reply's fate is on the screen, so no notice has to tell of it */
export function ReplyBox({ pane, showsQueue }: { pane: Pane; showsQueue?: boolean }): ReactNode {
  const key = promptDraftKey(pane.id)
  const draft = useDraft(key)
  const refusal = useHost((state) => promptRefusal(state, pane))
  const isConnected = useHostStore(({ client }) => client !== null)
  const { run, problem } = useRequest()
  const send = (): void => {
    if (!draft?.text.trim() || refusal || !isConnected) return
    run(async () => {
      const { promptId, text } = draft
      const reply = { pane: pane.id, promptId, text, isReply: true }
      const { hold } = await askHost('pane.prompt', reply).catch((error) => {
        throw error.code === 'disconnected' ? new Error(UNCONFIRMED) : error
      })
      removeDraft(draft)
      if (!showsQueue)
        showInfo(
          `Reply queued for ${paneLabel(hostState(), pane.id)}. ${hold?.message ?? ''}`.trim(),
        )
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
          <Button variant="primary" disabled={refusal !== null || !isConnected} onClick={send}>
            Send
          </Button>
        )}
      </div>
      {reason}
      {!isConnected && !problem && draft?.text && (
        <p className="aside">This is kept. Send it when Reprise can be reached again.</p>
      )}
      {problem}
    </>
  )
}
