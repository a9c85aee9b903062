// Rewinds, forks and Codex's databases. `e2e/agents/codex-rewinds.spec.ts` has the real Codex.
import * as fs from 'node:fs'
import { basename, join, relative } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { LocatedSession, Step } from '../history-contract'
import { put, scratchFolder } from '../test-support'
import { sessions } from './store'
import { ScratchCodex, type ScratchThread } from './test-support'

const { history, keeping, findSession } = sessions

function stepsOf({ id, store }: LocatedSession, from = 0): Step[] {
  const [stored, twin] = history.scan(store).sessions.filter(({ ids }) => ids[0] === id)
  if (!stored || twin) throw new Error(`${id} is not listed once.`)
  return [...history.read(stored, from)]
}

function textsOf(session: LocatedSession): string[] {
  return stepsOf(session).flatMap(({ entries = [] }) => entries.map(({ text }) => text))
}

function keep({ session }: ScratchThread, copy = scratchFolder()): string {
  keeping.sync(session)
  keeping.advance(session, copy, 'quick')
  return copy
}

function putBack({ id, session }: ScratchThread, copy: string): void {
  history.copy({ id, store: copy }, session.store)
}

function pointerOf(codex: ScratchCodex, { id }: ScratchThread): unknown {
  return codex.rows('state_5', 'threads').find((row) => row.id === id)?.rollout_path
}

describe('reading', () => {
  test('a rewound thread is one session, with every turn and a note at each rewind', () => {
    const thread = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    expect(textsOf(thread.rewind(2).say('four').session)).toEqual([
      'one',
      'two',
      'The conversation was rewound here, to before "two".',
      'three',
      'The conversation was rewound here, to its start.',
      'four',
    ])
  })

  test('a fork has the turns that it inherited, and none that its parent took back or added', () => {
    const parent = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    const fork = parent.fork().say('own')
    parent.say('later')
    const note = `The conversation was forked here, from session ${parent.id}.`
    expect(textsOf(fork.session)).toEqual(['one', 'three', note, 'own'])
    fs.rmSync(parent.files[0] ?? '')
    expect(textsOf(fork.session)).toEqual(['three', `${note} Earlier turns cannot be read.`, 'own'])
  })
})

test('after any rewinds and forks, reading goes on from any step, and a copy is whole', () => {
  const moves = fc.array(fc.constantFrom('say', 'rewind', 'rewind-all', 'fork', 'spawn'), {
    maxLength: 8,
  })
  fc.assert(
    fc.property(moves, (list) => {
      let thread = new ScratchCodex().start().say('first')
      let copy = keep(thread)
      for (const [at, move] of list.entries()) {
        if (move === 'fork') [thread, copy] = [thread.fork(), scratchFolder()]
        if (move === 'spawn') thread.spawn().say('aside')
        if (move.startsWith('rewind')) thread.rewind(move === 'rewind' ? 1 : 99)
        thread.say(`word${at}`)
        const standing = move.startsWith('rewind') ? 'rewritten' : 'current'
        expect(keeping.compare(thread.session, copy, 'quick')).toBe(standing)
        keep(thread, copy)
      }
      const steps = stepsOf(thread.session)
      for (const [at, { end }] of steps.entries())
        expect(stepsOf(thread.session, end)).toEqual(steps.slice(at + 1))
      const inCopy = { id: thread.id, store: copy }
      expect(stepsOf(inCopy)).toEqual(steps)
      expect(keeping.reached(inCopy, [keeping.mark(thread.session, null)])).toEqual([true])
    }),
    { seed: 11, numRuns: 15 },
  )
}, 60_000)

