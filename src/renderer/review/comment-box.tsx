import { Pencil, Trash2 } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import type { PlacedComment } from '../../shared/protocol/git'
import { setDraft, useDraft } from '../prompts/drafts'
import { IconButton } from '../ui/button'
import { CommentField } from './comment-field'
import { draftKeyOf, type Notes } from './use-notes'

interface CommentBoxProps {
  comment: PlacedComment
  notes: Notes
  /** Its lines are not shown above it, so it quotes them. */
  isApart?: boolean
}

export function CommentBox({ comment, notes, isApart }: CommentBoxProps): ReactNode {
  const { path, at, line, quote, side, text, isOutdated } = comment
  const draft = useDraft(draftKeyOf(comment))
  const first = at ?? line
  const lines = quote.length === 1 ? `line ${first}` : `lines ${first}–${first + quote.length - 1}`
  const place = side === 'old' ? `removed ${lines}` : lines
  const isEditing = draft !== undefined || text === ''
  const box = useRef<HTMLDivElement>(null)
  const save = (): void => {
    // The field is about to go, and the keyboard goes on from the comment's line.
    const row = box.current?.closest('tr')?.previousElementSibling
    const next =
      row?.querySelector<HTMLElement>('[data-side]') ??
      box.current?.closest<HTMLElement>('[tabindex]')
    next?.focus({ preventScroll: true })
    void (draft?.text.trim() ? notes.save(comment) : notes.drop(comment))
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && isEditing && (draft?.text.trim() || !text)) save()
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The key comes from the field inside.
    <div ref={box} className="comment" onKeyDown={onKeyDown}>
      <div className="line">
        <span className="aside clip">{isApart ? `${path}, ${place}` : `On ${place}`}</span>
        {isOutdated && (
          <span
            className="chip warning"
            title="These lines have changed since. It can still be sent."
          >
            Outdated
          </span>
        )}
        <span className="grow" />
        {!isEditing && (
          <IconButton icon={Pencil} label="Edit comment" onClick={() => notes.open(comment)} />
        )}
        <IconButton icon={Trash2} label="Delete comment" onClick={() => notes.drop(comment)} />
      </div>
      {isApart && <code className="as-typed">{quote.slice(0, 5).join('\n')}</code>}
      {isEditing ? (
        <CommentField
          id={comment.id}
          focusRequest={notes.opened?.id === comment.id ? notes.opened : null}
          text={draft?.text ?? ''}
          onText={(typed) => setDraft(draftKeyOf(comment), typed)}
          save={save}
        />
      ) : (
        <p className="prose comment-text">{text}</p>
      )}
    </div>
  )
}
