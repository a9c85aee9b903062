import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { resumeRequest, words } from '../test-support'
import { amp } from './descriptor'

const [ONE, TWO] = [1, 2].map((last) => `T-019a0000-0000-7000-8000-00000000000${last}`)

test.each(['', '-m high', 'last', 'threads continue T-1', 't c'])(
  '"amp %s" is a conversation',
  (line) => {
    expect(amp.classify(words(line))).toBe('conversation')
  },
)

test.each(['-x hello', '-ox hello', '--no-tui', 'login', 'threads list', 't c T-1 -x hello'])(
  '"amp %s" is passed through',
  (line) => expect(amp.classify(words(line))).toBe('other'),
)

test.each([
  [`t c ${ONE} ${TWO}`, ONE],
  [`threads continue ${ONE} --last`, null],
  [`threads share ${ONE}`, null],
  ['threads continue', null],
])('"amp %s" asks for %s', (line, id) => expect(amp.requestedSession(words(line))).toBe(id))

test.each([
  ['t c T-1 -m high', null, '-m high'],
  ['threads continue --last -m high', ONE, `threads continue ${ONE} -m high`],
  ['--visibility workspace', null, '--visibility workspace'],
  ['--visibility workspace', ONE, `threads continue ${ONE}`],
  ['--visibility private', ONE, `threads continue ${ONE} --visibility private`],
])('"amp %s" comes back, on thread %s, as "amp %s"', (line, id, expected) => {
  expect(amp.resume(resumeRequest(line, id && { id, store: null })).args).toEqual(words(expected))
})

test('the plugin reports the turns of the thread on screen, and of no other', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-amp-'))
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(folder, { recursive: true })
  })
  const sender = join(folder, 'post.mjs')
  writeFileSync(
    sender,
    'export const sent = [], post = (payload) => sent.push(payload), wholePrompt = (text) => text',
  )
  vi.stubEnv('REPRISE_FORWARD', folder)
  vi.stubEnv('REPRISE_LAUNCH', 'token')
  const on = {}
  const plugin = await import(join(process.cwd(), 'resources/host/amp-plugin/reprise.mjs'))
  plugin.default({
    activeThread: { current: null, subscribe: (show) => Object.assign(on, { show }) },
    on: (name, handler) => Object.assign(on, { [name]: handler }),
  })

  await on['agent.start']({ thread: { id: ONE }, message: 'first' })
  on.show({ id: ONE })
  on.show({ id: ONE })
  await on['agent.start']({ thread: { id: TWO }, message: 'in the background' })
  await on['agent.end']({ thread: { id: TWO }, status: 'done' })
  await on['agent.end']({ thread: { id: ONE }, status: 'cancelled' })
  on.show({ id: TWO })
  await on['agent.start']({ thread: { id: TWO }, message: 'second' })
  await on['agent.end']({ thread: { id: TWO }, status: 'error' })

  expect((await import(sender)).sent.map(amp.readEvent)).toMatchObject([
    { session: { id: ONE }, claim: 'prompt', startsTurn: true, prompt: 'first' },
    { session: { id: ONE }, status: 'idle', outcome: 'interrupted' },
    { session: { id: TWO }, claim: 'resume', hadTurn: true },
    { session: { id: TWO }, startsTurn: true, prompt: 'second' },
    { session: { id: TWO }, outcome: 'failed' },
  ])
})
