// What each agent's layout tells the kit about keeping turns, on the agents' own recordings.
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { fixture, invocation, put, scratchFolder } from './test-support'
import { RECORDED_AGENTS, recordedStore } from './test-support/recorded-stores'

/** A session that has been kept once. @param content in place of the usual recording */
function kept(agent: string, content?: string) {
  const { keeping, history, findSession } = AGENTS[agent]
  const { session, file } = recordedStore(agent)
  if (content) put(file, content)
  const inCopy = { id: session.id, store: scratchFolder() }
  const advance = () => keeping.advance(session, inCopy.store, 'quick')
  keeping.sync(session)
  advance()
  return {
    ...{ keeping, history, session, inCopy, file, advance },
    text: readFileSync(file, 'utf8'),
    find: (place = session) => findSession(place, {}),
    compare: (care = 'quick') => keeping.compare(session, inCopy.store, care),
    mend: () => keeping.mend(session, inCopy.store),
    copyOf: (path: string) => join(inCopy.store, relative(session.store, path)),
  }
}

const linesOf = (text: string) => text.split(/(?<=\n)/)
const line = (value: object) => `${JSON.stringify(value)}\n`

describe.each(RECORDED_AGENTS)('%s', (agent) => {
  test('a transcript that is cut or zero-filled at any byte is mended', () => {
    const { keeping, session, inCopy, file, compare, mend } = kept(agent)
    const bytes = readFileSync(file)
    const mark = keeping.mark(inCopy, null)
    const said = () => keeping.readAfter(session, null).flatMap(({ entries }) => entries)
    const whole = said()
    const property = fc.property(fc.nat(bytes.length), fc.boolean(), (at, isCut) => {
      put(file, isCut ? bytes.subarray(0, at) : Buffer.from(bytes).fill(0, at))
      const [isReached] = keeping.reached(session, [mark])
      if (isReached) expect(said()).toEqual(whole)
      expect(compare()).toBe(isReached ? 'current' : 'behind')
      mend()
      expect(readFileSync(file).equals(bytes)).toBe(true)
    })
    fc.assert(property, {
      seed: 20_261_229,
      numRuns: 25,
      examples: [
        [0, true],
        [0, false],
      ],
    })
  }, 60_000)

  test('the copy can be resumed, and has nothing after its mark', async () => {
    const { keeping, session, inCopy, find } = kept(agent)
    expect(await find(inCopy)).toMatchObject({ kind: 'found' })
    const steps = keeping.readAfter(session, keeping.mark(inCopy, null))
    expect(steps.flatMap(({ entries }) => entries)).toEqual([])
  })
})

describe('Claude Code', () => {
  test("file history and tasks go and come back with a session, and the project's memory stays", async () => {
    const { history, session, inCopy, file, advance } = kept('claude')
    const { store, id } = session
    const own = [`file-history/${id}/a@v1`, `tasks/${id}/1.json`].map((path) =>
      put(join(store, path), '{}'),
    )
    const memory = put(join(dirname(file), 'memory', 'MEMORY.md'), 'old')
    advance()
    await history.remove(session, [id], invocation(''))
    expect([file, ...own, memory].filter(existsSync)).toEqual([memory])
    put(memory, 'new')
    history.copy(inCopy, store)
    expect([...own, memory].map((path) => readFileSync(path, 'utf8'))).toEqual(['{}', '{}', 'new'])
  })

  test('/cd moves the transcript, and the copy with it', () => {
    const { keeping, session, inCopy, file, compare, advance, copyOf } = kept('claude')
    const mark = keeping.mark(inCopy, null)
    const moved = put(file.replace('/-work/', '/-work-sub/'), '')
    renameSync(file, moved)
    expect([compare(), keeping.reached(session, [mark])]).toEqual(['current', [true]])
    advance()
    expect([file, moved].map((path) => existsSync(copyOf(path)))).toEqual([false, true])
  })

  const said = (type: string, uuid: string, stop_reason: string | null = null) =>
    line({ type, uuid, message: { content: uuid, stop_reason } })
  const [ask, answer] = [said('user', 'ask'), said('assistant', 'answer', 'end_turn')]
  const compaction = line({ type: 'system', subtype: 'compact_boundary', uuid: 'boundary' })
  test.each([
    ['a broken answer is replaced', ask + said('assistant', 'part'), ask + answer, 'rewritten'],
    ['a whole answer is lost', ask + answer, ask + said('user', 'next'), 'diverged'],
    [
      'compacted turns are cleared away',
      ask + answer,
      compaction + said('user', 'sum'),
      'rewritten',
    ],
    [
      'a cut is followed by a compaction',
      ask + answer,
      ask + compaction + said('user', 'sum'),
      'diverged',
    ],
  ])('%s', (_, before, after, standing) => {
    const { file, compare } = kept('claude', before)
    put(file, after)
    expect(compare()).toBe(standing)
  })
})

