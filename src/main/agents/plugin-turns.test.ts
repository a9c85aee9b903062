// The plugins' account of a prompt that is typed in mid-turn, against stand-ins for the agents'
// plugin interfaces. The conformance suite runs the plugins in the real agents.
import { EventEmitter } from 'node:events'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import ompPlugin from '../../../resources/host/omp-plugin/reprise.mjs'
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

const sessionManager = {
  getSessionFile: () => '/home/user/a.jsonl',
  getSessionId: () => '1ca70f09-87eb-446a-9195-19fdc4b6aa53',
  getSessionName: () => undefined,
}
const context = { mode: 'tui', cwd: '/work', sessionManager, isIdle: () => false }
const reply = (stopReason) => ['message_end', { message: { role: 'assistant', stopReason } }]

test('Pi: each prompt is reported once, as typed, and a retried error is no failure', async () => {
  const handlers = new Map()
  piPlugin({ on: (name, handler) => handlers.set(name, handler) })
  const user = (text) => ['message_start', { message: { role: 'user', content: [{ text }] } }]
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

test('OMP: reminders, retries and subagents neither start a turn nor end one', () => {
  const handlers = new Map()
  ompPlugin({ on: (name, handler) => handlers.set(name, handler) })
  const user = (content, more) => ['message_start', { message: { role: 'user', content, ...more } }]
  const end = (stopReason, willContinue) => [
    'agent_end',
    { willContinue, messages: [{ role: 'assistant', stopReason }] },
  ]
  const skill = { role: 'custom', customType: 'skill-prompt', details: { prompt: '/skill:review' } }
  for (const [name, event, mode = 'tui'] of [
    ['message_start', { message: skill }],
    [...user('a task for a subagent'), 'print'],
    [...end('aborted'), 'print'],
    reply('toolUse'),
    user('and test it'),
    end('error', true),
    user('Go on.', { synthetic: true }),
    user('Finish the to-dos.', { attribution: 'agent' }),
    end('error'),
  ])
    handlers.get(name)(event, { ...context, mode })
  expect(turnsOf('omp')).toEqual(['/skill:review', 'finished', 'and test it', 'failed'])
})

test('OMP: a turn waits until its last question is answered', () => {
  const handlers = new Map()
  ompPlugin({ on: (name, handler) => handlers.set(name, handler) })
  const statusAfter = (name) => {
    handlers.get(`tool_approval_${name}`)({}, context)
    return AGENTS.omp.readEvent(JSON.parse(JSON.stringify(post.mock.lastCall[0]))).status
  }
  const statuses = ['requested', 'requested', 'resolved', 'resolved'].map(statusAfter)
  expect(statuses).toEqual(['waiting', 'waiting', 'waiting', 'working'])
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
