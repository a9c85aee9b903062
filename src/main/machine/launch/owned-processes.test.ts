import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ownedProcesses } from './owned-processes'

const HOST = 9

function entry(pid, startOrder, more = {}) {
  const unknown = { group: null, session: null, foregroundGroup: null, ignoresHangup: null }
  return { pid, startOrder, started: `${startOrder}`, parent: 0, argv: [], ...unknown, ...more }
}

function chosen(table, roots, more = {}) {
  const isSpared = ({ ignoresHangup }) => ignoresHangup === true
  const claim = { roots, session: null, essential: [], isSpared, hostPid: HOST, ...more }
  return ownedProcesses(table, claim)
}

const pidsOf = (processes) => processes.map(({ pid }) => pid).sort()

test('a pane whose pid is still 0 owns nothing, though every session is 0 too', () => {
  const table = [0, 4, 5].map((pid) => entry(pid, 1, { session: 0 }))
  expect(chosen(table, [table[0]], { session: 0 })).toEqual([])
})

test('a reused pid brings in neither its process, nor its children, nor its session', () => {
  const table = [entry(4, 7, { session: 4 }), entry(5, 8, { parent: 4, session: 4 })]
  expect(chosen(table, [entry(4, 1)], { session: 4 })).toEqual([])
})

test("an older process whose dead parent had the pane's pid is no child", () => {
  const table = [entry(4, 5), entry(2, 1, { parent: 4 }), entry(6, 6, { parent: 4 })]
  expect(pidsOf(chosen(table, [table[0]]))).toEqual([4, 6])
})

test('an orphan goes with its session, and a detached job stays with its children', () => {
  const table = [
    entry(2, 1, { session: 2 }),
    entry(3, 2, { session: 2, parent: 1 }),
    entry(4, 2, { session: 2, parent: 2, ignoresHangup: true }),
    entry(5, 3, { session: 2, parent: 4 }),
  ]
  expect(pidsOf(chosen(table, [table[0]], { session: 2 }))).toEqual([2, 3])
  const asAgent = { session: 2, essential: [table[2]] }
  expect(pidsOf(chosen(table, [table[0]], asAgent))).toEqual([2, 3, 4, 5])
})

// Few pids and few start times, so that zeros, reuse, stale parents and cycles are the rule.
const pid = fc.integer({ min: 0, max: HOST })
const session = fc.option(pid)
const oddEntry = fc
  .tuple(
    pid,
    fc.nat(3),
    fc.record({ parent: pid, session, ignoresHangup: fc.option(fc.boolean()) }),
  )
  .map((fields) => entry(...fields))
const oddTable = fc.uniqueArray(oddEntry, { selector: ({ pid }) => pid, minLength: 4 })

test('from any table, each chosen process has a chain of proof, and each once', () => {
  const property = fc.property(oddTable, fc.array(oddEntry), session, (table, roots, session) => {
    const doomed = chosen(table, roots, { session })
    const isRoot = (one) =>
      one.pid > 0 && roots.some(({ pid, started }) => pid === one.pid && started === one.started)
    const holdsSession = session > 0 && table.some((one) => isRoot(one) && one.session === session)
    const isProven = (one, steps) => {
      if (!one || one.pid === 0 || steps > table.length) return false
      if (isRoot(one) || (holdsSession && one.session === session)) return true
      const parent = table.find(({ pid }) => pid === one.parent)
      return parent?.startOrder <= one.startOrder && isProven(parent, steps + 1)
    }
    expect(doomed.filter((one) => !isProven(one, 0) || one.pid === HOST)).toEqual([])
    expect(new Set(doomed).size).toBe(doomed.length)
  })
  fc.assert(property, { seed: 15, numRuns: 5000 })
})

test("in any history of starts, exits and reused pids, only the pane's own are chosen", () => {
  const move = fc.record({ ends: fc.boolean(), who: fc.nat(), pid: fc.integer({ min: 2, max: 8 }) })
  const moves = fc.array(move, { maxLength: 40, size: 'max' })
  const property = fc.property(moves, fc.boolean(), (history, hasJob) => {
    const root = entry(2, 1, { session: hasJob ? 2 : null, isPanes: true })
    let table = [entry(1, 0), root]
    history.forEach(({ ends, who, pid }, at) => {
      const actor = table[who % table.length]
      // As on Windows, children keep their dead parent's pid.
      if (ends && actor.pid !== 1) table = table.filter((one) => one !== actor)
      else if (!table.some((one) => one.pid === pid)) {
        const { isPanes } = actor
        const session = hasJob && isPanes ? 2 : null
        table.push(entry(pid, at + 2, { parent: actor.pid, session, isPanes }))
      }
    })
    const doomed = chosen(table, [root], { session: 2 })
    expect(doomed.filter(({ isPanes }) => !isPanes)).toEqual([])
    if (hasJob && table.includes(root))
      expect(pidsOf(doomed)).toEqual(pidsOf(table.filter(({ isPanes }) => isPanes)))
  })
  fc.assert(property, { seed: 15, numRuns: 3000 })
})
