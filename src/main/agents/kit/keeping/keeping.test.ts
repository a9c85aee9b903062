// The kit's keeping, on a made-up agent whose lines are `{ turn }`, `{ note }` and `{ rewound }`.
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Mark } from '../../keeping-contract'
import { put, scratchFolder } from '../../test-support'
import { namesIn } from '../files'
import { jsonlStore } from '../jsonl-store'
import { pickFrom } from './evidence'

const id = '11111111-2222-4333-8444-555555555555'
const RUNS = { seed: 20_261_229, numRuns: 40 }

const { keeping, history } = jsonlStore({
  storeOf: () => '',
  isStore: () => true,
  list() {},
  transcriptsOf: () => [],
  isResumable: () => true,
  titleOf: () => undefined,
  searched: () => '',
  interpret: ({ turn }) => (turn ? { entries: [{ role: 'user', text: String(turn) }] } : null),
  filesOf({ store }) {
    const project = join(
      store,
      namesIn(store).find((name) => namesIn(join(store, name)).includes(`${id}.jsonl`)) ?? 'a',
    )
    const [main, folder] = [join(project, `${id}.jsonl`), join(project, id)]
    const parent = join(store, 'parent.jsonl')
    return {
      own: [main, folder],
      shared: [parent, join(store, 'memory')],
      transcripts: [{ file: parent, end: turn('p1').length }, { file: main }],
      needed: [join(folder, 'state.json')],
    }
  },
  tookBack({ file, copy }) {
    const [now, before] = [file, copy].map((log) =>
      pickFrom(log, 0, (line) => (line?.rewound ? [line.rewound] : [])),
    )
    return now.some((rewind) => !before.includes(rewind))
  },
})

const turn = (text: string, padding = 0) =>
  `${JSON.stringify({ turn: text, pad: 'é'.repeat(padding) })}\n`
const note = (text: string) => `${JSON.stringify({ note: text })}\n`
const zeros = (count: number) => '\0'.repeat(count)

function setUp(content: string) {
  const [store, copyStore] = [scratchFolder(), scratchFolder()]
  const session = { id, store }
  const file = put(join(store, 'a', `${id}.jsonl`), content)
  return {
    session,
    store,
    copyStore,
    file,
    inCopy: { id, store: copyStore },
    kept: join(copyStore, 'a', `${id}.jsonl`),
    compare: (care = 'whole') => keeping.compare(session, copyStore, care),
    advance: (care = 'quick') => keeping.advance(session, copyStore, care),
    mend: () => keeping.mend(session, copyStore),
  }
}

const textOf = (file: string) => readFileSync(file, 'utf8')
const [ONE, TWO, THREE] = [turn('one'), turn('two'), turn('three')]
const WHOLE = ONE + note('a') + TWO + note('b')

test.each([
  ['a cut at the end of a line', ONE, 'behind', WHOLE],
  ['a cut inside a line', ONE + note('a') + TWO.slice(0, 5), 'behind', WHOLE],
  ['a cut before the newline', ONE + note('a') + TWO.trim(), 'behind', WHOLE],
  ['an emptied file', '', 'behind', WHOLE],
  ['a zero-filled tail that is longer', ONE + zeros(500), 'behind', WHOLE],
  ['a cut and then bookkeeping', ONE + note('exit'), 'behind', WHOLE],
  ['bookkeeping glued to a cut', `${ONE}{"no${note('exit')}`, 'behind', WHOLE],
  ['zeros and then bookkeeping', ONE + zeros(200) + note('exit'), 'behind', WHOLE],
  ['a hole, and a newer turn', zeros(5) + WHOLE.slice(5) + THREE, 'behind', WHOLE + THREE],
  ['a hole in bookkeeping between turns', WHOLE.replace('"a"', zeros(3)), 'behind', WHOLE],
  ['garbage in bookkeeping between turns', WHOLE.replace('"a"', 'xxx'), 'behind', WHOLE],
  ['a cut and then a turn', ONE + THREE, 'diverged', ONE + THREE],
  ['zeros and then a turn', ONE + zeros(200) + THREE, 'diverged', ONE + zeros(200) + THREE],
  ['a cut in the last bookkeeping', WHOLE.slice(0, -4), 'current', WHOLE],
  [
    'other bookkeeping at the end',
    WHOLE.replace('"b"', '"c"'),
    'current',
    WHOLE.replace('"b"', '"c"'),
  ],
  ['a cut line that the copy never had', `${WHOLE}{"tu`, 'current', WHOLE],
  ['a new header', note('title') + WHOLE, 'rewritten', note('title') + WHOLE],
  ['a rewind', `${ONE}{"rewound":1}\n`, 'rewritten', `${ONE}{"rewound":1}\n`],
])('a store with %s', (_, damaged, standing, mended) => {
  const { file, kept, compare, advance, mend } = setUp(WHOLE)
  advance()
  put(file, damaged)
  expect([compare('quick'), compare('whole')]).toEqual([standing, standing])
  if (standing === 'behind' || standing === 'diverged') expect(advance).toThrow('lacks turns')
  expect(textOf(kept)).toBe(WHOLE)
  mend()
  expect(textOf(file)).toBe(mended)
})

