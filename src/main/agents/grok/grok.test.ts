import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  DAMAGE,
  fixture,
  invocation,
  processInfo,
  put,
  resumeRequest,
  scratchFolder,
} from '../test-support'
import { grok } from './descriptor'

const { history, keeping } = grok
const id = '01a2c2cf-d425-7a80-81fe-4300bb8ced22'
const child = '01a2c2d0-5658-7f51-a640-22f0b925b737'
const GROUP = 'sessions/%2Fhome%2Fuser%2Fwork'
const recorded = (name) => fixture('grok', `${name}.jsonl`)
const linesOf = (text) => text.split(/(?<=\n)/)
const at = (time) => Date.parse(`2026-12-29T17:${time}Z`)

function stored() {
  const store = scratchFolder()
  const folder = join(store, GROUP, id)
  put(join(folder, 'summary.json'), recorded('summary'))
  put(join(folder, 'events.jsonl'), recorded('events'))
  put(join(store, 'logs/unified.jsonl'), recorded('unified'))
  return {
    ...{ store, folder, session: { id, store } },
    chat: put(join(folder, 'chat_history.jsonl'), recorded('chat')),
    updates: put(join(folder, 'updates.jsonl'), recorded('updates')),
  }
}

describe('hooks', () => {
  const payloads = linesOf(recorded('hooks')).map((line) => JSON.parse(line))
  const events = payloads.flatMap((payload) => grok.readEvent(payload) ?? [])

  test('only typed prompts start turns, and neither a subagent nor the exit ends one', () => {
    expect(new Set(events.map(({ session }) => session.id))).toEqual(new Set([id]))
    expect(events.flatMap(({ prompt, outcome }) => prompt ?? outcome ?? []).join()).toBe(
      'remember walrus,finished,TOOL,finished,FAIL,failed,HOLD,remember otter,finished,' +
        'SUB,finished,finished,TOOL,interrupted',
    )
    expect(events.at(-1).session.store).toBe('/home/user/.grok')
  })

  test("Claude Code's payloads are not taken for Grok's", () => {
    expect(grok.readEvent({ hook_event_name: 'SessionStart', session_id: id })).toBeNull()
  })

  test('only a worktree of its own moves the folder', () => {
    const cwd = '/home/user/.grok/worktrees/work/feat'
    expect(grok.readEvent({ ...payloads[1], cwd }).cwd).toBe(cwd)
    expect(events.filter((event) => event.cwd)).toEqual([])
  })

  test('a launch stays off the shared leader, or is told that it has no hooks', async () => {
    const added = async (line) => (await grok.attach(invocation(line))).args
    expect(await added('-m fast')).toEqual(['--no-leader'])
    expect([await added('--no-leader'), await added('--leader')]).toEqual([[], []])
    expect(grok.hooksSilenced(invocation('--leader'))).toContain('without --leader')
  })
})

test('the logs tell how turns ended, also one that was taken back', () => {
  const { session } = stored()
  const starts = ['18:55.700', '19:02.300', '19:04.850', '19:09.420'].map(at)
  const outcomes = starts.map((startedAt, turn) =>
    grok.observeOutcome(session, {}, { startedAt, nextStartedAt: starts[turn + 1] ?? null }),
  )
  expect(outcomes).toEqual(['finished', 'failed', 'interrupted', 'finished'])
  expect(grok.observeStatus(session, {}, at('19:28.100'))).toBe('idle')
  expect(grok.observeStatus(session, {}, at('19:31.000'))).toBeNull()
})

describe('the chat and its copy', () => {
  const [rewind, ...compaction] = linesOf(recorded('updates-later'))
  function kept() {
    const scene = stored()
    const copy = scratchFolder()
    const advance = () => keeping.advance(scene.session, copy, 'whole')
    advance()
    return { ...scene, copy, advance, compare: () => keeping.compare(scene.session, copy, 'whole') }
  }
  const REWRITES = [
    ['chat-rewound', rewind],
    ['chat-compacted', compaction.join('')],
  ]

  test.each(REWRITES)('%s is progress only if the updates record it', (name, record) => {
    const { chat, updates, compare } = kept()
    put(chat, recorded(name))
    expect(compare()).toMatch(/behind|diverged/)
    appendFileSync(updates, record)
    expect(compare()).toBe('rewritten')
  })

  test.each(REWRITES)('%s is progress though its record was copied first', (name, record) => {
    const { chat, updates, compare, advance } = kept()
    appendFileSync(updates, record)
    advance()
    put(chat, recorded(name))
    expect(compare()).toBe('rewritten')
  })

  test('a prompt that was taken back may be dropped with no record, unlike one that failed', () => {
    const { chat, compare } = kept()
    put(chat, recorded('chat').replace(/.*HOLD.*\n/, ''))
    expect(compare()).toBe('rewritten')
    put(chat, recorded('chat').replace(/.*FAIL.*\n/, ''))
    expect(compare()).toBe('behind')
  })

  test.each([['chat', ''], ...REWRITES])(
    '%s is mended wherever it is cut',
    (name, record) => {
      const { session, copy, chat, updates, compare, advance } = kept()
      const bytes = Buffer.from(recorded(name))
      appendFileSync(updates, record)
      put(chat, bytes)
      advance()
      const lineStarts = [...bytes.keys()].filter((start) => start === 0 || bytes[start - 1] === 10)
      const property = fc.property(fc.nat(bytes.length - 2), fc.boolean(), (length, isCut) => {
        put(chat, isCut ? bytes.subarray(0, length) : Buffer.from(bytes).fill(0, length))
        expect(compare()).toBe('behind')
        keeping.mend(session, copy)
        expect(readFileSync(chat).equals(bytes)).toBe(true)
      })
      const examples = lineStarts.map((start) => [start, true])
      fc.assert(property, { seed: 20_261_229, numRuns: 25, examples })
    },
    60_000,
  )
})

