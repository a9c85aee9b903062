import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { returnFocus } from './return-focus'
import { setRenaming } from './view-store'

interface RenameFieldProps {
  label: string
  name: string
  /** Null when the field was emptied. */
  onRename(name: string | null): void
}

export function RenameField({ label, name, onRename }: RenameFieldProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const initialName = useRef(name)
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [])

  const finish = (): void => {
    const typed = field.current?.value ?? initialName.current
    if (typed !== initialName.current) onRename(typed.trim() || null)
    setRenaming(null)
  }
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    event.stopPropagation()
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
    // Or the terminal that gets the focus next would receive the key too.
    event.preventDefault()
    if (event.key === 'Escape') event.currentTarget.value = initialName.current
    event.currentTarget.blur()
    returnFocus()
  }
  return (
    <input
      ref={field}
      className="rename-field"
      aria-label={label}
      defaultValue={initialName.current}
      maxLength={200}
      onBlur={finish}
      onKeyDown={onKeyDown}
    />
  )
}
