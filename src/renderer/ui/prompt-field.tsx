import type { KeyboardEvent, ReactNode } from 'react'
import { isPhonePage } from '../base/page-kind'

interface PromptFieldProps {
  label: string
  /** One line high until more is typed, with its label as its placeholder. */
  isCompact?: boolean
  takesFocus?: boolean
  text: string
  onText(text: string): void
  onSubmit(): void
}

/**
 * Keys as in an agent's own prompt: Enter submits, and Shift+Enter starts a line. A keyboard on a
 * screen has no Shift+Enter, so there Enter starts the line, and a button submits.
 */
export function PromptField({
  label,
  isCompact,
  takesFocus,
  text,
  onText,
  onSubmit,
}: PromptFieldProps): ReactNode {
  const isByTouch = isPhonePage() && matchMedia('(pointer: coarse)').matches
  const hint = isByTouch ? undefined : 'Shift+Enter starts a new line'
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    if (isByTouch && !event.ctrlKey && !event.metaKey) return
    event.preventDefault()
    onSubmit()
  }
  // No `maxLength`: it would cut a long paste without a word, where the host refuses it with one.
  const field = (
    <textarea
      className={isCompact ? 'field compact' : 'field'}
      aria-label={label}
      // biome-ignore lint/a11y/noAutofocus: Such a field appears when the user asks for it.
      autoFocus={takesFocus}
      data-autofocus
      placeholder={isCompact ? `${label}…` : hint}
      value={text}
      onChange={(event) => onText(event.target.value)}
      onKeyDown={onKeyDown}
    />
  )
  if (isCompact) return field
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: The field is the control.
    <label className="stack">
      <span>{label}</span>
      {field}
    </label>
  )
}