describe('Copilot', () => {
  test('a rewind is progress, but a cut after it is not', () => {
    const { file, compare, advance, copyOf } = kept(
      'copilot',
      fixture('copilot', 'before-rewind.jsonl'),
    )
    const after = fixture('copilot', 'after-rewind.jsonl')
    put(file, after)
    expect(compare()).toBe('rewritten')
    advance()
    expect(readFileSync(copyOf(file), 'utf8')).toBe(after)
    appendFileSync(file, line({ type: 'user.message', data: { content: 'next' } }))
    advance()
    put(file, after)
    expect(compare()).toBe('behind')
  })

  test('an emptied workspace file is mended, and locks are not copied', () => {
    const { file, compare, advance, mend, copyOf } = kept('copilot')
    const locks = ['inuse.7.lock', 'inuse.7.hold'].map((name) =>
      put(join(dirname(file), name), '7'),
    )
    const workspace = put(join(dirname(file), 'workspace.yaml'), '')
    advance()
    expect([compare(), locks.map(copyOf).filter(existsSync)]).toEqual(['behind', []])
    mend()
    expect(readFileSync(workspace, 'utf8')).toBe(fixture('copilot', 'workspace.yaml'))
  })
})

describe('Gemini CLI', () => {
  function beforeRewind() {
    const { sessionId } = JSON.parse(linesOf(fixture('gemini', 'chat.jsonl'))[0])
    const rewound = fixture('gemini', 'rewound-to-start.jsonl').replace(/[0-9a-f-]{36}/, sessionId)
    return { rewound, ...kept('gemini', rewound.slice(0, rewound.indexOf('{"$rewindTo"'))) }
  }

  test('a chat that is rewound to its start is not put back, but one that is cut there is', async () => {
    const { history, session, inCopy, file, rewound, compare, find } = beforeRewind()
    const wasDeleted = () => history.wasDeleted(session, { store: inCopy.store, madeAt: 0 })
    put(file, rewound)
    expect([(await find()).kind, compare(), wasDeleted()]).toEqual(['missing', 'current', true])
    put(file, linesOf(rewound)[0])
    expect([(await find()).kind, compare(), wasDeleted()]).toEqual(['missing', 'behind', false])
  })

  test('the chat with no turn that a resume makes, and then removes, is no part of the session', () => {
    const { file, text, compare, advance, copyOf } = kept('gemini')
    const extra = put(file.replace('T08-54', 'T09-00'), linesOf(text)[0])
    advance()
    rmSync(extra)
    expect([compare(), existsSync(copyOf(extra))]).toEqual(['current', false])
  })

  test('a zero-filled project marker is mended', () => {
    const { file, compare, advance, mend } = kept('gemini')
    const marker = put(join(dirname(dirname(file)), '.project_root'), '/work')
    advance()
    put(marker, '\0\0\0\0\0')
    expect(compare()).toBe('behind')
    mend()
    expect(readFileSync(marker, 'utf8')).toBe('/work')
  })
})

test.each([
  ['kimi', fixture('kimi', 'undo.jsonl')],
  ['qwen', line({ type: 'system', subtype: 'rewind' })],
])('the record of a rewind in %s is kept like a turn', (agent, rewind) => {
  const { file, text, compare, advance } = kept(agent)
  appendFileSync(file, rewind)
  expect(compare()).toBe('current')
  advance()
  put(file, text)
  expect(compare()).toBe('behind')
})

test("Kimi's session with an emptied state.json is put back, and keeps its newer turns", async () => {
  const { history, session, inCopy, file, text, find } = kept('kimi')
  put(join(file, '../../../state.json'), '')
  appendFileSync(file, fixture('kimi', 'undo.jsonl'))
  expect(await find()).toMatchObject({ kind: 'missing' })
  history.copy(inCopy, session.store)
  expect(await find()).toMatchObject({ kind: 'found' })
  expect(readFileSync(file, 'utf8')).toBe(text + fixture('kimi', 'undo.jsonl'))
})

test("Pi's migration is progress, unless it was cut short", () => {
  const current = fixture('pi', 'session.jsonl')
  // The first format had no version, and no links between entries.
  const oldest = current.replace('"version":3,', '').replace(/"id":"\w{8}","parentId":[^,]+,/g, '')
  const { file, compare } = kept('pi', oldest)
  put(file, current)
  expect(compare()).toBe('rewritten')
  put(file, linesOf(current)[0])
  expect(compare()).toBe('behind')
})

test("Qwen Code's to-dos and plan are copied", () => {
  const { session, advance, copyOf } = kept('qwen')
  const { store, id } = session
  const files = [`todos/${id}.json`, `plans/${id}.md`].map((path) => put(join(store, path), '{}'))
  advance()
  expect(files.map(copyOf).map(existsSync)).toEqual([true, true])
})

test("a new title in Droid's header is no damage", () => {
  const { file, text, compare } = kept('droid')
  put(file, text.replace('"title":"remember fig"', '"title":"Figs"'))
  expect(compare()).toBe('rewritten')
})
