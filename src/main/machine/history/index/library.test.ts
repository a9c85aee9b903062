import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { AGENTS } from '../../../agents/registry'
import { DAMAGE, fixture, put } from '../../../agents/test-support'
import { makeCopy, putCopyBack } from '../../agent-stores/copy-files'
import { claudeLines, START, scratchStores, uuid } from './test-support/stores'

const CODEX_FILE =
  '.codex/sessions/2026/12/25/rollout-2026-12-25T05-50-36-01a2abc0-4eea-7133-bf8f-b47e49cd6642.jsonl'
const hermesId = (number) => `20250101_000000_00000${number}`
const said = (library, session) =>
  library
    .read(session, { from: 0, whole: true })
    .entries.flatMap(({ role, text }) => (role === 'note' ? [] : text))

const MORE_DAMAGE = {
  ...DAMAGE,
  'blank lines': (text) => text.replaceAll('\n', '\n\n'),
  'no last line end': (text) => text.trimEnd(),
  'an unknown line type': (text) => `{"type":"hologram","payload":7}\n${text}`,
  'a line written onto a cut one': (text) => text.replaceAll('\n{', '\n{"type":"user","mess{'),
  'invalid UTF-8': (text) =>
    Buffer.concat([Buffer.from([0xff, 0xc3, 0x28, 0x0a]), Buffer.from(text)]),
  'bad timestamps': (text) =>
    text.replaceAll(/"timestamp":"[^"]*"/g, '"timestamp":"+275760-13-45"'),
}

test.each(Object.entries(MORE_DAMAGE))(
  'transcripts with %s read like clean ones',
  (_name, damage) => {
    const { home, claudeFile, list, library } = scratchStores()
    put(claudeFile(1), damage(fixture('claude', 'transcript.jsonl')))
    put(join(home, CODEX_FILE), damage(fixture('codex', 'transcript.jsonl')))
    put(
      join(home, '.hermes/sessions/old.jsonl'),
      damage(
        '{"role":"user","content":"old prompt"}\n{"role":"assistant","content":"old answer"}\n',
      ),
    )
    const { sessions, problems } = list()
    expect(problems).toEqual([])
    expect(Object.fromEntries(sessions.map((one) => [one.title, said(library, one)]))).toEqual({
      'my name': ['CENV', 'ACK'],
      'remember one': ['remember one', 'noted one'],
      'old prompt': ['old prompt', 'old answer'],
    })
    expect(sessions.find(({ agent }) => agent === 'hermes').refusals.resume).toContain(
      'older Hermes',
    )
  },
)

test('a compression chain is one entry, children fold under it, and every profile is read', () => {
  const stores = scratchStores()
  const { add } = stores.hermes()
  add({ id: hermesId(1), title: 'Chain', end_reason: 'compression', ended_at: 1 }, ['early', 'one'])
  add({ id: hermesId(2), parent_session_id: hermesId(1), model_config: '{"_delegate_from":"x"}' }, [
    'delegated',
    'two',
  ])
  add({ id: hermesId(3), parent_session_id: hermesId(1), cwd: '/work/db' }, ['late', 'three'])
  stores.hermes('.hermes/profiles/work').add({ id: hermesId(4) }, ['in a profile', 'four'])
  put(join(stores.home, '.hermes/memories/USER.md'), '\uFEFFLikes tabs\r\n§\r\nLives in Lisbon')

  expect(stores.list().sessions).toMatchObject([
    {
      id: hermesId(3),
      earlierIds: [hermesId(1)],
      title: 'Chain',
      cwd: '/work/db',
      children: [{ title: 'delegated' }],
    },
    { id: hermesId(4), store: join(stores.home, '.hermes/profiles/work'), cwd: null },
  ])
  expect(stores.titles({ query: 'early late' })).toEqual(['Chain'])
  expect(stores.titles({ named: hermesId(1) })).toEqual(['Chain'])
  expect(stores.list({ query: 'delegated' }).sessions).toMatchObject([
    { title: 'Chain', match: { id: hermesId(2) } },
  ])
  expect(stores.list({ query: 'lisbon' }).sessions).toMatchObject([
    { kind: 'memory', title: 'USER.md (default)' },
  ])
})

