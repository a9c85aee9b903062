import type { PaneId } from './pane'

/** `row` puts the two sides next to each other, `column` one above the other. */
export type SplitDirection = 'row' | 'column'

export const SIDES = ['left', 'right', 'up', 'down'] as const
export type Side = (typeof SIDES)[number]

export function directionOf(side: Side): SplitDirection {
  return side === 'left' || side === 'right' ? 'row' : 'column'
}

export interface Split {
  kind: 'split'
  id: string
  direction: SplitDirection
  /** The first side's share of the space. */
  ratio: number
  first: SplitTree
  second: SplitTree
}

export type SplitTree = { kind: 'pane'; paneId: PaneId } | Split

/** Keeps both sides of a divider large enough to grab. */
export const MIN_RATIO = 0.05

export function leaf(paneId: PaneId): SplitTree {
  return { kind: 'pane', paneId }
}

/** In reading order. */
export function paneIdsOf(tree: SplitTree): PaneId[] {
  return tree.kind === 'pane'
    ? [tree.paneId]
    : [...paneIdsOf(tree.first), ...paneIdsOf(tree.second)]
}

export function depthOf(tree: SplitTree): number {
  return tree.kind === 'pane' ? 0 : 1 + Math.max(depthOf(tree.first), depthOf(tree.second))
}

function mapSides(split: Split, change: (side: SplitTree) => SplitTree): Split {
  return { ...split, first: change(split.first), second: change(split.second) }
}

/** Puts `paneId` to the right of, or below, `target`. */
export function splitPane(
  tree: SplitTree,
  target: PaneId,
  added: { splitId: string; paneId: PaneId; direction: SplitDirection },
): SplitTree {
  if (tree.kind === 'split') return mapSides(tree, (side) => splitPane(side, target, added))
  if (tree.paneId !== target) return tree
  const { splitId: id, direction, paneId } = added
  return { kind: 'split', id, direction, ratio: 0.5, first: tree, second: leaf(paneId) }
}

/** The pane's sibling takes its space. Null when it was the last pane. */
export function removePane(tree: SplitTree, paneId: PaneId): SplitTree | null {
  if (tree.kind === 'pane') return tree.paneId === paneId ? null : tree
  const first = removePane(tree.first, paneId)
  const second = removePane(tree.second, paneId)
  return first && second ? { ...tree, first, second } : (first ?? second)
}

export function swapPanes(tree: SplitTree, a: PaneId, b: PaneId): SplitTree {
  if (tree.kind === 'split') return mapSides(tree, (side) => swapPanes(side, a, b))
  return tree.paneId === a ? leaf(b) : tree.paneId === b ? leaf(a) : tree
}

export function resizeSplit(tree: SplitTree, splitId: string, ratio: number): SplitTree {
  if (tree.kind === 'pane') return tree
  if (tree.id !== splitId) return mapSides(tree, (side) => resizeSplit(side, splitId, ratio))
  return { ...tree, ratio: Math.min(1 - MIN_RATIO, Math.max(MIN_RATIO, ratio)) }
}

/** The pane that would take this one's space, and the direction of the split that they share. */
export function siblingOf(
  tree: SplitTree,
  paneId: PaneId,
): { paneId: PaneId; direction: SplitDirection } | null {
  if (tree.kind === 'pane') return null
  const holds = (side: SplitTree): boolean => side.kind === 'pane' && side.paneId === paneId
  let nearest: PaneId | undefined
  if (holds(tree.first)) nearest = paneIdsOf(tree.second)[0]
  if (holds(tree.second)) nearest = paneIdsOf(tree.first).at(-1)
  if (nearest) return { paneId: nearest, direction: tree.direction }
  return siblingOf(tree.first, paneId) ?? siblingOf(tree.second, paneId)
}
