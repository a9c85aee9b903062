// `hooks.json` is a recording of the plugin in dsh 0.1.0-rc.8's headless profile. The switches
// between sessions were not recorded: they are written from the source of dsh-tui 0.10.2.
import { EventEmitter } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test, vi } from 'vitest'
import { apply } from '../../../../resources/host/dsh-plugin/reprise.mjs'
import { fixture, invocation, put, scratchFolder } from '../test-support'
import { dsh } from './descriptor'

const { post } = vi.hoisted(() => ({ post: vi.fn() }))
vi.mock('../../../../resources/host/hooks/post.mjs', async (real) => ({ ...(await real()), post }))

const ID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'

test('a recorded turn with subagents', () => {
  const events = JSON.parse(fixture('dsh', 'hooks.json')).map(dsh.readEvent)
  expect(events[0]).toMatchObject({
    claim: 'startup',
    hadTurn: false,
    session: { store: '/home/user/.dsh' },
  })
  expect(events.filter(({ hadTurn }) => hadTurn)).toMatchObject([{ prompt: 'delegate' }])
  expect(events.flatMap(({ status }) => status ?? [])).toEqual([
    'idle',
    'working',
    'working',
    'idle',
  ])
  expect(new Set(events.map(({ session }) => session.id)).size).toBe(1)
})

test('the plugin follows a switch, and neither a fork nor a subagent', () => {
  const context = new EventEmitter()
  apply(context)
  const start = (id, origin) => {
    const agent = { session: { header: { id, origin } } }
    context.emit('agent/session-start', { agent, source: 'startup' })
    return agent
  }
  const dispose = (agent) => context.emit('agent/disposed', { agent })
  const prompt = ({ session }) =>
    context.emit('session/event', session, {
      type: 'user/message',
      data: { source: { kind: 'user' }, content: [{ text: 'hi' }] },
    })
  const first = start('first')
  dispose(start('fork'))
  prompt(start('child', 'subagent'))
  start('new')
  dispose(first)
  prompt(start('other'))
  expect(post.mock.calls.map(([{ event, id }]) => `${event} ${id}`)).toEqual([
    'start first',
    'start new',
    'prompt other',
  ])
})

test('the patch is one word, and names a copy of the plugin', async () => {
  const folder = scratchFolder()
  const resources = fileURLToPath(new URL('../../../../resources/host', import.meta.url))
  const { args } = await dsh.attach({ ...invocation(''), folder, resources, forwardCommand: '' })
  expect(args).toEqual([`--patch=${join(folder, 'patch.yml')}`])
  const { name } = JSON.parse(readFileSync(join(folder, 'patch.yml'), 'utf8'))[0].insert[0]
  for (const file of [new URL(name), new URL('../hooks/post.mjs', name)])
    expect(existsSync(file)).toBe(true)
})

test.each(['session.jsonl.zstd', 'session.v3.jsonl'])(
  '%s is found from any folder',
  async (name) => {
    const DSH_HOME = scratchFolder()
    const find = () => dsh.findSession({ id: ID, store: null }, { DSH_HOME }, '/elsewhere')
    const log = put(join(DSH_HOME, 'sessions', '--home-user-project--', ID, name), '')
    expect((await find()).kind).toBe('missing')
    put(log, 'log')
    expect(await find()).toMatchObject({ kind: 'found', session: { store: DSH_HOME } })
  },
)
