import { CircleAlert, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { dismissToast, useToasts } from '../base/toast-store'
import { Button, IconButton } from './button'

const ICONS = {
  info: <Info />,
  warning: <TriangleAlert className="tone-warning" />,
  error: <CircleAlert className="tone-error" />,
}

export function Toasts(): ReactNode {
  const toasts = useToasts((store) => store.toasts)
  return toasts.map((toast) => (
    <div key={toast.message} className="toast" role={toast.level === 'error' ? 'alert' : 'status'}>
      {ICONS[toast.level]}
      <p className="prose">{toast.message}</p>
      {toast.undo && (
        <Button
          onClick={() => {
            dismissToast(toast)
            toast.undo?.()
          }}
        >
          Undo
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(toast)} />
    </div>
  ))
}