describe('the store', () => {
  test.each(Object.entries(DAMAGE))('a session is found despite %s', async (_, damage) => {
    const { session, updates } = stored()
    put(updates, damage(recorded('updates')))
    expect(await grok.findSession(session, {})).toMatchObject({ title: 'remember walrus' })
  })

  test('a shell command that the user ran is no prompt', () => {
    const content = { type: 'text', text: 'echo hi', _meta: { bash_command: 'echo hi' } }
    const line = { params: { update: { sessionUpdate: 'user_message_chunk', content } } }
    const file = put(stored().updates, `${JSON.stringify(line)}\n`)
    expect([...history.read({ file }, 0)]).toMatchObject([
      { entries: [{ text: '!echo hi', isAside: true }] },
    ])
  })

  test('a session with an empty summary, which Grok refuses, is missing', async () => {
    const { session, folder } = stored()
    put(join(folder, 'summary.json'), '')
    expect(await grok.findSession(session, {})).toMatchObject({ kind: 'missing' })
  })

  test('a subagent is listed under its parent, and is copied and removed with it', async () => {
    const { session, store, folder } = stored()
    put(join(folder, 'subagents', child, 'meta.json'), recorded('subagent'))
    const log = put(join(store, 'sessions/%2Felsewhere', child, 'updates.jsonl'), '{}\n')
    const copy = scratchFolder()
    history.copy(session, copy)
    const listed = history.scan(copy).sessions.map(({ ids, facts }) => [ids[0], facts.parentId])
    expect(Object.fromEntries(listed)).toEqual({ [id]: undefined, [child]: id })
    await history.remove(session, [id], invocation(''))
    expect([folder, log].filter(existsSync)).toEqual([])
  })

  test('a session whose folder has gone moves, and its copy follows', () => {
    const { session, store } = stored()
    const [copy, cwd] = [scratchFolder(), "/gone/a b(é)!~*'"]
    keeping.advance(session, copy, 'quick')
    grok.moveSession(session, cwd, false)
    expect(keeping.compare(session, copy, 'whole')).toBe('current')
    keeping.advance(session, copy, 'quick')
    for (const place of [store, copy]) {
      const file = join(
        place,
        'sessions/%2Fgone%2Fa%20b%28%C3%A9%29%21~%2A%27',
        id,
        'updates.jsonl',
      )
      expect(history.scan(place).sessions).toMatchObject([{ file, facts: { cwd } }])
    }
  })

  test('a session stays where its folder is, and does not move to a group that Grok has not named', () => {
    const { session, store } = stored()
    const cwd = scratchFolder()
    grok.moveSession(session, cwd, true)
    grok.moveSession(session, '/other', false)
    expect(() => grok.moveSession(session, '/long'.repeat(40), true)).toThrow('Run it there once')
    expect(history.scan(store).sessions).toMatchObject([{ facts: { cwd } }])
  })
})

describe('a process without hooks', () => {
  const [entry] = JSON.parse(recorded('registry'))
  const live = processInfo(entry.pid, '/home/user/.grok/bin/grok')
  function inspected(changes, { log = '', processes = [live] } = {}) {
    const store = scratchFolder()
    put(join(store, 'active_sessions.json'), JSON.stringify([{ ...entry, ...changes }]))
    put(join(store, 'logs/unified.jsonl'), log)
    return grok.inspect({ ...invocation('', { GROK_HOME: store }), processes })
  }
  const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString()

  test('its entry counts only if it is from this boot, and of the outermost Grok', async () => {
    const now = { opened_at: inSeconds(0) }
    expect(await inspected(now)).toMatchObject({ session: { id } })
    expect(await inspected({ opened_at: '2001-01-01T00:00:00Z' })).toHaveProperty('doubt')
    for (const processes of [[processInfo(entry.pid, 'agent')], [processInfo(7, 'grok'), live]])
      expect(await inspected(now, { processes })).toHaveProperty('doubt')
  })

  test('a later prompt in another session moves it there', async () => {
    const prompt = JSON.parse(linesOf(recorded('unified'))[0])
    const sessionAfter = async (changes) => {
      const log = JSON.stringify({ ...prompt, ...changes })
      return (await inspected({ session_id: child, opened_at: inSeconds(0) }, { log })).session.id
    }
    expect(await sessionAfter({ ts: inSeconds(5) })).toBe(id)
    expect(await sessionAfter({ ts: inSeconds(-5) })).toBe(child)
    expect(await sessionAfter({ ts: inSeconds(5), pid: 7 })).toBe(child)
  })
})

test("a flag for one turn takes the place of the launch's, since Grok refuses it twice", () => {
  const request = resumeRequest('-m slow --deny a', { id, store: null })
  const extraArgs = ['--model', 'fast', '--deny', 'b']
  expect(grok.oneShot.command({ ...request, prompt: '-x', extraArgs }).args.join(' ')).toBe(
    `--deny a --resume ${id} --model fast --deny b --output-format=json --single=-x`,
  )
})