describe("a fork's ancestors", () => {
  const HARM: Record<string, (file: string) => void> = {
    removed: (file) => fs.rmSync(file),
    emptied: (file) => fs.truncateSync(file, 0),
    cut: (file) => fs.truncateSync(file, 300),
    'zero-filled': (file) => put(file, fs.readFileSync(file).fill(0, 300)),
  }

  test.each(Object.entries(HARM))('one that is %s is named, and put back', async (_, harm) => {
    const parent = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    const fork = parent.fork().say('own')
    const copy = keep(fork)
    fork.say('after the copy')
    const [before, own] = [fs.readFileSync(parent.file), fs.readFileSync(fork.file)]
    harm(parent.file)
    expect(await findSession(fork.session, {})).toEqual({
      kind: 'missing',
      searched: expect.stringContaining(parent.file),
    })
    expect(history.wasDeleted?.(fork.session, { store: copy, madeAt: Date.now() + 1 })).toBe(false)
    putBack(fork, copy)
    expect((await findSession(fork.session, {})).kind).toBe('found')
    expect([fs.readFileSync(parent.file), fs.readFileSync(fork.file)]).toEqual([before, own])
  })

  test('one that was cut and then went on keeps its new turns', () => {
    const parent = new ScratchCodex().start().say('one')
    const { size } = fs.statSync(parent.file)
    const fork = parent.say('two', 'three').fork()
    const copy = keep(fork)
    fs.truncateSync(parent.file, size)
    parent.say('other')
    expect(() => putBack(fork, copy)).toThrow(`${parent.file} was cut`)
    expect(textsOf(parent.session)).toEqual(['one', 'other'])
  })

  test('one that is archived serves where it is', async () => {
    const codex = new ScratchCodex()
    const parent = codex.start().say('one')
    const fork = parent.fork().say('own')
    const copy = keep(fork)
    put(join(codex.store, 'archived_sessions', basename(parent.file)), fs.readFileSync(parent.file))
    fs.rmSync(parent.file)
    expect((await findSession(fork.session, {})).kind).toBe('found')
    expect(keeping.compare(fork.session, copy, 'whole')).toBe('current')
    putBack(fork, copy)
    expect(fs.existsSync(parent.file)).toBe(false)
  })

  test('a thread is not deleted while a fork builds on any of its rollouts', async () => {
    const parent = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    const { id } = parent.fork()
    const agent = { program: ['false'], args: [], cwd: '/', env: {} }
    await expect(history.remove(parent.session, [], agent)).rejects.toThrow(`its fork ${id}`)
  })
})

describe('after a power cut', () => {
  function rewound(): { codex: ScratchCodex; thread: ScratchThread; first: string; copy: string } {
    const codex = new ScratchCodex()
    const thread = codex.start().say('one', 'two')
    const first = thread.file
    return { codex, thread, first, copy: keep(thread.rewind().say('three')) }
  }

  test('a row that has forgotten the rewind is led to the newest rollout', () => {
    const { codex, thread, first, copy } = rewound()
    thread.pointAt(join('/in/container', relative(codex.store, first)))
    expect(keeping.compare(thread.session, copy, 'whole')).toBe('behind')
    expect(keeping.endsLoosely?.(thread.session)).toBe(true)
    keeping.mend(thread.session, copy)
    expect(pointerOf(codex, thread)).toBe(join('/in/container', relative(codex.store, thread.file)))
    expect(keeping.compare(thread.session, copy, 'whole')).toBe('current')
  })

  test.each(['gone', 'empty'])('a rewind whose rollout is %s', (state) => {
    const { codex, thread, first, copy } = rewound()
    const mark = keeping.mark(thread.session, null)
    const lose = (): void => (state === 'gone' ? fs.rmSync : fs.truncateSync)(thread.file)
    lose()
    expect(keeping.compare(thread.session, copy, 'whole')).toBe('behind')
    keeping.mend(thread.session, copy)
    expect(keeping.reached(thread.session, [mark])).toEqual([true])
    expect(pointerOf(codex, thread)).toBe(thread.file)

    lose()
    expect(keeping.endsLoosely?.(thread.session)).toBe(true)
    keeping.mend(thread.session, join(scratchFolder(), 'no copy'))
    expect(keeping.endsLoosely?.(thread.session)).toBe(false)
    expect(keeping.reached(thread.session, [mark])).toEqual([false])
    expect([pointerOf(codex, thread), fs.existsSync(thread.file)]).toEqual([first, false])
  })

  test('turns taken in the rollout from before the rewind have diverged, and are not undone', () => {
    const { codex, thread, first, copy } = rewound()
    const mark = keeping.mark(thread.session, null)
    thread.files.pop()
    thread.pointAt(first).say('elsewhere')
    expect(keeping.compare(thread.session, copy, 'whole')).toBe('diverged')
    keeping.mend(thread.session, scratchFolder())
    expect(pointerOf(codex, thread)).toBe(first)
    expect(keeping.reached(thread.session, [mark])).toEqual([false])
  })

  test('an index of offsets is dropped only where it runs past its rollout', () => {
    const codex = new ScratchCodex()
    const [cut, sound] = [codex.start().say('one'), codex.start().say('one')]
    const table = 'thread_history_projection_state'
    for (const { id, file } of [cut, sound])
      codex.sql(
        'thread_history_1',
        `INSERT INTO ${table} VALUES ('${id}', ${fs.statSync(file).size}, 4)`,
      )
    fs.truncateSync(cut.file, fs.statSync(cut.file).size - 5)
    for (const { session } of [cut, sound]) keeping.mend(session, scratchFolder())
    expect(codex.rows('thread_history_1', table).map((row) => row.thread_id)).toEqual([sound.id])
  })

  test('a damaged database keeps no rollout from being copied', () => {
    const { codex, thread } = rewound()
    put(join(codex.store, 'state_5.sqlite'), 'not a database'.repeat(100))
    expect(textsOf({ id: thread.id, store: keep(thread) })).toEqual(textsOf(thread.session))
  })

  test("a lost row is not taken for the user's delete", () => {
    const codex = new ScratchCodex()
    const wasDeleted = ({ session }: ScratchThread, store: string): unknown =>
      history.wasDeleted?.(session, { store, madeAt: Date.now() + 1 })
    const loseRow = ({ id }: ScratchThread): void =>
      codex.sql('state_5', `DELETE FROM threads WHERE id = '${id}'`)
    const [deleted, emptied, titled, unsaved] = [
      codex.start(),
      codex.start(),
      codex.start(),
      codex.start(),
    ]
    loseRow(unsaved)
    const threads = [deleted.name('Gone'), emptied, titled.name('Still here'), unsaved]
    const copies = threads.map((thread) => keep(thread.say('one')))
    deleted.delete()
    for (const thread of threads) loseRow(thread)
    fs.truncateSync(emptied.file)
    for (const { file } of [titled, unsaved]) fs.rmSync(file)
    const answers = threads.map((thread, at) => wasDeleted(thread, copies[at] ?? ''))
    expect(answers).toEqual([true, false, false, false])
  })
})

