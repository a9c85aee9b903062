// The rows of the settings dialog. Each saves as it changes, and says beneath itself if it cannot.
import { type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import { askHost } from '../host/connection'

interface RowProps {
  label: string
  hint?: string
  path: string[]
}

export function useSetting(path: string[]): { save(value: unknown): void; problem: ReactNode } {
  const [failure, setFailure] = useState<string | null>(null)
  return {
    save: (value) =>
      void askHost('settings.set', { path, value }).then(
        () => setFailure(null),
        (error) => setFailure(messageOf(error)),
      ),
    problem: failure && (
      <p className="setting-problem prose tone-error" role="alert">
        {failure}
      </p>
    ),
  }
}

export function Words({ label, hint }: Omit<RowProps, 'path'>): ReactNode {
  return (
    <span className="grow">
      {label}
      {hint && <span className="aside">{hint}</span>}
    </span>
  )
}

export function Switch({ value, path, ...words }: RowProps & { value: boolean }): ReactNode {
  const { save, problem } = useSetting(path)
  return (
    <li>
      <label className="setting">
        <Words {...words} />
        <input type="checkbox" checked={value} onChange={(event) => save(event.target.checked)} />
      </label>
      {problem}
    </li>
  )
}

export function Pick({
  value,
  options,
  path,
  ...words
}: RowProps & { value: string; options: Record<string, string> }): ReactNode {
  const { save, problem } = useSetting(path)
  return (
    <li>
      <label className="setting">
        <Words {...words} />
        <select
          className="field"
          value={value}
          onChange={(event) => save(event.target.value || undefined)}
        >
          {Object.entries(options).map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      </label>
      {problem}
    </li>
  )
}

interface TextProps extends RowProps {
  value: string | number | null
  placeholder?: string
  isNumber?: boolean
  readOnly?: boolean
}

/** Emptying it goes back to the default. */
export function Text({
  value,
  placeholder,
  isNumber,
  readOnly,
  path,
  ...words
}: TextProps): ReactNode {
  const { save, problem } = useSetting(path)
  const shown = String(value ?? '')
  const [typed, setTyped] = useState<string | null>(null)
  const finish = (): void => {
    const text = typed?.trim()
    // What is no number goes as it is, so that the host says what is wrong with it.
    if (text !== undefined && text !== shown)
      save(text === '' ? undefined : isNumber && !Number.isNaN(Number(text)) ? Number(text) : text)
    setTyped(null)
  }
  return (
    <li>
      <label className="setting">
        <Words {...words} />
        <input
          className="field"
          inputMode={isNumber ? 'decimal' : undefined}
          {...{ placeholder, readOnly }}
          value={typed ?? shown}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={finish}
          onKeyDown={({ key }) => key === 'Enter' && finish()}
        />
      </label>
      {problem}
    </li>
  )
}
