// Dragging a pane by its header, or a tab, to another place. An agent's pane can also go to another host.

import { type DOMAttributes, type DragEvent, type ReactNode, useState } from 'react'
import { create } from 'zustand'
import type { PaneId } from '../../shared/protocol/pane'
import { SIDES, type Side } from '../../shared/protocol/split-tree'
import { changesPaneOf, type Workspace } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { hostState, useHost } from '../host/store'
import { openDialog } from '../ui/view-store'

interface Dragged {
  kind: 'pane' | 'tab' | 'workspace'
  id: string
  host: string
}

/** Nearer the middle than this share of a pane, a drop swaps the two. */
const EDGE = 0.28

const useDragged = create<{ dragged: Dragged | null }>(() => ({ dragged: null }))

function endDrag(): void {
  useDragged.setState({ dragged: null })
}

export function draggable(dragged: Dragged): DOMAttributes<HTMLElement> & { draggable: boolean } {
  return {
    draggable: true,
    onDragStart: ({ dataTransfer }) => {
      dataTransfer.setData('application/x-reprise', dragged.id)
      dataTransfer.effectAllowed = 'move'
      // Chromium ends a drag if the page changes under the pointer as it starts.
      setTimeout(() => useDragged.setState({ dragged }))
    },
    onDragEnd: endDrag,
  }
}

function receiver(
  takes: (dragged: Dragged) => boolean,
  take: (dragged: Dragged) => void,
): DOMAttributes<HTMLElement> {
  const mark = ({ currentTarget }: DragEvent<HTMLElement>, isOver: boolean): boolean =>
    currentTarget.toggleAttribute('data-drop', isOver)
  return {
    onDragOver: (event) => {
      const { dragged } = useDragged.getState()
      if (!dragged || !takes(dragged)) return
      event.preventDefault()
      event.stopPropagation()
      mark(event, true)
    },
    onDragLeave: (event) => mark(event, false),
    onDrop: (event) => {
      const { dragged } = useDragged.getState()
      mark(event, false)
      if (!dragged || !takes(dragged)) return
      event.stopPropagation()
      endDrag()
      take(dragged)
    },
  }
}

/** Takes a tab into that place among the workspace's, or a pane as a new tab there. */
export function workspaceReceiver(
  { id: workspaceId, host }: Workspace,
  index?: number,
): DOMAttributes<HTMLElement> {
  return receiver(
    (dragged) => dragged.host === host,
    ({ kind, id }) => {
      if (kind === 'tab') void callHost('tab.move', { tabId: id, workspaceId, index })
      if (kind === 'pane') void callHost('pane.toTab', { pane: id, workspaceId })
      if (kind === 'workspace')
        void callHost('workspace.move', { workspaceId: id, target: workspaceId })
    },
  )
}

/** Takes an agent's pane from another host, and shows the plan for moving it. */
export function hostReceiver(host: string): DOMAttributes<HTMLElement> {
  return receiver(
    (dragged) => dragged.host !== host && Boolean(hostState().panes[dragged.id]?.agent),
    ({ id }) => openDialog({ kind: 'move', paneId: id, to: host }),
  )
}

function sideAt({ currentTarget, clientX, clientY }: DragEvent<HTMLElement>): Side | undefined {
  const box = currentTarget.getBoundingClientRect()
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height]
  const distances: Record<Side, number> = { left: x, right: 1 - x, up: y, down: 1 - y }
  return SIDES.filter((side) => distances[side] < EDGE).sort(
    (a, b) => distances[a] - distances[b],
  )[0]
}

/** Lies over a pane while another is dragged, and shows where that would land. */
export function PaneReceiver({ paneId }: { paneId: PaneId }): ReactNode {
  const dragged = useDragged((store) => store.dragged)
  const host = useHost((state) => (state.panes[paneId] ?? changesPaneOf(state, paneId))?.host)
  const [place, setPlace] = useState<Side | 'swap' | null>(null)
  if (dragged?.kind !== 'pane' || dragged.id === paneId || dragged.host !== host) return null
  const onDragOver = (event: DragEvent<HTMLElement>): void => {
    event.preventDefault()
    setPlace(sideAt(event) ?? 'swap')
  }
  const onDrop = (event: DragEvent<HTMLElement>): void => {
    setPlace(null)
    endDrag()
    void callHost('pane.move', { pane: dragged.id, target: paneId, side: sideAt(event) })
  }
  return (
    <div
      className="pane-receiver"
      aria-hidden
      data-place={place}
      onDragOver={onDragOver}
      onDragLeave={() => setPlace(null)}
      onDrop={onDrop}
    />
  )
}