test('a copy holds subagents, the title and the row, and a newer title stays', async () => {
  const codex = new ScratchCodex()
  const thread = codex.start().say('one').name('First').name('Second')
  const child = thread.spawn().say('aside')
  const other = codex.start().say('unrelated').name('Other')
  const [row] = codex.rows('state_5', 'threads')
  const copy = keep(thread)
  expect(fs.readFileSync(join(copy, 'session_index.jsonl'), 'utf8')).not.toContain(other.id)
  for (const one of [child, thread]) one.delete()
  putBack(thread, copy)
  expect(await findSession(thread.session, {})).toMatchObject({ title: 'Second' })
  expect(textsOf(child.session)).toEqual(['aside'])
  expect(codex.rows('state_5', 'threads')).toContainEqual(row)
  putBack(thread.name('Third'), copy)
  expect(await findSession(thread.session, {})).toMatchObject({ title: 'Third' })
})

test('keeping a turn does not list the folders from before its thread', () => {
  const codex = new ScratchCodex()
  codex.start().say('old', 'and', 'long', 'ago')
  const thread = codex.start().say('one')
  // Listing this folder would fail.
  fs.symlinkSync('2020', join(codex.store, 'sessions', '2020'))
  expect(() => fs.readdirSync(join(codex.store, 'sessions', '2020'))).toThrow('ELOOP')
  const copy = keep(thread)
  expect(keeping.compare(thread.say('two').session, copy, 'quick')).toBe('current')
})

test('a rollout from before envelopes is read, without its injected text, and is not resumable', () => {
  const session = { id: '00000000-0000-4000-8000-000000000007', store: scratchFolder() }
  const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] })
  const lines = [
    { id: session.id, timestamp: '2025-07-01T08:00:00.000Z' },
    { record_type: 'state' },
    said('user', '<environment_context>\n<cwd>/work/shop</cwd>\n</environment_context>'),
    said('user', 'Count the orders'),
    { type: 'function_call', name: 'shell', arguments: 'wc' },
    said('assistant', 'There are nine.'),
  ]
  const file = `sessions/2025/07/01/rollout-2025-07-01T08-00-00-${session.id}.jsonl`
  put(join(session.store, file), lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  expect(textsOf(session)).toEqual(['Count the orders', 'wc', 'There are nine.'])
  expect(Object.assign({}, ...stepsOf(session).map(({ facts }) => facts))).toEqual({
    cwd: '/work/shop',
    unresumable: expect.stringContaining('early Codex'),
  })
})
