import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type ReactNode, useRef } from 'react'
import { returnFocus } from './return-focus'
import { closeDialog } from './view-store'

interface ModalProps {
  title: string
  description: string
  wide?: boolean
  /** Its title is only for screen readers. */
  isBare?: boolean
  buttons?: ReactNode
  children?: ReactNode
  onClose?(): void
  /** Keeps it open on a click outside, which would otherwise throw work away. */
  ignoresOutside?: boolean
  ignoresEscape?: boolean
}

function focusInside(modal: HTMLElement | null): void {
  const marked = modal?.querySelector<HTMLElement>('[data-autofocus]:enabled')
  const first = marked ?? modal
  first?.focus()
}

function focusWhatRemains(event: Event): void {
  event.preventDefault()
  const remaining = [...document.querySelectorAll<HTMLElement>('.modal')].at(-1)
  if (remaining) focusInside(remaining)
  else returnFocus()
}

/** The focus starts on the element marked `data-autofocus`, or else on the dialog itself. */
export function Modal({
  title,
  description,
  wide,
  isBare,
  buttons,
  children,
  onClose = closeDialog,
  ignoresOutside,
  ignoresEscape,
}: ModalProps): ReactNode {
  const content = useRef<HTMLDivElement>(null)
  const focusFirst = (event: Event): void => {
    event.preventDefault()
    focusInside(content.current)
  }
  return (
    <Dialog.Root open onOpenChange={() => onClose()}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          ref={content}
          className={['modal', wide && 'wide', isBare && 'bare'].filter(Boolean).join(' ')}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={focusWhatRemains}
          onInteractOutside={(event) => ignoresOutside && event.preventDefault()}
          onEscapeKeyDown={(event) => ignoresEscape && event.preventDefault()}
        >
          <header>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="prose">{description}</Dialog.Description>
          </header>
          {children && <div className="modal-body">{children}</div>}
          {buttons && <footer>{buttons}</footer>}
          <Dialog.Close className="icon-button" aria-label="Close dialog">
            <X />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
