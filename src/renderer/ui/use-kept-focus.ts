import { type RefObject, useEffect } from 'react'

/**
 * Focuses `home` inside the root at first, and again whenever the focused control is removed or
 * disabled, which would leave the keyboard with nothing.
 */
export function useKeptFocus(root: RefObject<HTMLElement | null>, home: string): void {
  useEffect(() => {
    const element = root.current
    if (!element) return
    const goHome = (): void =>
      (element.querySelector<HTMLElement>(home) ?? element).focus({ preventScroll: true })
    if (!element.contains(document.activeElement)) goHome()
    const observer = new MutationObserver(() => {
      const { activeElement, body } = document
      if (activeElement === body || activeElement?.matches(':disabled')) goHome()
    })
    observer.observe(element, { childList: true, subtree: true, attributeFilter: ['disabled'] })
    return () => observer.disconnect()
  }, [root, home])
}
