// A tab's split tree as flat boxes. Panes are drawn as siblings, so a change to the tree moves
// them and never remounts them.
import type { PaneId } from '../../shared/protocol/pane'
import {
  directionOf,
  MIN_RATIO,
  paneIdsOf,
  type Side,
  type Split,
  type SplitDirection,
  type SplitTree,
} from '../../shared/protocol/split-tree'

/** In fractions of the tab. */
export interface Box {
  left: number
  top: number
  width: number
  height: number
}

export interface PlacedPane {
  paneId: PaneId
  box: Box
}

export interface PlacedSplit {
  split: Split
  box: Box
}

export const WHOLE_TAB: Box = { left: 0, top: 0, width: 1, height: 1 }
export const RESIZE_STEP = 0.05
const EPSILON = 1e-6

export function halvesOf({ direction, ratio }: Split, box: Box): [Box, Box] {
  if (direction === 'row') {
    const width = box.width * ratio
    return [
      { ...box, width },
      { ...box, left: box.left + width, width: box.width - width },
    ]
  }
  const height = box.height * ratio
  return [
    { ...box, height },
    { ...box, top: box.top + height, height: box.height - height },
  ]
}

/** Both lists are in reading order, outer splits first. */
export function place(
  tree: SplitTree,
  box: Box = WHOLE_TAB,
): { panes: PlacedPane[]; splits: PlacedSplit[] } {
  if (tree.kind === 'pane') return { panes: [{ paneId: tree.paneId, box }], splits: [] }
  const [firstBox, secondBox] = halvesOf(tree, box)
  const first = place(tree.first, firstBox)
  const second = place(tree.second, secondBox)
  return {
    panes: [...first.panes, ...second.panes],
    splits: [{ split: tree, box }, ...first.splits, ...second.splits],
  }
}

export function signOf(side: Side): number {
  return side === 'left' || side === 'up' ? -1 : 1
}

export function clampRatio(ratio: number): number {
  return Math.min(1 - MIN_RATIO, Math.max(MIN_RATIO, ratio))
}

function spanOf(box: Box, direction: SplitDirection): [start: number, end: number] {
  return direction === 'row' ? [box.left, box.left + box.width] : [box.top, box.top + box.height]
}

/** Of the panes that touch this one on `side`, the one that shares most of its edge. */
export function neighbourOf(tree: SplitTree, paneId: PaneId, side: Side): PaneId | undefined {
  const { panes } = place(tree)
  const from = panes.find((pane) => pane.paneId === paneId)
  if (!from) return undefined
  const along = directionOf(side)
  const across = along === 'row' ? 'column' : 'row'
  const [start, end] = spanOf(from.box, along)
  const [edgeStart, edgeEnd] = spanOf(from.box, across)

  let best: { paneId?: PaneId; shared: number } = { shared: 0 }
  for (const other of panes) {
    const [otherStart, otherEnd] = spanOf(other.box, along)
    const gap = signOf(side) > 0 ? otherStart - end : start - otherEnd
    const [sideStart, sideEnd] = spanOf(other.box, across)
    const shared = Math.min(edgeEnd, sideEnd) - Math.max(edgeStart, sideStart)
    if (Math.abs(gap) < EPSILON && shared > best.shared + EPSILON) {
      best = { paneId: other.paneId, shared }
    }
  }
  return best.paneId
}

/** The innermost split around the pane whose divider can move towards `side`. */
export function splitToResize(tree: SplitTree, paneId: PaneId, side: Side): Split | undefined {
  return place(tree).splits.findLast(
    ({ split }) => split.direction === directionOf(side) && paneIdsOf(split).includes(paneId),
  )?.split
}
