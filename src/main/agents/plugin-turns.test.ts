// The plugins' account of a prompt that is typed in mid-turn, against stand-ins for the two agents'
// plugin interfaces. The conformance suite runs the plugins in the real agents.
import { EventEmitter } from 'node:events'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import opencodePlugin from '../../../resources/host/opencode-plugin/reprise.mjs'
import piPlugin from '../../../resources/host/pi-plugin/reprise.mjs'
import { AGENTS } from './registry'

const { post } = vi.hoisted(() => ({ post: vi.fn() }))
vi.mock('../../../resources/host/hooks/post.mjs', async (real) => ({ ...(await real()), post }))
beforeEach(() => void post.mockClear())

/** The prompts that started turns, and the outcomes, in the order of their reports. */
const turnsOf = (agent: string) =>
  post.mock.calls
    .map(([payload]) => AGENTS[agent].readEvent(JSON.parse(JSON.stringify(payload))))
    .flatMap((event) => (event.startsTurn ? [event.prompt] : (event.outcome ?? [])))

test('Pi: each prompt is reported once, as typed, and a retried error is no failure', async () => {
  const handlers = new Map()
  piPlugin({ on: (name, handler) => handlers.set(name, handler) })
  const sessionManager = {
    getSessionFile: () => '/home/user/a.jsonl',
    getSessionId: () => '1ca70f09-87eb-446a-9195-19fdc4b6aa53',
    getSessionName: () => undefined,
  }
  const context = { mode: 'tui', cwd: '/work', sessionManager, isIdle: () => false }
  const user = (text) => ['message_start', { message: { role: 'user', content: [{ text }] } }]
  const reply = (stopReason) => ['message_end', { message: { role: 'assistant', stopReason } }]
  for (const [name, event] of [
    ['input', { text: '/skill:review', source: 'interactive' }],
    ['before_agent_start', { messageType: 'user', prompt: 'Review the code.' }],
    user('Review the code.'),
    ['input', { text: 'and test it', source: 'interactive', streamingBehavior: 'steer' }],
    reply('toolUse'),
    user('and test it'),
    reply('error'),
    reply('stop'),
    ['agent_settled', { aborted: false }],
  ])
    await handlers.get(name)(event, context)
  expect(turnsOf('pi')).toEqual(['/skill:review', 'finished', 'and test it', 'finished'])
})

test('OpenCode: each prompt is reported once, however often the screen is looked at', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const session = { id: 'ses_1a', directory: '/work' }
  const event = new EventEmitter()
  const messages = []
  let status = 'idle'
  await opencodePlugin.tui({
    route: { current: { params: { sessionID: session.id } } },
    state: {
      ready: true,
      part: (id) => [{ text: messages.find((message) => message.id === id).text }],
      session: {
        get: () => session,
        messages: () => messages,
        status: () => ({ type: status }),
        permission: () => [],
        question: () => [],
      },
    },
    event,
    lifecycle: { onDispose() {} },
  })
  const add = (role: string, details: object, then: string) => {
    vi.advanceTimersByTime(1)
    const time = { created: Date.now(), completed: Date.now() }
    const info = { id: `msg_${messages.length}`, role, time, ...details }
    messages.push(info)
    status = then
    event.emit('message.updated', { properties: { info } })
    vi.advanceTimersByTime(1000)
  }
  add('user', { text: 'from a fork', time: { created: 1 } }, 'idle')
  add('user', { text: 'first' }, 'busy')
  add('assistant', { finish: 'tool-calls' }, 'busy')
  add('user', { text: 'second' }, 'busy')
  expect(turnsOf('opencode')).toEqual(['first'])
  add('assistant', { error: { name: 'APIError' } }, 'idle')
  // A compaction.
  add('user', {}, 'busy')
  add('assistant', { finish: 'stop' }, 'idle')
  expect(turnsOf('opencode')).toEqual(['first', 'finished', 'second', 'failed'])
})
