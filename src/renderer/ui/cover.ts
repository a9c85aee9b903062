// The inbox and the reader lie over the panes, which keep their size beneath.
import { useEffect } from 'react'
import { create } from 'zustand'
import type { SessionSummary } from '../../shared/protocol/history'
import { focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'

export interface Reading {
  session: SessionSummary
  /** The transcript shown: the session's own, or a child's. */
  id: string
  /** Null opens it at its end. */
  position: number | null
  /** The words that a search found there. */
  found: string[]
}

interface Cover {
  reading: Reading | null
  /** Set while the reader's find bar is open; a new value gives it the focus again. */
  findRequest: object | null
  isInbox: boolean
}

const NONE: Cover = { reading: null, findRequest: null, isInbox: false }

export const useCover = create<Cover>(() => NONE)

export function isCovering({ reading, isInbox }: Cover = useCover.getState()): boolean {
  return reading !== null || isInbox
}

export function cover(shown: Partial<Cover>): void {
  useCover.setState({ ...NONE, ...shown })
}

export function uncover(): void {
  if (isCovering()) useCover.setState(NONE)
}

/** Turning to a tab or a pane puts the cover away. */
export function useUncoverOnPaneUse(): void {
  useEffect(() => {
    const onPointer = ({ target }: PointerEvent): void => {
      if (target instanceof Element && target.closest('.tab-list, .new-tab, .pane-row')) uncover()
    }
    addEventListener('pointerdown', onPointer)
    const unsubscribe = useHostStore.subscribe(({ state }, { state: before }) => {
      if (!state || !before) return
      const { activeWorkspaceId } = state.layout
      const hasMoved =
        focusedPaneId(state) !== focusedPaneId(before) ||
        activeWorkspaceId !== before.layout.activeWorkspaceId
      // A script may move the focus, and the rest of a reply must not be typed into that pane.
      const isReplying = document.activeElement?.matches('.cover textarea')
      if (hasMoved && !isReplying) uncover()
    })
    return () => {
      removeEventListener('pointerdown', onPointer)
      unsubscribe()
    }
  }, [])
}
