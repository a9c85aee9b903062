import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DAMAGE, fixture, invocation, put, resumeRequest, scratchFolder } from '../test-support'
import { pi } from './descriptor'

const { history, oneShot } = pi
const id = '01a2ac67-e111-73f4-ad54-5ccadb47f011'
const NAME = `2026-12-25T08-53-38-707Z_${id}.jsonl`
const FILED = `sessions/--home-user-project--/${NAME}`
const TRANSCRIPT = fixture('pi', 'session.jsonl')

function storeWith(text = TRANSCRIPT, path = FILED) {
  const store = scratchFolder()
  return { session: { id, store }, store, file: put(join(store, path), text) }
}

function said(store: string) {
  const steps = [...history.read(history.scan(store).sessions[0], 0)]
  return steps.flatMap(({ entries = [] }) => entries).filter(({ role }) => role !== 'note')
}

test('short flags of several letters keep their meaning, and a file is never replayed', () => {
  const request = resumeRequest('-nt -xt bash -n Tusks --session ./a.jsonl', { id, store: null })
  expect(pi.resume(request).args.join(' ')).toBe(`--no-tools --exclude-tools bash --session ${id}`)
  expect(pi.requestedSession(['--session', 'a.jsonl'])).toBeNull()
})

test('--no-session is explained, stays for a new conversation, and never meets a resume', () => {
  expect(pi.hooksSilenced(invocation('--no-session'))).toContain('--no-session')
  expect(pi.resume(resumeRequest('--no-session', null)).args).toEqual(['--no-session'])
  expect(pi.resume(resumeRequest('--no-session', { id, store: null })).args).toEqual([
    '--session',
    id,
  ])
})

test.each([FILED, NAME, 'notes.jsonl'])('%s is found only from its own folder', async (path) => {
  const { session, store, file } = storeWith(TRANSCRIPT, path)
  expect(await pi.findSession(session, {}, '/home/user/project')).toMatchObject({ kind: 'found' })
  expect(await pi.findSession(session, {}, '/home/user/other')).toEqual({
    kind: 'missing',
    searched: expect.stringContaining('belongs to /home/user/project'),
  })
  expect(pi.readEvent({ event: 'session_start', id, file })?.session).toEqual({ id, store })
  expect(pi.resume(resumeRequest('', session)).env).toEqual({
    PI_CODING_AGENT_SESSION_DIR: join(file, '..'),
  })
})

test('a file without its header, or without a turn, is missing', async () => {
  const [header, ...rest] = TRANSCRIPT.split('\n')
  for (const text of ['', header, rest.join('\n')])
    expect(await pi.findSession(storeWith(text).session, {})).toMatchObject({ kind: 'missing' })
})

test.each(Object.keys(DAMAGE))('%s costs no message', (damage) => {
  expect(said(storeWith(DAMAGE[damage](TRANSCRIPT)).store)).toMatchObject([
    { role: 'user', text: 'TOOL remember walrus' },
    { role: 'tool', tool: 'bash' },
    { role: 'tool', text: 'PI_CODING_AGENT=true\n' },
    { role: 'assistant', text: 'noted walrus' },
  ])
})

test('a name hangs from the last whole entry, so that the conversation is still resumed', async () => {
  const { session, file } = storeWith(DAMAGE['a cut last line'](TRANSCRIPT))
  await history.rename(session, 'Tusks', invocation(''))
  const last = JSON.parse(readFileSync(file, 'utf8').trim().split('\n').at(-1))
  expect(last).toMatchObject({ type: 'session_info', parentId: '7a04238d' })
  expect(await pi.findSession(session, {})).toMatchObject({ title: 'Tusks' })
})

test('an id that two folders share is not deleted', async () => {
  const { session, store } = storeWith()
  put(join(store, 'sessions/--home-user-other--', NAME), TRANSCRIPT)
  await expect(history.remove(session, [id], invocation(''))).rejects.toThrow('several files')
})

test('a single turn cannot be led to another session', () => {
  const request = { ...resumeRequest('', { id, store: null }), prompt: 'hello' }
  for (const extraArgs of [['--no-session'], ['--fork', id], ['--session-dir', 'x'], ['-c']])
    expect(() => oneShot.command({ ...request, extraArgs })).toThrow('cannot be passed')
})
