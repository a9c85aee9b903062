import type { KeyboardEvent, ReactNode } from 'react'

interface PromptFieldProps {
  label: string
  text: string
  onText(text: string): void
  onSubmit(): void
}

/** Keys as in an agent's own prompt: Enter submits, and Shift+Enter starts a line. */
export function PromptField({ label, text, onText, onSubmit }: PromptFieldProps): ReactNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    onSubmit()
  }
  return (
    <label className="stack">
      <span>{label}</span>
      <textarea
        className="field"
        data-autofocus
        maxLength={100_000}
        placeholder="Shift+Enter starts a new line"
        value={text}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  )
}
