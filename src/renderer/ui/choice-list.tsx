import type { LucideIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react'

export interface Choice {
  /** Needed where two can have one label. */
  key?: string
  icon: LucideIcon
  label: string
  detail?: ReactNode
  pick(): void
}

interface ChoiceListProps {
  label: string
  placeholder: string
  text: string
  onText(text: string): void
  choices: Choice[]
  /** The choice that Enter picks. With -1, Enter calls `onSubmit`. */
  marked: number
  onMark(index: number): void
  onSubmit(): void
  /** Shown below the choices. */
  note: ReactNode
}

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

/** A text field over a list. The focus stays in the field, while arrows and clicks work the list. */
export function ChoiceList(props: ChoiceListProps): ReactNode {
  const { label, placeholder, text, onText, choices, marked, onMark, onSubmit, note } = props
  const id = useId()
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => field.current?.focus(), [])
  useEffect(() => {
    document.getElementById(`${id}-${marked}`)?.scrollIntoView({ block: 'nearest' })
  }, [id, marked])

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key]
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return
    event.preventDefault()
    if (step) onMark(Math.max(-1, Math.min(choices.length - 1, marked + step)))
    else (choices[marked]?.pick ?? onSubmit)()
  }
  return (
    <div className="choice-list">
      <input
        ref={field}
        className="field"
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={choices[marked] && `${id}-${marked}`}
        data-autofocus
        placeholder={placeholder}
        value={text}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="choices" tabIndex={-1}>
        <div id={id} role="listbox" aria-label={label}>
          {choices.map(({ key, icon: Icon, label: words, detail, pick }, index) => (
            <button
              key={key ?? words}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === marked}
              onMouseDown={(event) => event.preventDefault()}
              // The second click of a double-click would land in the list that the first one opened.
              onClick={(event) => event.detail < 2 && pick()}
            >
              <Icon />
              <span className="clip">{words}</span>
              <span className="aside clip">{detail}</span>
            </button>
          ))}
        </div>
        {note && (
          <p className="prose" role="status">
            {note}
          </p>
        )}
      </div>
    </div>
  )
}