test.each([
  ['a cut line', `${ONE}{"tu`, ONE],
  ['zeros', ONE + zeros(9), ONE],
  ['zeros that only bookkeeping follows', `${ONE}${zeros(9)}\n${note('b')}`, ONE],
  ['a turn that lacks its newline', ONE.trim(), ONE],
])('with no copy, a transcript that ends in %s is trimmed', (_, damaged, trimmed) => {
  const { session, file, copyStore } = setUp(damaged)
  expect(keeping.endsLoosely(session)).toBe(true)
  keeping.mend(session, join(copyStore, 'absent'))
  expect([textOf(file), keeping.endsLoosely(session)]).toEqual([trimmed, false])
})

test('a whole copy that ends in a cut line, as 0.1.0 made them, is extended in place', () => {
  const { session, copyStore, file, kept, compare, advance } = setUp(`${ONE}{"tu`)
  history.copy(session, copyStore)
  expect(textOf(kept)).toBe(`${ONE}{"tu`)
  const { ino } = statSync(kept)
  put(file, `${ONE}${THREE}{"no`)
  expect(compare('quick')).toBe('current')
  advance()
  expect([textOf(kept), statSync(kept).ino]).toEqual([ONE + THREE, ino])
})

test('putting back leaves a longer transcript, and mends one that only zeros make longer', () => {
  const { store, inCopy, file, advance } = setUp(ONE)
  advance()
  put(file, ONE + TWO)
  history.copy(inCopy, store)
  expect(textOf(file)).toBe(ONE + TWO)
  put(file, zeros(500))
  history.copy(inCopy, store)
  expect(textOf(file)).toBe(ONE)
})

test('a transcript that the agent moves is not lost, and the copy follows it', () => {
  const { session, store, copyStore, kept, compare, advance } = setUp(WHOLE)
  put(join(store, 'a', id, 'state.json'), '{}')
  advance()
  const mark = keeping.mark(session, null)
  renameSync(join(store, 'a'), join(store, 'b'))
  expect([compare(), keeping.reached(session, [mark])]).toEqual(['current', [true]])
  advance()
  expect([existsSync(kept), textOf(join(copyStore, 'b', `${id}.jsonl`))]).toEqual([false, WHOLE])
})

test("a subagent's log is mended, but may be cleaned up", () => {
  const { store, copyStore, compare, advance, mend } = setUp(WHOLE)
  const child = put(join(store, 'a', id, 'child.jsonl'), ONE + TWO)
  advance()
  put(child, ONE)
  expect(compare('quick')).toBe('behind')
  mend()
  expect(textOf(child)).toBe(ONE + TWO)
  rmSync(child)
  expect(compare()).toBe('current')
  advance()
  expect(textOf(join(copyStore, 'a', id, 'child.jsonl'))).toBe(ONE + TWO)
})

