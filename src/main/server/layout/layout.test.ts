import fc from 'fast-check'
import { expect, test } from 'vitest'
import { layoutSchema } from '../../../shared/protocol/layout-schemas'
import { paneIdsOf } from '../../../shared/protocol/split-tree'
import { EMPTY_STATE } from '../../machine/store/stored-state'
import * as layouts from './layout'
import { focusPane, follow } from './view'

const step = fc.record({
  kind: fc.constantFrom('adopt', 'row', 'column', 'focus', 'take', 'return', 'closeWorkspace'),
  pick: fc.nat(),
})

function play(steps, check = (_layout, _open) => {}) {
  let layout = EMPTY_STATE.layout
  const open: string[] = []
  const taken = []
  const take = (id) => {
    const result = layouts.takePane(layout, id)
    layout = result.layout
    taken.push({ id, place: result.place })
    open.splice(open.indexOf(id), 1)
  }
  for (const [index, { kind, pick }] of steps.entries()) {
    const target = open[pick % open.length]
    const id = `p${index}`
    const before = layout
    if (kind === 'return' && taken.length > 0) {
      const [back] = taken.splice(pick % taken.length, 1)
      layout = layouts.returnPane(layout, back.id, back.place)
      open.push(back.id)
    } else if (!target || kind === 'adopt' || kind === 'return') {
      layout = layouts.adoptPane(layout, id, 'local', ['/a', '/a/b', '/ab'][pick % 3])
      open.push(id)
    } else if (kind === 'row' || kind === 'column') {
      layout = layouts.addSplit(layout, target, id, kind)
      open.push(id)
    } else if (kind === 'focus') {
      layout = focusPane(layout, target)
    } else if (kind === 'take') {
      take(target)
    } else {
      const { workspace } = layouts.locatePane(layout, target)
      for (const paneId of layouts.panesOfTabs(workspace.tabs)) take(paneId)
      layout = layouts.removeWorkspace(layout, workspace.id)
    }
    if (kind !== 'focus' || !target) layout = follow(before, layout)
    check(layout, open)
  }
  return { layout, open }
}

test('every open pane is in the layout once, and whatever is focused or active exists', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      play(steps, (layout, open) => {
        const tabs = layouts.allTabs(layout)
        expect(layouts.panesOfTabs(tabs).sort()).toEqual(open.toSorted())
        expect(new Set(tabs.map(({ id }) => id)).size).toBe(tabs.length)
        for (const tab of tabs) expect(paneIdsOf(tab.root)).toContain(tab.focusedPaneId)
        const holds = (items, id) =>
          items.length ? items.some((one) => one.id === id) : id === null
        for (const one of layout.workspaces) expect(holds(one.tabs, one.activeTabId)).toBe(true)
        expect(holds(layout.workspaces, layout.activeWorkspaceId)).toBe(true)
        expect(layoutSchema.parse(layout)).toEqual(layout)
      })
    }),
    { seed: 2 },
  )
})

test('panes returned in the reverse of their closing give back the same splits', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), fc.nat(), (steps, count) => {
      const { layout: before, open } = play(steps)
      let layout = before
      const taken = open.slice(0, count % (open.length + 1)).map((id) => {
        const result = layouts.takePane(layout, id)
        layout = result.layout
        return { id, place: result.place }
      })
      for (const { id, place } of taken.reverse()) layout = layouts.returnPane(layout, id, place)
      const roots = (one) => layouts.allTabs(one).map(({ root }) => root)
      expect(roots(layout)).toEqual(roots(before))
    }),
    { seed: 3 },
  )
})

test('a pane is adopted by the workspace that holds its folder, not by a lookalike', () => {
  let layout = layouts.adoptPane(EMPTY_STATE.layout, 'p1', 'local', '/src/app')
  layout = layouts.adoptPane(layout, 'p2', 'local', '/src/app/lib')
  layout = layouts.adoptPane(layout, 'p3', 'local', '/src/apple')
  expect(layout.workspaces.map(({ name, tabs }) => [name, layouts.panesOfTabs(tabs)])).toEqual([
    ['app', ['p1', 'p2']],
    ['apple', ['p3']],
  ])
})

test('splitting past the limit is refused', () => {
  let layout = layouts.adoptPane(EMPTY_STATE.layout, 'p0', 'local', '/a')
  const split = (n) => layouts.addSplit(layout, `p${n - 1}`, `p${n}`, 'row')
  for (let n = 1; n <= layouts.MAX_SPLIT_DEPTH; n++) layout = split(n)
  expect(() => split(layouts.MAX_SPLIT_DEPTH + 1)).toThrow('at most 32 deep')
})
