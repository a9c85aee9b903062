import type { ReactNode } from 'react'

const MINUTE_MS = 60_000
const HOUR_MS = 60 * MINUTE_MS

/** As a `datetime-local` field holds it. By default, an hour from now. */
export function timeFieldValue(time = Date.now() + HOUR_MS): string {
  const local = time - new Date(time).getTimezoneOffset() * MINUTE_MS
  return new Date(local).toISOString().slice(0, 'YYYY-MM-DDTHH:MM'.length)
}

/** A time that has passed would send the prompt at once, which a mistyped date must not do. */
export function timeFromField(value: string): number {
  const time = new Date(value).getTime()
  if (!(time > Date.now())) throw new Error('Give a date and time that are still to come.')
  return time
}

interface TimeFieldProps {
  value: string
  onValue(value: string): void
  onSubmit(): void
}

export function TimeField({ value, onValue, onSubmit }: TimeFieldProps): ReactNode {
  return (
    <input
      className="field time-field"
      type="datetime-local"
      aria-label="Send at"
      // biome-ignore lint/a11y/noAutofocus: It appears when the user asks for it.
      autoFocus
      value={value}
      onChange={(event) => onValue(event.target.value)}
      onKeyDown={({ key }) => key === 'Enter' && onSubmit()}
    />
  )
}
