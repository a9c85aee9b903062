import fc from 'fast-check'
import { expect, test } from 'vitest'
import { paneSchema } from '../../shared/protocol/pane-schemas'
import { viewOfCopy } from './copy-view'
import { PaneCopies } from './pane-copies'
import { backOffMs } from './reconnecting-link'
import { RelayedViewer } from './relayed-viewer'

const pane = (id, fields = {}) => ({
  id,
  host: 'local',
  title: id,
  cwd: '/app',
  pid: 1,
  agent: null,
  sessionId: null,
  restore: {},
  readiness: { ready: true },
  record: { id },
  ...fields,
})
const stateOf = (open, closed = []) => ({
  panes: Object.fromEntries(open.map((one) => [one.id, one])),
  closedPanes: closed.map((id) => ({ id })),
})

/** Which panes have a place. A second place for one pane is an error. */
function placesIn(placed = new Set()) {
  const add = (id) => {
    expect(placed).not.toContain(id)
    placed.add(id)
  }
  const take = (id) => (placed.delete(id) ? { tabIndex: 0 } : null)
  return { placed, add, take, has: (id) => placed.has(id), putBack: ({ id }) => add(id) }
}

test('the wait between tries doubles up to half a minute', () => {
  expect([0, 1, 2, 6, 5000].map((failures) => backOffMs(failures, 1))).toEqual([
    500, 1000, 2000, 30_000, 30_000,
  ])
})

test("a newer host's unknown values fall back, and keep the pane", () => {
  const restore = { state: 'hibernating', reason: 'moon-phase', actions: ['teleport', 'retry'] }
  expect(paneSchema.parse(pane('p_a', { status: 'dreaming', restore, extra: 1 }))).toMatchObject({
    status: 'idle',
    restore: { state: 'pending', reason: null, actions: ['retry'] },
  })
})

test("a remote cannot take over another host's pane, or bring in its own remotes' panes", () => {
  const places = placesIn()
  const copies = new PaneCopies(places, [], (id) => id === 'p_local')
  const announced = [
    pane('p_local'),
    pane('p_far', { host: 'far' }),
    pane('../x'),
    pane('constructor'),
    { id: 'p_junk' },
    pane('p_own'),
  ]
  copies.absorb(stateOf(announced))
  expect([...places.placed]).toEqual(['p_own'])
})

test('whatever either side does, a pane is shown exactly until one of them closes it', () => {
  const step = fc.tuple(
    fc.constantFrom('open', 'closeThere', 'closeHere', 'wipe', 'sync'),
    fc.nat(3),
  )
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const places = placesIn()
      const copies = new PaneCopies(places, [], () => false)
      let there = []
      let closedThere = []
      const expected = new Set()
      const closedHere = new Set()
      const close = (id) => {
        there = there.filter((one) => one.id !== id)
        closedThere.push(id)
      }
      for (const [index, [kind, pick]] of [...steps, ['sync', 0]].entries()) {
        const shown = [...expected][pick]
        if (kind === 'open') there.push(pane(`p_${index}`))
        if (kind === 'closeThere' && there[pick]) close(there[pick].id)
        if (kind === 'wipe') [there, closedThere] = [[], []]
        if (kind === 'closeHere' && shown) {
          copies.hide(shown, false)
          expected.delete(shown)
          closedHere.add(shown)
        }
        if (kind === 'sync') {
          copies.absorb(stateOf(there, closedThere))
          for (const { id } of there) if (!closedHere.has(id)) expected.add(id)
          for (const id of closedThere) expected.delete(id)
        }
        expect([...places.placed].sort()).toEqual([...expected].sort())
        expect(
          copies
            .open()
            .map(({ view }) => view.id)
            .sort(),
        ).toEqual([...expected].sort())
      }
    }),
    { seed: 8, numRuns: 300 },
  )
})

test('acknowledgements for an old link never reach the new one', () => {
  const links = [0, 1].map(() => {
    const link = { acked: 0, output: undefined }
    link.attach = (_pane, listener) => {
      link.output = (bytes) => listener({ type: 'output', data: new Uint8Array(bytes) })
      return { ack: (bytes) => Object.assign(link, { acked: link.acked + bytes }), detach() {} }
    }
    return link
  })
  let current = links[0]
  const viewer = new RelayedViewer('p_a', { clientFor: () => current }, () => {})
  links[0].output(100)
  viewer.ack(30)
  current = links[1]
  viewer.follow()
  links[1].output(50)
  viewer.ack(120)
  expect(links.map(({ acked }) => acked)).toEqual([30, 50])
})

test("an older host's resume is still shown to wait for a prompt where its agent does", () => {
  const now = { host: 'box', link: 'connected', lost: null, setupWarnings: [] }
  const shown = (agent) =>
    viewOfCopy(paneSchema.parse(pane('p', { agent, restore: { state: 'launched' } })), now).restore
  expect([shown('codex').confirmsOnPrompt, shown('claude').confirmsOnPrompt]).toEqual([
    true,
    undefined,
  ])
})
