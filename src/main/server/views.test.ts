import fc from 'fast-check'
import { expect, test } from 'vitest'
import { paneIdsOf, SIDES } from '../../shared/protocol/split-tree'
import { activeTab, activeWorkspace, focusedPaneId } from '../../shared/protocol/state'
import { allTabs, locatePane, panesOfTabs } from './layout/layout'
import { testServer } from './test-support/server'

/** A client on the main view, and two with their own. */
async function threeViewers() {
  const server = testServer()
  const viewers = [await server.connect(), await server.connect(), await server.connect()]
  for (const viewer of viewers.slice(1)) await viewer.call('connection.ownView', {})
  return { ...server, viewers }
}

const KINDS = [
  ...['newTab', 'split', 'split', 'quietSplit', 'open', 'focus', 'focus', 'zoom', 'activateTab'],
  ...['activateWorkspace', 'move', 'toTab', 'moveTab', 'close', 'closeTab', 'closeWorkspace'],
  'reopen',
]

/** The call for a step, or null where the layout has nothing for it to act on. */
function callFor({ kind, a, b }, { layout, closedPanes }, id) {
  const pick = (items, index) => items[index % items.length]
  const panes = panesOfTabs(allTabs(layout))
  const [pane, target] = [pick(panes, a), pick(panes, b)]
  const tabId = pick(allTabs(layout), a)?.id
  const workspaceId = pick(layout.workspaces, b)?.id
  const split = { pane, direction: pick(['row', 'column'], b) }
  if (kind === 'open')
    return ['workspace.open', { cwd: pick(['/a', '/b', '/c'], a), empty: b % 3 === 0 }]
  if (kind === 'reopen')
    return closedPanes[0] ? ['pane.reopen', { paneId: pick(closedPanes, a).id }] : null
  if (kind === 'newTab' || !pane) return ['pane.create', { id }]
  return {
    split: ['pane.create', { id, split }],
    quietSplit: ['pane.create', { id, split, focus: false }],
    focus: ['pane.focus', { pane }],
    zoom: ['pane.zoom', { pane, zoomed: true }],
    activateTab: ['tab.activate', { tabId }],
    activateWorkspace: ['workspace.activate', { workspaceId }],
    move: ['pane.move', { pane, target, side: pick([undefined, ...SIDES], a + b) }],
    toTab: ['pane.toTab', { pane, workspaceId }],
    moveTab: ['tab.move', { tabId, workspaceId, index: a % 3 }],
    close: ['pane.close', { pane }],
    closeTab: ['tab.close', { tabId }],
    closeWorkspace: ['workspace.close', { workspaceId }],
  }[kind]
}

function expectSound({ layout, panes }) {
  const holds = (items, id) => (items.length ? items.some((one) => one.id === id) : id === null)
  expect(holds(layout.workspaces, layout.activeWorkspaceId)).toBe(true)
  for (const { tabs, activeTabId } of layout.workspaces) expect(holds(tabs, activeTabId)).toBe(true)
  for (const tab of allTabs(layout)) expect(paneIdsOf(tab.root)).toContain(tab.focusedPaneId)
  expect(panesOfTabs(allTabs(layout)).sort()).toEqual(Object.keys(panes).sort())
}

const sharedPart = ({ layout }) =>
  layout.workspaces.map(({ id, tabs }) => [id, tabs.map((tab) => [tab.id, tab.root])])

/** Unless what the viewer was looking at has closed. */
function expectUnmoved(before, after) {
  const pane = focusedPaneId(before)
  const workspaceId = activeWorkspace(before)?.id
  if (pane && after.panes[pane]) {
    expect(focusedPaneId(after)).toBe(pane)
    const tab = activeTab(after)
    if (tab.id === activeTab(before).id && paneIdsOf(tab.root).length > 1)
      expect(tab.zoomed).toBe(activeTab(before).zoomed)
  } else if (after.layout.workspaces.some(({ id }) => id === workspaceId)) {
    expect(after.layout.activeWorkspaceId).toBe(workspaceId)
  }
}

test('whatever others open, close or move, a view points at what exists and stays on its pane', async () => {
  const step = fc.record({
    by: fc.nat(2),
    kind: fc.constantFrom(...KINDS),
    a: fc.nat(50),
    b: fc.nat(50),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
      const { viewers, disk } = await threeViewers()
      for (const [index, { by, ...wish }] of steps.entries()) {
        const before = viewers.map(({ state }) => state)
        const [method, params] = callFor(wish, before[by], `p_${index}`) ?? ['host.ping', {}]
        const answer = await viewers[by].call(method, params)
        const isQuiet = params.focus === false
        for (const [at, { state }] of viewers.entries()) {
          expectSound(state)
          expect(sharedPart(state)).toEqual(sharedPart(viewers[0].state))
          if (at !== by || isQuiet) expectUnmoved(before[at], state)
        }
        if (['pane.create', 'pane.reopen'].includes(method) && !isQuiet)
          expect(focusedPaneId(viewers[by].state)).toBe(answer.id)
        expect(disk.layout).toEqual(viewers[0].state.layout)
        expect((await viewers[by].call('state.get', {})).layout).toEqual(viewers[by].state.layout)
      }
    }),
    { seed: 12, numRuns: 150 },
  )
})

test('a viewer is taken to its pane as the pane appears, and not back there when a slow start ends', async () => {
  const { viewers, pace } = await threeViewers()
  const [main, asker] = viewers
  await main.call('pane.create', { id: 'p_first' })
  const started = Promise.withResolvers()
  pace.starting = started.promise
  const slow = asker.call('pane.create', { id: 'p_slow' })
  await asker.call('host.ping', {})
  expect(viewers.map(({ state }) => focusedPaneId(state))).toEqual(['p_first', 'p_slow', 'p_first'])

  await asker.call('pane.focus', { pane: 'p_first' })
  started.resolve()
  await slow
  expect(focusedPaneId(asker.state)).toBe('p_first')
})

test("a pane with no place given opens in the caller's own workspace, on that workspace's machine", async () => {
  const { viewers } = await threeViewers()
  const [main, other] = viewers
  await main.call('workspace.open', { cwd: '/here' })
  await other.call('workspace.open', { host: 'box', cwd: '/there' })
  await main.call('pane.create', { id: 'p_main' })
  await other.call('pane.create', { id: 'p_other' })
  const placeOf = (id) => locatePane(main.state.layout, id).workspace
  expect(placeOf('p_main')).toMatchObject({ host: 'local', cwd: '/here' })
  expect(placeOf('p_other')).toMatchObject({ host: 'box', cwd: '/there' })
})

test('a pane counts as in view while any viewer has it there', async () => {
  const { viewers, places } = await threeViewers()
  const [main, other] = viewers
  await main.call('pane.create', { id: 'p_a' })
  await other.call('pane.create', { id: 'p_b' })
  await other.call('pane.create', { id: 'p_c', split: { pane: 'p_b', direction: 'row' } })
  const ranks = () => ['p_a', 'p_b', 'p_c'].map(places.visibility)
  expect(ranks()).toEqual([0, 1, 0])
  other.close()
  await other.closed
  expect(ranks()).toEqual([0, 2, 2])
})
