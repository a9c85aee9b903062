import { create } from 'zustand'

const INFO_MS = 2500
const ERROR_MS = 12_000
const UNDO_MS = 30_000
const MAX_TOASTS = 4

export interface Toast {
  level: 'info' | 'warning' | 'error'
  message: string
  undo?(): unknown
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

export function dismissToast(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }))
}

function show(toast: Toast, duration: number): void {
  const others = useToasts.getState().toasts.filter(({ message }) => message !== toast.message)
  useToasts.setState({ toasts: [...others, toast].slice(-MAX_TOASTS) })
  setTimeout(() => dismissToast(toast), duration)
}

export function showInfo(message: string): void {
  show({ level: 'info', message }, INFO_MS)
}

export function showUndo(message: string, undo: () => unknown): void {
  show({ level: 'info', message, undo }, UNDO_MS)
}

/** For something that was done, though not wholly. */
export function showWarning(message: string): void {
  show({ level: 'warning', message }, ERROR_MS)
}

export function showError(message: string): void {
  show({ level: 'error', message }, ERROR_MS)
}
