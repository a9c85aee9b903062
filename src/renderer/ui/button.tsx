import type { LucideIcon } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import type { ComponentProps, ReactElement, ReactNode } from 'react'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet'
}

export function Button({ variant = 'plain', ...props }: ButtonProps): ReactNode {
  return <button type="button" {...props} className={`button ${variant}`} />
}

interface HintProps {
  text: string
  keys?: string
  children: ReactElement
}

export function Hint({ text, keys, children }: HintProps): ReactNode {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="hint" side="bottom" sideOffset={6} collisionPadding={8}>
          {text}
          {keys && <kbd>{keys}</kbd>}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  )
}

/** A button that says why when it cannot be used. It stays focusable, so that keys can ask too. */
export function RefusableButton({
  refusal,
  hint,
  ...props
}: ButtonProps & { refusal: string | null; hint?: string }): ReactNode {
  const text = refusal ?? hint
  if (text === undefined) return <Button {...props} />
  const refused = refusal !== null && { 'aria-disabled': true, onClick: undefined }
  return (
    <Hint text={text}>
      <Button {...props} aria-description={text} {...refused} />
    </Hint>
  )
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon
  label: string
  keys?: string
}

export function IconButton({ icon: Icon, label, keys, ...props }: IconButtonProps): ReactNode {
  return (
    <Hint text={label} keys={keys}>
      <button type="button" aria-label={label} {...props} className="icon-button">
        <Icon />
      </button>
    </Hint>
  )
}
