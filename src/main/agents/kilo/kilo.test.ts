import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { recogniseAgent } from '../command-line'
import { AGENTS } from '../registry'
import { fixture, invocation, resumeRequest, scratchFolder } from '../test-support'
import { OpenCodeWriter } from '../test-support/opencode-writer'

const { kilo, opencode } = AGENTS
const id = fixture('kilo', 'session-id.txt').trim()

function recorded() {
  const store = scratchFolder()
  const sql = fixture('kilo', 'schema.sql') + fixture('kilo', 'rows.sql')
  new Database(join(store, 'kilo.db')).exec(sql).close()
  return store
}

test("Kilo and OpenCode follow only their own variables, and never find each other's sessions", async () => {
  const env = { HOME: '/home/user', KILO_DB: '/k.db', OPENCODE_DB: '/o.db', OPENCODE_PURE: '1' }
  const shown = { id, directory: '/work', status: 'idle', hadTurn: true, env }
  expect([kilo, opencode].map((one) => one.readEvent(shown).session.store)).toEqual([
    '/k.db',
    '/o.db',
  ])
  expect(kilo.hooksSilenced(invocation('', env))).toBeNull()
  expect(kilo.storeOf(invocation(''))).toBe('/home/user/.local/share/kilo')

  const store = recorded()
  expect(await kilo.findSession({ id, store }, {})).toMatchObject({ kind: 'found' })
  expect(await opencode.findSession({ id, store }, {})).toMatchObject({ kind: 'missing' })
  expect(kilo.resume(resumeRequest('', { id, store })).env).toEqual({
    KILO_DB: join(store, 'kilo.db'),
  })

  const request = {
    folder: scratchFolder(),
    forwardCommand: '',
    resources: resolve('resources/host'),
  }
  const attached = await kilo.attach({ ...invocation(''), ...request })
  expect(Object.keys(attached.env)).toEqual(['KILO_TUI_CONFIG'])
})

test.each(['kilo', 'kilocode', 'npx @kilocode/cli@7'])('%s is Kilo', (command) => {
  expect(recogniseAgent(command.split(' '), {}).agent).toBe(kilo)
})

test('a worktree and an import from the cloud are for one launch', () => {
  const args = `--worktree fix --cloud-fork -s ${id} --auto`
  expect(kilo.requestedSession(args.split(' '))).toBeNull()
  expect(kilo.resume(resumeRequest(args, { id, store: null })).args).toEqual([
    '--auto',
    '--session',
    id,
  ])
})

test("a copy has the session's subagent and its board", () => {
  const [store, copy] = [recorded(), scratchFolder()]
  new Database(join(store, 'kilo.db'))
    .exec(`INSERT INTO kilo_board (root_session_id, objective, time_created, time_updated)
      VALUES ('${id}', 'our-objective', 1, 1)`)
    .close()
  kilo.history.copy({ id, store }, copy)
  const { sessions } = kilo.history.scan(copy)
  expect(sessions.map(({ facts }) => facts.parentId).sort()).toEqual([id, undefined])
  expect(readFileSync(join(copy, 'kilo.db'), 'latin1')).toContain('our-objective')
})

test('a spinner that leaves an answer spoils no mark', () => {
  const writer = new OpenCodeWriter(true, 'kilo')
  const session = { id: writer.id, store: writer.store }
  writer.turn('first')
  writer.database.run(`INSERT INTO part SELECT 'prt_spinner', id, session_id, 1, 1,
    '{"type":"text","text":"Initializing snapshot…","synthetic":true}'
    FROM message WHERE data ->> 'role' = 'assistant' LIMIT 1`)
  const mark = kilo.keeping.mark(session, null)
  writer.database.run("DELETE FROM part WHERE id = 'prt_spinner'")
  expect(kilo.keeping.reached(session, [mark])).toEqual([true])
})

test('the next prompt, stored before its turn is heard of, stays out of the last turn’s mark', () => {
  const writer = new OpenCodeWriter(true, 'kilo')
  const mark = () => kilo.keeping.mark({ id: writer.id, store: writer.store }, null)
  writer.turn('first')
  const marks = [mark()]
  writer.turn('second', writer.id, () => marks.push(mark()))
  expect(marks).toEqual([marks[0], marks[0]])
})

test('sandbox settings that a power cut has blanked are named before the resume', async () => {
  const [session, env] = [{ id, store: recorded() }, { XDG_STATE_HOME: scratchFolder() }]
  const name = createHash('sha256').update(id).digest('hex')
  const folder = join(env.XDG_STATE_HOME, 'kilo-sandbox-policy', name)
  mkdirSync(folder, { recursive: true })
  const file = join(folder, 'project.json')
  const doubtWith = async (text) => {
    writeFileSync(file, text)
    return (await kilo.findSession(session, env)).doubt
  }
  expect(await doubtWith('{"enabled":false,"mode":"deny","version":0}')).toBeUndefined()
  for (const text of ['', '\0'.repeat(43)]) expect(await doubtWith(text)).toContain(file)
})
