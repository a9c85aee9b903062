// What the mod makes of the changes for which Letta has no event, against a stand-in for its
// interface to mods. The conformance suite runs the mod in the real agent.
import { expect, onTestFinished, test, vi } from 'vitest'
import mod from '../../../../resources/host/letta-plugin/reprise.mjs'

const { post } = vi.hoisted(() => ({ post: vi.fn() }))
vi.mock('../../../../resources/host/hooks/post.mjs', async (real) => ({ ...(await real()), post }))

async function start() {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [handlers, messages] = [new Map(), []]
  const openPanel = vi.fn()
  mod({
    capabilities: { ui: { panels: true } },
    ui: { openPanel },
    events: { on: (name, handler) => handlers.set(name, handler) },
  })
  const draw = (networkPhase, sessionId = 'local-conv-1') =>
    openPanel.mock.calls[0][0].render({ agent: { id: 'agent-local-1' }, sessionId, networkPhase })
  const emit = (name, details) =>
    handlers.get(name)(
      { conversationId: 'local-conv-1', ...details },
      { conversation: { getHistory: async () => messages } },
    )
  const prompt = async (content) => {
    await emit('turn_start', { input: [{ role: 'user', content }] })
    draw('upload')
  }
  /** What has been reported since the last call, once some time has passed. */
  const reported = async () => {
    await vi.advanceTimersByTimeAsync(5000)
    const payloads = post.mock.calls.map(([payload]) => payload)
    post.mockClear()
    return payloads.filter(({ event }) => event !== 'request_start')
  }
  draw(null)
  await reported()
  return { draw, emit, prompt, reported, messages }
}

test('a switch that has no event is followed, and a default conversation goes by its agent', async () => {
  const { draw, reported } = await start()
  draw(null, 'default')
  expect(await reported()).toMatchObject([{ event: 'conversation_open', id: 'agent-local-1' }])
})

test('an approved tool keeps the turn open until it is interrupted', async () => {
  const { draw, emit, prompt, reported, messages } = await start()
  await prompt('one')
  draw(null)
  await emit('tool_start', { toolCallId: 'call' })
  expect(await reported()).toMatchObject([{ event: 'turn_start' }, { event: 'tool_start' }])
  messages.push({ message_type: 'tool_return_message', tool_call_id: 'call' })
  expect(await reported()).toMatchObject([{ event: 'turn_stopped' }])
})

test('a prompt joins a turn that is under way, and follows one that has just stopped', async () => {
  const { draw, prompt, reported } = await start()
  await prompt('one')
  await prompt('two')
  draw(null)
  await prompt('three')
  await prompt('<task-notification>done</task-notification>')
  const said = (await reported()).map(({ event, prompt }) => prompt ?? event)
  expect(said).toEqual(['one', 'turn_joined', 'two', 'turn_stopped', 'three'])
})

test("a side question's events are not the pane's", async () => {
  const { emit, reported } = await start()
  await emit('tool_start', { conversationId: 'local-conv-2' })
  expect(await reported()).toEqual([])
})