test('only the part of an ancestor that a fork reads counts, and the whole is put back', () => {
  const { session, store, compare, advance, mend } = setUp(ONE)
  const parent = put(join(store, 'parent.jsonl'), turn('p1') + turn('p2'))
  advance()
  const mark = keeping.mark(session, null)
  const said = keeping.readAfter(session, null).flatMap(({ entries }) => entries)
  expect(said.map(({ text }) => text)).toEqual(['p1', 'one'])
  put(parent, turn('p1'))
  advance()
  expect([compare(), keeping.reached(session, [mark])]).toEqual(['current', [true]])
  rmSync(parent)
  expect([compare(), keeping.reached(session, [mark])]).toEqual(['behind', [false]])
  mend()
  expect(textOf(parent)).toBe(turn('p1') + turn('p2'))
})

describe.each([
  ['emptied', () => ''],
  ['cut', (text: string) => text.slice(0, 5)],
  ['zero-filled', (text: string) => zeros(text.length + 3)],
])('a side file that is %s', (_, damage) => {
  test.each([
    ['state.json', '{"cwd":"/work"}', 'behind'],
    ['plan.md', 'First do this.', 'current'],
  ])('never replaces the copy of %s', (name, good, standing) => {
    const { store, copyStore, compare, advance, mend } = setUp(WHOLE)
    const file = put(join(store, 'a', id, name), good)
    advance()
    put(file, damage(good))
    expect(compare('quick')).toBe(standing)
    advance()
    expect(textOf(join(copyStore, 'a', id, name))).toBe(good)
    mend()
    if (standing === 'behind') expect(textOf(file)).toBe(good)
  })
})

test('a removed side file is no damage, and shared files are merged but never overwritten', () => {
  const { store, inCopy, file, compare, advance, mend } = setUp(WHOLE)
  const [deleted, edited, lost] = ['x', 'y', 'z'].map((name) =>
    put(join(store, 'memory', name), name),
  )
  const task = put(join(store, 'a', id, 'task.json'), '{}', 0o444)
  advance()
  for (const path of [deleted, task]) rmSync(path)
  expect(compare()).toBe('current')
  mend()
  advance()
  put(edited, '')
  for (const path of [lost, file]) rmSync(path)
  history.copy(inCopy, store)
  expect([deleted, task].filter(existsSync)).toEqual([])
  expect([edited, lost, file].map(textOf)).toEqual(['', 'z', WHOLE])
})

test('a side file that cannot be copied is reported, and the turns are kept all the same', () => {
  const { store, copyStore, kept, advance } = setUp(WHOLE)
  put(join(store, 'a', id, 'plan.md'), 'First do this.')
  put(join(copyStore, 'a', id, 'plan.md', 'in-the-way'), '')
  expect(advance).toThrow('EISDIR')
  expect(textOf(kept)).toBe(WHOLE)
})

test('a mark leaves out later bookkeeping and the conversation, and a bad one is not reached', () => {
  const { session, file } = setUp(WHOLE)
  const mark = keeping.mark(session, 'nonsense')
  expect(mark).not.toContain('two')
  put(file, ONE + note('a') + TWO)
  expect(keeping.reached(session, [mark, 'nonsense', '[{}]'])).toEqual([true, false, false])
})

test('with no mark, only the end of a long transcript is read, from the start of a line', () => {
  const lines = Array.from({ length: 30 }, (_, index) => turn(`t${index}`, 50_000))
  const { session } = setUp(lines.join(''))
  const said = keeping.readAfter(session, null).flatMap(({ entries }) => entries)
  expect(said.map(({ text }) => text)).toEqual(Array.from({ length: 11 }, (_, at) => `t${at + 19}`))
})

const share = fc.double({ min: 0, max: 0.999, noNaN: true })
const damageTo = fc.record({
  kind: fc.constantFrom('cut', 'zeros', 'hole'),
  at: share,
  length: fc.nat(9000),
})
const move = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ is: fc.constant('turn'), padding: fc.nat(4000), isKept: fc.boolean() }),
  },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('note') }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('rewind'), at: share }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('hurt copy'), damage: damageTo }) },
  {
    weight: 3,
    arbitrary: fc.record({
      is: fc.constant('power cut'),
      damage: damageTo,
      next: fc.constantFrom('nothing', 'note', 'turn'),
    }),
  },
)

