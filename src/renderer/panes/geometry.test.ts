import { expect, test } from 'vitest'
import { leaf, type SplitDirection, type SplitTree } from '../../shared/protocol/split-tree'
import { neighbourOf, place, splitToResize } from './geometry'

function split(
  id: string,
  direction: SplitDirection,
  ratio: number,
  first: SplitTree,
  second: SplitTree,
): SplitTree {
  return { kind: 'split', id, direction, ratio, first, second }
}

// ┌───┬───────┐
// │   │   b   │
// │ a ├───┬───┤
// │   │ c │ d │
// └───┴───┴───┘
const bottom = split('bottom', 'row', 0.5, leaf('c'), leaf('d'))
const tree = split(
  'outer',
  'row',
  0.5,
  leaf('a'),
  split('right', 'column', 0.25, leaf('b'), bottom),
)

test('panes tile the tab in reading order', () => {
  expect(place(tree).panes).toEqual([
    { paneId: 'a', box: { left: 0, top: 0, width: 0.5, height: 1 } },
    { paneId: 'b', box: { left: 0.5, top: 0, width: 0.5, height: 0.25 } },
    { paneId: 'c', box: { left: 0.5, top: 0.25, width: 0.25, height: 0.75 } },
    { paneId: 'd', box: { left: 0.75, top: 0.25, width: 0.25, height: 0.75 } },
  ])
})

test('the neighbour is the pane that shares most of the edge, or the first of equals', () => {
  expect(neighbourOf(tree, 'a', 'right')).toBe('c')
  expect(neighbourOf(tree, 'b', 'down')).toBe('c')
  expect(neighbourOf(tree, 'd', 'left')).toBe('c')
  expect(neighbourOf(tree, 'd', 'up')).toBe('b')
})

test('there is no neighbour beyond the edge of the tab', () => {
  expect(neighbourOf(tree, 'a', 'left')).toBeUndefined()
  expect(neighbourOf(tree, 'a', 'down')).toBeUndefined()
})

test('the keyboard moves the nearest divider that runs the right way', () => {
  expect(splitToResize(tree, 'd', 'left')?.id).toBe('bottom')
  expect(splitToResize(tree, 'b', 'left')?.id).toBe('outer')
  expect(splitToResize(tree, 'd', 'up')?.id).toBe('right')
  expect(splitToResize(tree, 'a', 'up')).toBeUndefined()
})