test('a store that was reset is reconciled, and one that cannot be read is named and stays listed', () => {
  const stores = scratchStores()
  const file = join(stores.home, '.hermes/state.db')
  stores.hermes().add({ id: hermesId(1) }, ['before', 'answer'])
  expect(stores.titles()).toEqual(['before'])

  rmSync(file)
  stores.hermes().add({ id: hermesId(2) }, ['after', 'answer'])
  expect(stores.titles({ query: 'answer' })).toEqual(['after'])

  writeFileSync(file, 'not a database '.repeat(500))
  expect(stores.list()).toMatchObject({
    sessions: [{ title: 'after' }],
    problems: [expect.stringContaining(file)],
  })
})

test('folders in the settings may be homes or stores, and a missing one is named', () => {
  const stores = scratchStores()
  put(join(stores.home, `box/.claude/projects/-a/${uuid(1)}.jsonl`), claudeLines(['in a home']))
  stores.hermes('data').add({ id: hermesId(1) }, ['in a store'])
  const { sessions, problems } = stores.list(
    {},
    stores.open(['~/box', join(stores.home, 'data'), '/no/such']),
  )
  expect(sessions.map(({ title }) => title).sort()).toEqual(['in a home', 'in a store'])
  expect(problems).toEqual([expect.stringContaining('/no/such')])
})

test('a restart reads only what has changed, from where it had stopped', () => {
  const stores = scratchStores()
  stores.claude(1, ['one', 'a'])
  const { size } = statSync(stores.claude(2, ['two', 'b']))
  stores.list()
  stores.library.close()
  appendFileSync(stores.claudeFile(2), claudeLines(['appended']))
  const read = vi.spyOn(AGENTS.claude.history, 'read')
  expect(stores.list({ query: 'appended' }, stores.open()).sessions).toHaveLength(1)
  expect(read.mock.calls.map(([{ ids }, from]) => [ids[0], from])).toEqual([[uuid(2), size]])
  read.mockRestore()
})

test('the newest are indexed first, and the list says that it is not whole', () => {
  const stores = scratchStores()
  for (const number of [1, 2, 3])
    utimesSync(stores.claude(number, [`session ${number}`]), number, number)
  let clock = performance.now()
  const now = vi.spyOn(performance, 'now').mockImplementation(() => (clock += 50))
  const first = stores.library.list({})
  now.mockRestore()
  expect(first.indexing.total).toBe(3)
  expect(first.sessions[0].title).toBe('session 3')
  expect(first.sessions.map(({ title }) => title)).not.toContain('session 1')
})

test.each([
  ['deleted', (file) => rmSync(file)],
  ['emptied', (file) => writeFileSync(file, '')],
  ['overwritten', (file) => writeFileSync(file, 'x'.repeat(9000))],
  ['zeroed inside', (file) => writeFileSync(file, readFileSync(file).fill(0, 12_000))],
])('an index that was %s rebuilds itself', (_name, damage) => {
  const stores = scratchStores()
  stores.claude(1, ['title', 'needle'])
  stores.list()
  stores.library.close()
  damage(stores.index)
  expect(stores.titles({ query: 'needle' })).toEqual(['title'])
  expect(statSync(stores.index).mode & 0o077).toBe(0)
})