function hurt(file: string, { kind, at, length }): void {
  const bytes = readFileSync(file)
  const from = Math.floor(at * bytes.length)
  const after = kind === 'hole' ? Math.min(from + length, bytes.length) : bytes.length
  put(file, kind === 'cut' ? bytes.subarray(0, from) : bytes.fill(0, from, after))
}

/** As an agent reads them: only lines that are sound. */
const turnsIn = (file: string) =>
  existsSync(file) ? pickFrom(file, 0, (line) => (line?.turn ? [line.turn] : [])) : []

test('whatever happens, no kept turn is lost, marks are exact, and mending restores the bytes', () => {
  const standings = new Set<string>()
  const property = fc.property(fc.array(move, { minLength: 8, maxLength: 20 }), (moves) => {
    const { session, inCopy, copyStore, file, kept, compare, advance, mend } = setUp(turn('first'))
    let marks: { mark: Mark; covers: Buffer }[] = []
    let count = 0

    function keep(care: string, isRewind = false) {
      const [before, standing] = [turnsIn(kept), compare(care)]
      expect(isRewind ? ['current', 'rewritten'] : ['current']).toContain(standing)
      standings.add(standing)
      if (standing === 'rewritten') marks = []
      advance(care)
      expect(turnsIn(kept)).toEqual(turnsIn(file))
      if (!isRewind) expect(turnsIn(kept)).toEqual(expect.arrayContaining(before))
      const mark = keeping.mark(inCopy, care === 'quick' ? (marks.at(-1)?.mark ?? null) : null)
      expect(mark).toBe(keeping.mark(session, null))
      const size = JSON.parse(mark)[0]?.size ?? 0
      marks.push({ mark, covers: readFileSync(kept).subarray(0, size) })
    }
    function checkMarks() {
      const bytes = readFileSync(file)
      const expected = marks.map(({ covers }) => bytes.subarray(0, covers.length).equals(covers))
      expect(
        keeping.reached(
          session,
          marks.map(({ mark }) => mark),
        ),
      ).toEqual(expected)
      return expected
    }
    function powerCut({ damage, next }) {
      const [copied, owed] = [readFileSync(kept), turnsIn(kept)]
      hurt(file, damage)
      if (next !== 'nothing')
        appendFileSync(file, next === 'turn' ? turn(`t${++count}`) : note('exit'))
      const [held, isReached, standing] = [turnsIn(file), checkMarks().at(-1), compare()]
      standings.add(standing)
      if (!owed.every((text) => held.includes(text)))
        expect(['behind', 'diverged']).toContain(standing)
      if (standing === 'current') expect(isReached).toBe(true)
      if (standing === 'diverged') rmSync(copyStore, { recursive: true })
      mend()
      expect(turnsIn(file)).toEqual(expect.arrayContaining(held))
      expect(keeping.endsLoosely(session)).toBe(false)
      if (standing === 'behind') {
        expect(checkMarks().at(-1)).toBe(true)
        expect(turnsIn(file)).toEqual(expect.arrayContaining(owed))
        expect(readFileSync(kept).equals(copied)).toBe(true)
      }
      keep('whole')
    }

    keep('whole')
    for (const step of moves) {
      if (step.is === 'note') appendFileSync(file, note(`n${++count}`))
      if (step.is === 'power cut') powerCut(step)
      if (step.is === 'turn') {
        appendFileSync(file, turn(`t${++count}`, step.padding))
        const last = keeping.readAfter(session, marks.at(-1).mark).at(-1)
        expect(last.entries).toEqual([{ role: 'user', text: `t${count}` }])
        if (step.isKept) keep('quick')
      }
      if (step.is === 'rewind') {
        const bytes = readFileSync(file)
        const end = bytes.lastIndexOf('\n', Math.floor(step.at * bytes.length)) + 1
        put(file, Buffer.concat([bytes.subarray(0, end), Buffer.from(`{"rewound":${++count}}\n`)]))
        keep('quick', true)
      }
      if (step.is === 'hurt copy') {
        hurt(kept, step.damage)
        keep('whole')
      }
      checkMarks()
    }
  })
  fc.assert(property, RUNS)
  expect([...standings].sort()).toEqual(['behind', 'current', 'diverged', 'rewritten'])
}, 120_000)
