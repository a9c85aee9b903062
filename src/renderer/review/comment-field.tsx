// A comment's text while it is being written. The field is drawn anew whenever its lines move, which
// must neither take the keyboard from elsewhere nor lose the caret.
import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { Button } from '../ui/button'
import { PromptField } from '../ui/prompt-field'

interface CommentFieldProps {
  id: string
  /** Each new object gives the field the keyboard, once. */
  focusRequest: object | null
  text: string
  onText(text: string): void
  save(): void
}

const served = new WeakSet<object>()
/** The field that had the keyboard as it left the page. */
let interrupted: { id: string; start: number; end: number } | null = null

export function CommentField({
  id,
  focusRequest,
  text,
  onText,
  save,
}: CommentFieldProps): ReactNode {
  const row = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const field = row.current?.querySelector('textarea')
    if (!field) return
    if (interrupted?.id === id) {
      field.setSelectionRange(interrupted.start, interrupted.end)
      if (document.activeElement === document.body) field.focus({ preventScroll: true })
      interrupted = null
    } else field.setSelectionRange(field.value.length, field.value.length)
    return () => {
      if (document.activeElement === field)
        interrupted = { id, start: field.selectionStart, end: field.selectionEnd }
    }
  }, [id])
  useLayoutEffect(() => {
    if (!focusRequest || served.has(focusRequest)) return
    served.add(focusRequest)
    row.current?.querySelector('textarea')?.focus()
  }, [focusRequest])
  return (
    <div ref={row} className="line">
      <PromptField isCompact label="Comment" {...{ text, onText }} onSubmit={save} />
      <Button onClick={save}>Save</Button>
    </div>
  )
}