test('a kept copy is listed once the original has gone, and a deleted session only after a new turn', () => {
  const stores = scratchStores()
  const key = { agent: 'claude', store: join(stores.home, '.claude'), id: uuid(1) }
  stores.claude(1, ['kept', 'answer'])
  makeCopy({ shelf: stores.kept, key, title: null })
  rmSync(stores.claudeFile(1))
  expect(stores.list({ query: 'answer' }).sessions).toMatchObject([{ ...key, onlyKept: true }])
  putCopyBack({ shelf: stores.kept, key })
  expect(stores.list().sessions).toMatchObject([{ ...key, onlyKept: false }])

  const withNote = stores.open(
    [],
    [{ ...key, deletedAt: START + 3_600_000, pinned: false, renamed: null, cwd: null }],
  )
  expect(stores.list({}, withNote).sessions).toEqual([])
  appendFileSync(stores.claudeFile(1), claudeLines(['again'], START + 7_200_000))
  expect(stores.list({}, withNote).sessions).toHaveLength(1)
})

test("a lost branch is listed from its copy, without the branch's parent", () => {
  const stores = scratchStores()
  const { database, add } = stores.hermes()
  const [parent, id] = ['20261225_060000_000001', '20261225_060000_000002']
  add({ id: parent }, ['trunk'])
  add({ id, parent_session_id: parent, model_config: `{"_branched_from":"${parent}"}` }, ['twig'])
  const key = { agent: 'hermes', store: join(stores.home, '.hermes'), id }
  makeCopy({ shelf: stores.kept, key, title: null })
  database.exec('DELETE FROM messages; DELETE FROM sessions; DELETE FROM sqlite_sequence')
  expect(stores.list().sessions).toMatchObject([{ id, onlyKept: true }])
})

test('after any run of changes, with two processes indexing, the index agrees with the files', () => {
  const change = fc.record({
    kind: fc.constantFrom('append', 'rewrite', 'cut', 'remove', 'look', 'look elsewhere'),
    number: fc.integer({ min: 1, max: 3 }),
    word: fc.constantFrom('red', 'green', 'blue'),
  })
  fc.assert(
    fc.property(fc.array(change, { maxLength: 15 }), (changes) => {
      const stores = scratchStores()
      const other = stores.open()
      const truth = new Map()
      mkdirSync(join(stores.claudeFile(1), '..'), { recursive: true })
      for (const [step, { kind, number, word }] of changes.entries()) {
        const file = stores.claudeFile(number)
        if (kind.startsWith('look')) stores.list({}, kind === 'look' ? stores.library : other)
        if (kind === 'remove' || kind === 'rewrite') {
          rmSync(file, { force: true })
          truth.delete(number)
        }
        if (kind === 'cut') appendFileSync(file, '{"type":"user","message":{"content":"re')
        if (kind === 'append' || kind === 'rewrite') {
          appendFileSync(file, claudeLines([word + ' '.repeat(step)]))
          truth.set(number, [...(truth.get(number) ?? []), word])
        }
      }
      for (const query of ['red', 'green', 'blue']) {
        const expected = [...truth].flatMap(([number, words]) =>
          words.includes(query) ? uuid(number) : [],
        )
        expect(
          stores
            .list({ query })
            .sessions.map(({ id }) => id)
            .sort(),
        ).toEqual(expected.sort())
      }
    }),
    { seed: 3, numRuns: 60 },
  )
})

test('paging either way from a match gives every entry once', () => {
  const stores = scratchStores()
  const texts = Array.from(
    { length: 700 },
    (_, at) => `entry${at} ${'word '.repeat(at % 50 ? at % 7 : 5000)}`,
  )
  stores.claude(1, texts)
  const [session] = stores.list({ query: 'entry333' }).sessions
  const pages = [stores.library.read(session, { from: session.match.position })]
  expect(pages[0].entries[0].text).toBe(texts[333])
  while (pages[0].before !== null)
    pages.unshift(stores.library.read(session, { before: pages[0].before }))
  while (pages.at(-1).after !== null)
    pages.push(stores.library.read(session, { from: pages.at(-1).after }))
  expect(pages.flatMap(({ entries }) => entries.map(({ text }) => text))).toEqual(texts)
  expect(Math.max(...pages.map(({ entries }) => entries.length))).toBeLessThan(100)
  expect(stores.library.read(session, {}).entries.at(-1).text).toBe(texts.at(-1))
})
