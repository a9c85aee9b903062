import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type ReactNode, useRef } from 'react'
import { focusTerminalIfFree } from '../terminal/focus'
import { closeDialog } from './view-store'

interface ModalProps {
  title: string
  description: string
  wide?: boolean
  buttons?: ReactNode
  children?: ReactNode
}

/** The focus starts on the element marked `data-autofocus`, or else on the dialog itself. */
export function Modal({ title, description, wide, buttons, children }: ModalProps): ReactNode {
  const content = useRef<HTMLDivElement>(null)
  const focusFirst = (event: Event): void => {
    event.preventDefault()
    const marked = content.current?.querySelector<HTMLElement>('[data-autofocus]:enabled')
    const first = marked ?? content.current
    first?.focus()
  }
  const returnFocus = (event: Event): void => {
    event.preventDefault()
    focusTerminalIfFree()
  }
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          ref={content}
          className={wide ? 'modal wide' : 'modal'}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={returnFocus}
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
