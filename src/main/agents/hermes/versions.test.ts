// Hermes after 0.19. Schema 31 is from a run of 0.22; what the gateway adds is from Hermes's source.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixture, put, resumeRequest, scratchFolder, words } from '../test-support'
import { HermesWriter } from '../test-support/hermes-writer'
import { hermes } from './descriptor'
import { moveSession } from './folder'
import { history } from './history'
import { keeping } from './keeping'
import { oneShot } from './one-shot'

function stored(moreSchema = '') {
  const writer = new HermesWriter(moreSchema, 'schema-31.sql')
  writer.turn('first')
  return { writer, database: writer.database, session: { id: writer.id, store: writer.store } }
}

describe('0.22', () => {
  function withPrompts() {
    const made = stored()
    made.database.run(`INSERT INTO system_prompts VALUES
      ('p', 'Current working directory: /no/such'), ('t', 'tools')`)
    made.writer.set(made.writer.id, "system_prompt_hash = 'p', tool_names = 't'")
    const prompts = () =>
      made.database.column(`SELECT hash FROM sessions JOIN system_prompts
        ON hash IN (system_prompt_hash, tool_names) ORDER BY hash`)
    return { ...made, prompts }
  }

  test('a session comes back with its system prompt and its tools', () => {
    const { writer, database, session, prompts } = withPrompts()
    const copy = scratchFolder()
    keeping.advance(session, copy, 'quick')
    writer.remove(writer.id)
    database.run('DELETE FROM system_prompts')
    history.copy({ ...session, store: copy }, writer.store)
    expect([writer.prompts(), prompts()]).toEqual([['first'], ['p', 't']])
  })

  test('a session that moves loses the system prompt that names its old folder', () => {
    const { session, prompts } = withPrompts()
    moveSession(session, scratchFolder(), false)
    expect(prompts()).toEqual(['t'])
  })

  test('a turn elsewhere gives the system prompt back, though Hermes deleted it meanwhile', () => {
    const { database, session, prompts } = withPrompts()
    const finish = oneShot.prepare?.(session, { program: [], args: [], cwd: '/', env: {} })
    database.run("DELETE FROM system_prompts WHERE hash = 'p'")
    finish?.()
    expect(prompts()).toEqual(['p', 't'])
  })

  test.each([
    [10, '', true],
    [91, '', false],
    [10, 'sessions: {retention_days: 7}', false],
    [91, 'sessions: {auto_prune: false}', true],
  ])('gone after %i days with "%s", it was deleted by the user: %s', (days, config, expected) => {
    const { writer, session } = stored()
    writer.say(writer.id, 'user', 'last', Date.now() / 1000 - days * 86_400)
    put(join(writer.store, 'config.yaml'), config)
    const copy = scratchFolder()
    keeping.advance(session, copy, 'quick')
    writer.remove(writer.id)
    expect(history.wasDeleted?.(session, { store: copy, madeAt: Date.now() + 1 })).toBe(expected)
  })

  test('the session that a reset starts is no successor', async () => {
    const { writer, session } = stored()
    writer.turn('anew', writer.begin(writer.id, { _reset_from: writer.id }))
    expect(await hermes.findSession(session, {})).toEqual({ kind: 'found', session, title: null })
  })

  test.each([
    ['chat -q hello', true],
    ['chat -q hello -Q', false],
    ['chat -q hello --oneshot', false],
    ['-z hello', false],
    ['sessions list', false],
  ])('"%s" may stay open: %s', (line, expected) => {
    expect(hermes.mayStayOpen?.(words(line))).toBe(expected)
  })
})

describe('the gateway', () => {
  function served(request: object | null) {
    const made = stored(fixture('hermes', 'gateway.sql'))
    const receipt = { policy: { cwd: '/', request_json: JSON.stringify(request) } }
    const key = `gateway.local_policy.v1:${made.writer.id}`
    if (request)
      made.database.run('INSERT INTO state_meta VALUES (?, ?)', key, JSON.stringify(receipt))
    return made
  }

  test.each<[string, object | null, string, number]>([
    ['-m a --yolo', { model: 'a', yolo: true }, '-m a --yolo', 0],
    ['-m alias', { model: 'a', model_requested: 'alias' }, '-m alias', 0],
    ['-s a,b -s c', { skills: ['a', 'b', 'c'] }, '-s a,b -s c', 0],
    ['-m a -t web --yolo', { model: 'b', toolsets: ['web'] }, '-t web', 2],
    ['--reasoning high --no-restore-cwd', { reasoning: 'high' }, '', 0],
    ['-m a', null, '', 1],
    ['', { yolo: true }, '', 1],
  ])('"%s", against %j, resumes with "%s"', (line, request, kept, warnings) => {
    const { session } = served(request)
    const parts = hermes.resume(resumeRequest(line, session))
    expect(parts.args).toEqual(words(`-p default --tui ${kept} --resume ${session.id}`))
    expect(parts.warnings).toHaveLength(warnings)
  })

  test('a session cannot be moved from its frozen folder', () => {
    const { session } = served({})
    expect(() => moveSession(session, scratchFolder(), true)).toThrow('keeps this session in /.')
  })

  test('its schema is newer than any that was run, and a lookup says so', async () => {
    expect(await hermes.findSession(served({}).session, {})).toMatchObject({
      kind: 'found',
      doubt: expect.stringContaining('schema 32'),
    })
  })

  test('a chat with its kind of id can be resumed, and a scheduled run cannot', () => {
    const { writer, database } = served({})
    const ids = { tui: `local-${'a'.repeat(64)}`, cron: `local-${'b'.repeat(64)}` }
    for (const [source, id] of Object.entries(ids)) {
      database.run('INSERT INTO sessions (id, source, started_at) VALUES (?, ?, 1)', id, source)
      writer.turn('hello', id)
    }
    const refused = history.scan(writer.store).sessions.filter(({ facts }) => facts?.unresumable)
    expect(refused.map((session) => session.ids)).toEqual([[ids.cron]])
  })

  test.each([
    ['python -m hermes_cli.main --profile default gateway run --quiet --idle-exit', true],
    ['python -m hermes_cli.main gateway run --quiet', true],
    ['python /bin/hermes gateway run', false],
  ])('"%s" is spared: %s', (line, expected) => {
    expect(hermes.isSharedDaemon?.(words(line))).toBe(expected)
  })
})
