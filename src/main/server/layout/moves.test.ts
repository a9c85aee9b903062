import fc from 'fast-check'
import { expect, test } from 'vitest'
import { paneIdsOf, SIDES } from '../../../shared/protocol/split-tree'
import type { Layout } from '../../../shared/protocol/state'
import { movePane, movePaneToTab, moveTab } from './moves'
import { follow } from './view'

const PANES = ['a', 'b', 'c', 'd', 'e']
const workspace = (id, panes, host = 'local') => ({
  id,
  name: id,
  host,
  cwd: '/',
  activeTabId: `t${panes[0]}`,
  tabs: panes.map((paneId) => ({
    id: `t${paneId}`,
    name: null,
    root: { kind: 'pane', paneId },
    focusedPaneId: paneId,
    zoomed: false,
  })),
})
const START = {
  activeWorkspaceId: 'one',
  workspaces: [
    workspace('one', PANES.slice(0, 3)),
    workspace('two', PANES.slice(3)),
    workspace('far', ['z'], 'box'),
  ],
} as Layout

const tabsOf = ({ workspaces }: Layout) => workspaces.flatMap(({ tabs }) => tabs)
const pane = fc.constantFrom(...PANES)
const place = fc.constantFrom('one', 'two')
const move = fc.oneof(
  fc
    .tuple(pane, pane, fc.constantFrom(undefined, ...SIDES))
    .map((args) => (layout) => movePane(layout, ...args)),
  fc.tuple(pane, place).map((args) => (layout) => movePaneToTab(layout, ...args)),
  fc.tuple(fc.nat(), place, fc.nat(6)).map(([pick, to, index]) => (layout) => {
    const tabs = tabsOf(layout).slice(0, -1)
    return moveTab(layout, tabs[pick % tabs.length].id, to, index)
  }),
)

test('no run of moves loses a pane, repeats one, or leaves the focus nowhere', () => {
  fc.assert(
    fc.property(fc.array(move, { maxLength: 20 }), (moves) => {
      const layout: Layout = moves.reduce((before, apply) => follow(before, apply(before)), START)
      const tabs = tabsOf(layout)
      expect(tabs.flatMap(({ root }) => paneIdsOf(root)).sort()).toEqual([...PANES, 'z'])
      for (const tab of tabs) expect(paneIdsOf(tab.root)).toContain(tab.focusedPaneId)
      for (const { tabs, activeTabId } of layout.workspaces)
        expect(tabs.length > 0 ? tabs.map(({ id }) => id) : [null]).toContain(activeTabId)
    }),
    { seed: 7, numRuns: 300 },
  )
})

test('a pane does not move to another host', () => {
  expect(() => movePane(START, 'a', 'z')).toThrow('cannot move to box')
  expect(() => moveTab(START, 'tz', 'one')).toThrow('cannot move to local')
})
