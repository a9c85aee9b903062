// What every find bar has: a field, a count, and keys and buttons that step and close.
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, type Ref, useEffect, useRef } from 'react'
import { IconButton } from './button'

type FindStep = -1 | 1

interface FindControlsProps {
  /** For the bar itself. */
  className: string
  ref?: Ref<HTMLElement>
  label: string
  placeholder?: string
  maxLength?: number
  text: string
  count: ReactNode
  /** A new value takes the focus again. */
  request: unknown
  /** Where Enter goes. Shift+Enter goes the other way. */
  enterStep: FindStep
  onText(text: string): void
  onStep(step: FindStep): void
  onClose(): void
  /** Further buttons. */
  children?: ReactNode
}

export function FindControls(props: FindControlsProps): ReactNode {
  const { label, placeholder = 'Find', request, enterStep, onStep, onClose } = props
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (request) field.current?.select()
  }, [request])

  const onKeyDown = (event: KeyboardEvent): void => {
    const isStep = event.key === 'Enter' && event.target === field.current
    if (event.nativeEvent.isComposing || (!isStep && event.key !== 'Escape')) return
    event.preventDefault()
    if (isStep) onStep(event.shiftKey === (enterStep === 1) ? -1 : 1)
    else onClose()
  }
  const keysOf = (step: FindStep): string => (step === enterStep ? 'Enter' : 'Shift+Enter')
  return (
    <search className={props.className} ref={props.ref} onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="field"
        aria-label={label}
        placeholder={placeholder}
        maxLength={props.maxLength}
        value={props.text}
        onChange={({ target }) => props.onText(target.value)}
      />
      <output className="aside">{props.count}</output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys={keysOf(-1)}
        onClick={() => onStep(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys={keysOf(1)}
        onClick={() => onStep(1)}
      />
      {props.children}
      <IconButton icon={X} label="Close find" keys="Esc" onClick={onClose} />
    </search>
  )
}
